// RUN: mcc -O2 -S %s -o - | sed -n '/^collatz_steps:/,/\.size/p'
// CHECK-NOT: div|call
// CHECK: shr
// RUN: mcc -O2 -S --target=amdgpu %s -o - | sed -n '/^collatz_steps:/,/\.size/p'
// CHECK-NOT: rcp|swappc
// CHECK: s_cbranch_execnz
#include <stdio.h>

unsigned collatz_steps(unsigned long long n)
{
    unsigned steps = 0;
    for (; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

int nested(int limit)
{
    int total = 0;
    for (int i = 0; i < limit; i++) {
        if (i % 7 == 3)
            continue;
        for (int j = i; j > -limit; j -= 3) {
            if (i * j > 300)
                break;
            if (total > 40000)
                goto done;
            total += (i ^ j) & 63;
        }
    }
done:
    return total;
}

int machine(const char *text)
{
    int state = 0, score = 0;
    do {
        switch (*text) {
        case 'a': state++; /* falls through */
        case 'b': score += state; break;
        case 'c': state = -state; break;
        case 'd': case 'e': case 'f': score *= 3; continue;
        case 'z': while (score > 10) score /= 2; break;
        default: score--;
        }
        state += score & 1;
    } while (*text++);
    return score * 100 + state;
}

/* The loop has two entries. */
int tangled(int n)
{
    int sum = 0;
    if (n & 1)
        goto odd;
    while (n > 0) {
        sum += n-- * 2;
    odd:
        sum ^= n--;
    }
    return sum;
}

int main(void)
{
    for (int i = 1; i < 60; i += 13)
        printf("%u %d %d\n", collatz_steps(i * 1000003ull), nested(i * 2), tangled(i));
    printf("%d %d\n", machine("aabdcxefzba"), machine(""));
}
