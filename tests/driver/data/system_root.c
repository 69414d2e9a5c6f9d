// With --sysroot, nothing comes from the host's C library.
// RUN: mkdir -p '%t/a root'/{usr/include,usr/lib,extra} && cd '%t/a root' && echo 'int answer(void);' > usr/include/answer.h
// RUN: cd '%t/a root' && echo '#define WANTED 42' > extra/wanted.h && echo 'int answer(void) { return 42; }' | mcc -c - -o answer.o
// RUN: cd '%t/a root' && ar rc usr/lib/libanswer.a answer.o
// RUN: mcc --sysroot '%t/a root' -I=/extra -nostdlib -static %s -lanswer -o %t/a && %t/a
// RUN: ! echo '#include <stdio.h>' | mcc '--sysroot=%t/a root' -E -
// CHECK: 'stdio.h' file not found
// RUN: ! mcc '--sysroot=%t/a root' -I=/extra -nostdlib %s -lanswer -lc -o %t/a
// CHECK: cannot find -lc
// RUN: mcc '--sysroot=%t/a root' -print-file-name=libanswer.a && mcc --sysroot=/somewhere --print-sysroot
// CHECK: /a root/usr/lib/libanswer.a$
// CHECK-NEXT: ^/somewhere$
// RUN: echo 'int main(void) {}' | mcc --sysroot=/ -xc - -lm -o %t/a && %t/a
#include <answer.h>
#include <stddef.h>
#include <wanted.h>

void _start(void) { __asm__ volatile("syscall" : : "a"(60), "D"(answer() != WANTED)); }
