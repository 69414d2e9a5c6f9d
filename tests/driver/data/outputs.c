// A failure is reported, and leaves nothing behind.
// RUN: cd %t && cp %s main.c && ! mcc -S -emit-llvm main.c -o ./main.c && cmp main.c %s
// CHECK: error: the output '\./main\.c' would overwrite an input
// RUN: cd %t && echo 'int x;' > kept.h && ! mcc -include kept.h -S main.c -o kept.h && cat kept.h && rm kept.h
// CHECK: error: the output 'kept\.h' would overwrite an input
// CHECK-NEXT: ^int x;$
// RUN: cd %t && echo 'int x;' > kept.h && ! mcc --compare -include kept.h main.c -o kept.h && rm kept.h
// CHECK: error: the output 'kept\.h' would overwrite an input
// RUN: cd %t && mcc -S main.c -o old.s && ! mcc --column=old.s main.c -o old.s && rm old.s
// CHECK: error: the output 'old\.s' would overwrite an input
// RUN: cd %t && ! mcc -c -DBROKEN -MD main.c && test "$(ls)" = main.c
// CHECK: error: #error broken
// RUN: ! mcc -E %s -o %t/absent/out.i
// CHECK: error: cannot write '.*absent/out\.i': No such file or directory
// RUN: ! mcc -E %s -o /dev/full
// CHECK: error: cannot write '/dev/full': No space left on device
// RUN: cd %t && ! (ulimit -f 1; trap '' XFSZ; mcc -E -dM main.c -o cut.i) && test ! -e cut.i
// CHECK: error: cannot write 'cut\.i': File too large
// RUN: cd %t && ! mcc -c absent.c absent.s
// CHECK: error: cannot read 'absent\.c'
// CHECK: error: cannot read 'absent\.s'
// RUN: cd %t && echo nop > a.s && program=$(command -v mcc) && ! PATH=/absent "$program" -c a.s
// CHECK: error: cannot run 'as': No such file or directory
// RUN: cd %t && mkdir bin && printf '#!/bin/sh\necho part > a.o\nkill -TERM $$\n' > bin/as && chmod +x bin/as
// RUN: cd %t && ! PATH="%t/bin:$PATH" mcc -c a.s && test ! -e a.o
// CHECK: error: 'as' was stopped
// RUN: cd %t && printf '#!/bin/sh\necho part > a.o\nkill -TERM $PPID $$\n' > bin/as
// RUN: cd %t && { PATH="%t/bin:$PATH" mcc -c a.s; test $? = 143; } && test ! -e a.o
// CHECK: error: 'as' was stopped
// RUN: ! mcc-prove --no-solver $MCC_SOURCE/docs/example.rules > /dev/full
// CHECK: cannot write the results: No space left on device
// RUN: cd %t && ! mcc -c a.s main.c -o both.o
// CHECK: error: -o cannot name the outputs of several files

// Names reach other programs as they are.
// RUN: cd %t && cp a.s '$(touch x); a.s' && mcc -c '$(touch x); a.s' && test -s '$(touch x); a.o' && test ! -e x
// RUN: cd %t && cp a.s ./@at.s && echo --version > at.o && mcc -c ./@at.s && test -s ./@at.o

// A parent that ignores its children's ends does not hide the tools' statuses.
// RUN: cd %t && (trap '' CHLD; mcc main.c -o program) && ./program

// More objects than the soft limit on open files.
// RUN: cd %t && touch empty.c && ulimit -Sn 16 && mcc main.c $(yes empty.c | head -n 20) && ./a.out
#ifdef BROKEN
#error broken
#endif
int main(void) { return 0; }
