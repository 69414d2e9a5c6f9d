// RUN: cd %t && mcc -c -DLIBRARY %s -o part.o && mcc -S -DLIBRARY %s -o part.s
// RUN: cd %t && mcc %s part.o -lm && ./a.out
// CHECK: ^42 at exit$
// RUN: cd %t && mcc -no-pie -fno-pie -pthread %s part.s -o fixed -lm && ./fixed
// CHECK: ^42 at exit$
// RUN: cd %t && mcc -shared -fPIC -DLIBRARY %s -Wl,-soname,libpart.so -o libpart.so
// RUN: cd %t && mcc %s -L. -lpart -Wl,-rpath,%t -o dynamic && ./dynamic
// CHECK: ^42 at exit$
// RUN: cd %t && LIBRARY_PATH=/absent:%t mcc -O9 %s -lpart -o found
// RUN: cd %t && mcc -static %s part.o -o alone && ./alone
// CHECK: ^42 at exit$
// RUN: cd %t && echo 'void _exit(int); void begin(void) { _exit(0); }' | mcc - -nostartfiles -e begin -u puts && ./a.out
// RUN: cd %t && ! mcc %s -o unresolved && test ! -e unresolved
// CHECK: undefined .*answer
// CHECK: error: 'ld' failed
// RUN: cd %t && mcc -v %s part.o
// CHECK: ^#include <\.\.\.> search starts here:$
// CHECK: ^ /usr/include$
// CHECK: ^ ld .* -L/usr/lib
#include <stdio.h>
#include <stdlib.h>

int answer(void);

#ifdef LIBRARY
int answer(void) { return 42; }
#else
static void finish(void) { puts("at exit"); }

int main(void)
{
    atexit(finish);
    printf("%d ", answer());
}
#endif

// The assembler searches the folders of -I too.
// RUN: cd %t && mkdir data && echo nop > data/part.inc && echo '.include "part.inc"' > whole.s && mcc -c -Idata whole.s
