// A product and a sum are rounded apart unless the user asks otherwise.
// RUN: mcc -O2 -S -march=x86-64-v3 %s -o - | sed -n '/^multiply_add:/,/\.size/p'
// CHECK: vmulss
// CHECK: vaddss
// RUN: mcc -O2 -S --target=amdgpu %s -o - | sed -n '/^multiply_add:/,/\.size/p'
// CHECK: v_mul_f32
// CHECK: v_add_f32
#include <stdio.h>

float multiply_add(float a, float b, float c) { return a * b + c; }

double root(double x)
{
    double guess = x;
    for (int i = 0; i < 30; i++)
        guess = (guess + x / guess) / 2;
    return guess;
}

unsigned compare(double a, double b)
{
    return (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | !(a > b) << 4 | __builtin_islessgreater(a, b) << 5 |
           __builtin_isunordered(a, b) << 6 | !!__builtin_isinf(a) << 7 | !!__builtin_isnormal(a) << 8 | !!__builtin_signbit(b) << 9;
}

volatile double samples[] = {0.0, -0.0, 1.5, -2.75, 1e-310, 3e9, 1e19, __builtin_inf(), __builtin_nan("")};
volatile unsigned long long integers[] = {0, 1, 16777217, 0x8000008000000001, 0xffffffffffffffff, 0x20000000000001};

int main(void)
{
    printf("%a %a\n", multiply_add(1.1f, 2.3f, -2.53f), root(2));
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < 9; j++)
            printf("%x%c", compare(samples[i], samples[j]), j < 8 ? ' ' : '\n');
    for (int i = 0; i < 7; i++) {
        double x = samples[i];
        _Float16 half = (_Float16)x, square = half * half;
        printf("%a %a %a %a %a", (float)x / 3, -x, __builtin_floor(x), __builtin_copysign(2, x), (double)square);
        printf(" %llu %lld\n", x > -1 ? (unsigned long long)x : 0, x < 9e18 ? (long long)x : 0);
    }
    for (int i = 0; i < 6; i++) {
        unsigned long long n = integers[i];
        printf("%a %a %a %a %a\n", (float)n, (double)n, (float)(long long)n, (float)(unsigned)n, (double)(short)n);
    }
}
