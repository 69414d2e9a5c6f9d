// An inner loop or inline assembly may never finish, and then nothing that follows it happens.
// RUN: mcc -O2 -fverify %s -o %t/a && %t/a load && %t/a count && %t/a assembly
// CHECK: ^still going$
// CHECK-NEXT: ^still going$
// CHECK-NEXT: ^still going$
#include <signal.h>
#include <unistd.h>

// `x` stays even.
__attribute__((noinline)) static int reads_after_search(const int *p, int n, unsigned x, unsigned wanted)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        for (;;) {
            x = x * 5 + 2;
            if (x == wanted)
                break;
        }
        sum += *p + x;
    }
    return sum;
}

// An odd counter never meets the bound, and is held up before it can overflow.
#define MISSES_BOUND(name, hold_up) \
    __attribute__((noinline)) static long name(long i, unsigned x) \
    { \
        long tested; \
        do { \
            hold_up; \
            tested = i; \
            i += 2; \
        } while (tested != 100); \
        return i + x; \
    }
MISSES_BOUND(ends_in_loop, for (;;) if (x = x * 5 + 2, (x & 6) == 2 + (i > 200)) break)
MISSES_BOUND(ends_in_assembly, __asm__ volatile("1: cmpq $200, %0; jg 1b" : : "r"(i) : "cc"))

static void stop(int number) { _exit(write(1, "still going\n", 12) < 0); }

int main(int argc, char **argv)
{
    signal(SIGALRM, stop);
    ualarm(20000, 0);
    char choice = argv[1][0];
    return choice == 'l' ? reads_after_search(0, 3, 0, 1) : choice == 'c' ? ends_in_loop(1, 0) : ends_in_assembly(1, 0);
}
