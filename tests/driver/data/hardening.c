// The hardening options that distributions pass by default. A frame that is larger than the stack must hit the guard
// page, and not the memory beyond it.
// REQUIRES: readelf
// RUN: for level in -O0 -O2; do mcc $level -fverify -fstack-clash-protection -fcf-protection %s -o %t/a && %t/a || exit; done
// CHECK: ^fixed stopped, aligned stopped, variable stopped, sum 6$
// CHECK-NEXT: ^fixed stopped, aligned stopped, variable stopped, sum 6$
// RUN: mcc -O2 %s -o %t/a && %t/a
// CHECK: ^fixed escaped, aligned escaped, variable escaped, sum 6$
// RUN: mcc -O2 -fcf-protection -S %s -o -
// CHECK: ^choose:
// CHECK: endbr64
// CHECK: notrack jmp
// CHECK: call.*setjmp
// CHECK-NEXT: endbr64
// RUN: mcc -fcf-protection -c %s -o %t/a.o && readelf -n %t/a.o && mcc -fcf-protection=return -E -dM %s
// CHECK: x86 feature: IBT, SHSTK
// CHECK: __CET__ 2
// RUN: ! mcc --target=amdgpu -fstack-clash-protection -S %s
// CHECK: error: '-fstack-clash-protection' is not supported for amdgpu
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, STACK_BYTES = 16 * PAGE };
static sigjmp_buf recovery;
static volatile int length = 4 * STACK_BYTES;

__attribute__((noinline)) static void touch(volatile char *bytes) { *bytes = 2; }
__attribute__((noinline)) static int fixed(void) { char bytes[4 * STACK_BYTES + 24]; touch(bytes); return *bytes; }
__attribute__((noinline)) static int aligned(void) { _Alignas(64) char bytes[4 * STACK_BYTES]; touch(bytes); return *bytes; }
__attribute__((noinline)) static int variable(void) { char bytes[length]; touch(bytes); return *bytes; }

void choose(int which)
{
    switch (which) {
    case 0: fixed(); break;
    case 1: aligned(); break;
    case 2: variable(); break;
    case 3: puts("three"); break;
    case 4: putchar(4); break;
    case 5: length = 5; break;
    case 6: perror("six"); break;
    }
}

static void recover(int signal) { siglongjmp(recovery, signal); }

int main(void)
{
    static char handler_stack[STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = STACK_BYTES}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover, .sa_flags = SA_ONSTACK}, NULL);
    char *memory = mmap(NULL, 8 * STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory + 7 * STACK_BYTES - PAGE, PAGE, PROT_NONE);
    for (volatile int which = 0; which < 3; which++) {
        ucontext_t outer, inner;
        getcontext(&inner);
        inner.uc_stack = (stack_t){.ss_sp = memory + 7 * STACK_BYTES, .ss_size = STACK_BYTES};
        inner.uc_link = &outer;
        makecontext(&inner, (void (*)(void))choose, 1, which);
        printf("%s ", (const char *[]){"fixed", "aligned", "variable"}[which]);
        if (sigsetjmp(recovery, 1))
            printf("stopped, ");
        else if (swapcontext(&outer, &inner) == 0)
            printf("escaped, ");
    }
    printf("sum %d\n", fixed() + aligned() + variable());
}
