// What follows an inner loop that never ends must not run ahead of it.
// RUN: mcc -O2 -fverify %s -o %t/a && %t/a
// CHECK: ^still going$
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

static void stop(int number) { _exit(write(1, "still going\n", 12) < 0); }

int main(void)
{
    signal(SIGALRM, stop);
    ualarm(20000, 0);
    return reads_after_search(0, 3, 0, 1);
}
