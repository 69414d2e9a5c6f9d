/* A jump may come back to setjmp from anywhere after it, so the frame must stay until the function returns. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

static sigjmp_buf place;
static void leave(int signal) { siglongjmp(place, signal); }

#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH(X) EIGHT(X, 0) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3)
#define READ(n) long kept##n = *source + 1##n;
#define ADD(n) sum = sum * 3 + kept##n;

/* More is spilled than the red zone holds, and the last block has no need of the frame. */
__attribute__((noipa)) static long probe(volatile long *source, int is_guarded)
{
    static volatile long *volatile nowhere;
    if (is_guarded) {
        EACH(READ)
        if (sigsetjmp(place, 1)) {
            long sum = 0;
            EACH(ADD)
            return sum;
        }
    }
    return *nowhere;
}

__attribute__((noipa)) static long fail(long depth)
{
    volatile long filler[64];
    for (int i = 0; i < 64; i++)
        filler[i] = depth;
    siglongjmp(place, 1);
}

/* The call is last, yet it cannot take the frame's place. */
__attribute__((noipa)) static long attempt(long value)
{
    if (sigsetjmp(place, 1))
        return value;
    return fail(-1);
}

int main(void)
{
    long seed = 5;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = leave}, NULL);
    printf("%ld %ld\n", probe(&seed, 1), attempt(7));
}
