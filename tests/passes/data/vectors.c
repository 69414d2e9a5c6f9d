// RUN: mcc -O2 -march=x86-64-v3 -fverify -S -emit-llvm %s -o -
#include <stdint.h>

// CHECK: define .*@needs_no_test
// CHECK-NOT: ptrtoint
// CHECK: fadd <8 x float>
void needs_no_test(float *restrict out, const float *a, const float *b, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = a[i] + b[i];
}

// CHECK: define .*@tests_for_overlap
// CHECK: ptrtoint
// CHECK: store <32 x i8>
void tests_for_overlap(uint8_t *out, const uint8_t *in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[i] + 1;
}

// CHECK: define .*@depends_on_last_iteration
// CHECK-NOT: x i32>
// CHECK: ret
void depends_on_last_iteration(int *p, int n)
{
    for (int i = 1; i < n; i++)
        p[i] += p[i - 1];
}

// CHECK: define .*@counts_down
// CHECK-NOT: shufflevector
// CHECK: store <8 x i32>
void counts_down(int *out, const int *in, int n)
{
    for (int i = n - 1; i >= 0; i--)
        out[i] += in[i];
}

// Floats are never added in another order.
// CHECK: define .*@float_sum
// CHECK-NOT: x float>
// CHECK: ret
float float_sum(const float *p, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += p[i];
    return sum;
}

// CHECK: define .*@largest
// CHECK: smax.v8i32
int largest(const int *p, int n)
{
    int best = 0;
    for (int i = 0; i < n; i++)
        best = p[i] > best ? p[i] : best;
    return best;
}

// CHECK: define .*@channels_alike
// CHECK-NOT: shufflevector <24
// CHECK: fmul <8 x float>
void channels_alike(float *restrict out, const float *in, int n)
{
    for (int i = 0; i < n; i++)
        for (int channel = 0; channel < 3; channel++)
            out[3 * i + channel] = in[3 * i + channel] * 0.5f;
}

// CHECK: define .*@branches_are_flattened
// CHECK: select <8 x i1>
void branches_are_flattened(int *restrict out, const int *a, const int *b, int n)
{
    for (int i = 0; i < n; i++) {
        int x = a[i], y = b[i];
        out[i] = x > y ? (x * y + 3 ^ y) * x - 1 : (y - x) * 5 & x;
    }
}

// CHECK: define .*@straight_line
// CHECK: fsub <4 x double>
// CHECK-NEXT: store <4 x double>
void straight_line(double *restrict out, const double *a, const double *b)
{
    out[1] = a[1] - b[1];
    out[0] = a[0] - b[0];
    out[2] = a[2] - b[2];
    out[3] = a[3] - b[3];
}

// CHECK: define .*@straight_line_may_overlap
// CHECK-NOT: x double>
// CHECK: ret
void straight_line_may_overlap(double *out, const double *a)
{
    out[0] = a[0] * 3;
    out[1] = a[1] * 3;
}

// CHECK: define .*@bytes_of_one_value
// CHECK: bswap
// CHECK-NEXT: store i32
void bytes_of_one_value(uint8_t *p, uint32_t x)
{
    p[0] = x >> 24;
    p[1] = x >> 16;
    p[2] = x >> 8;
    p[3] = x;
}

// RUN: mcc -O2 -march=x86-64-v3 -S %s -o -
// CHECK: products:
// CHECK: vpmaddwd
// CHECK: distances:
// CHECK: vpsadbw
int products(const int16_t *a, const int16_t *b, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

int distances(const uint8_t *a, const uint8_t *b, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += __builtin_abs(a[i] - b[i]);
    return sum;
}
