// Names and strings stay text on their way through the assembly, and the same input gives the same bytes.
// REQUIRES: llvm-mc-22
// RUN: cd %t && cp %s $'quo"te \\ \n#;.c' && mcc -O2 -g -fverbose-asm -ffunction-sections -fdata-sections quo*.c && ./a.out
// CHECK: ^36$
// RUN: cd %t && mcc -S -emit-llvm quo*.c -o - | mcc -x ir - -o again && ./again
// CHECK: ^36$
// RUN: cd %t && mcc --target=amdgpu -g -c quo*.c -o gpu.o && mcc --target=amdgpu -S quo*.c -o gpu.s && mcc-sim gpu.s
// CHECK: ^36$
// RUN: ! echo 'int x __asm__("a\"\n.error") = 1;' | mcc -S -xc - -o %t/refused.s
// CHECK: <stdin>:1:5: .*error: a symbol's name cannot hold a quote
// RUN: for name in "" . .LC0 .LB1 .Lstring.3 .text %rax; do echo "int x __asm__(\"$name\") = 1;" | mcc -S -xc - -o %t/refused.s; test $? = 1 || exit 1; done
// CHECK: <stdin>:1:5: .*error: '' has another meaning in assembly
// RUN: echo 'static int x __asm__(".Ltable2"); int main(void) { return x; }' | mcc -xc - -o %t/own && %t/own
// RUN: cd %t && for i in 1 2; do mcc -O2 -g %s -o program$i; done && cmp program1 program2

// Spaces from beyond ASCII are spaces, and no part of a name or a number.
// RUN: printf '\302\240#\302\240define\342\200\257N\302\2407\302\240\nint\343\200\200x\342\200\213=N;' | mcc -E -P -
// CHECK: ^ *int x =7;$
#include <stdio.h>

const char text[] = "\"\\\n\0001 # ; /* \x7f\xff";
int rax = 1, é = 2, $dollar = 3, v0 = 4, exec = 5, spaced __asm__("a b;#c") = 6;
__attribute__((section("a b\",\"x"))) int placed = 7;
__attribute__((noinline)) int größe(void) { return 8; }

int main(void) { printf("%d\n", rax + é + $dollar + v0 + exec + spaced + placed + größe() + (text[4] != '1')); }
