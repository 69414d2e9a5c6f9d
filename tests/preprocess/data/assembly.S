// RUN: mcc -E -P %s
#define COUNT 3
#define LABEL(name) .L##name
# a comment, which isn't a directive
LABEL(top): movl $COUNT, %eax
#if __ASSEMBLER__
jmp 1f
#endif
// CHECK: ^# a comment
// CHECK-NEXT: ^\.Ltop: movl \$3, %eax$
// CHECK-NEXT: ^jmp 1f$
