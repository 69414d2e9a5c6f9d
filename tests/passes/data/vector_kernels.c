// RUN: mcc -O2 -march=x86-64-v3 -fverify -S -emit-llvm %s -o -
#include <stdint.h>

// CHECK: define .*@sums_bytes_in_words
// CHECK-NOT: x i32>
// CHECK: lshr <32 x i16>
// CHECK: lshr <8 x i16>
void sums_bytes_in_words(uint8_t *restrict out, const uint8_t *in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = (in[i] + 2 * in[i + 1] + in[i + 2] + 2) >> 2;
}

// The sum takes 17 bits, and the shift brings the last of them down.
// CHECK: define .*@carry_needs_room
// CHECK: add .*<16 x i32>
void carry_needs_room(uint16_t *restrict out, const uint16_t *a, const uint16_t *b, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = (a[i] + b[i]) >> 3;
}

// CHECK: define .*@pixels_are_words
// CHECK: load <8 x i32>
// CHECK: store <8 x i32>
void pixels_are_words(uint8_t *restrict out, const uint8_t *in, int n)
{
    for (int i = 0; i < n; i++) {
        out[4 * i] = in[4 * i + 2];
        out[4 * i + 1] = in[4 * i + 1] / 2;
        out[4 * i + 2] = in[4 * i];
        out[4 * i + 3] = in[4 * i + 3];
    }
}

// CHECK: define .*@reads_triples
// CHECK: load <16 x i8>
// CHECK: store <16 x i8>
void reads_triples(uint8_t *restrict out, const uint8_t *in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = (in[3 * i] + 2 * in[3 * i + 1] + in[3 * i + 2]) >> 2;
}

// A vector of all eight would reach one element past the last that the loop reads.
// CHECK: define .*@leaves_last_iteration
// CHECK-NOT: load <16 x float>
// CHECK: ret
void leaves_last_iteration(float *restrict out, const float *in)
{
    for (int i = 0; i < 8; i++)
        out[i] = in[2 * i] * 3;
}

// CHECK: define .*@mirrors
// CHECK: shufflevector .*<i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
void mirrors(float *restrict out, const float *in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[n - 1 - i];
}

// CHECK: define .*@keeps_sample_before
// CHECK: shufflevector .*<i32 7, i32 8, i32 9,
void keeps_sample_before(int *out, const int *in, int n)
{
    for (int i = 0, before = 0; i < n; i++) {
        int sample = in[i];
        out[i] = sample - before;
        before = sample;
    }
}

// CHECK: define .*@filters_across_outputs
// CHECK: fmul <8 x float>
void filters_across_outputs(float *out, const float *in, const float *taps, int n)
{
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int j = 0; j < 12; j++)
            sum += in[i + j] * taps[j];
        out[i] = sum;
    }
}

// CHECK: define .*@array_stays_a_vector
// CHECK-NOT: alloca
// CHECK: fmul <4 x float>
// CHECK: extractelement
float array_stays_a_vector(const float *in, float weight)
{
    float sums[4];
    for (int i = 0; i < 4; i++)
        sums[i] = in[i] * weight + in[i + 64];
    return sums[0] / sums[1] - sums[2] / sums[3];
}

// CHECK: define .*@indexes_past_bound
// CHECK: store <8 x i32>
void indexes_past_bound(int *restrict out, const int *in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[i] - in[i + n];
}

// CHECK: define .*@butterfly_shares_values
// CHECK-NOT: store double
// CHECK: shufflevector
// CHECK-NOT: store double
// CHECK: ret
void butterfly_shares_values(double *x, double *y, double *z)
{
    double re = x[0] - y[0], im = x[1] - y[1], z_re = z[0], z_im = z[1];
    x[0] = re - z_im;
    x[1] = im + z_re;
    y[0] = re + z_im;
    y[1] = im - z_re;
}

// The second load may read what the first store wrote.
// CHECK: define .*@overlap_keeps_order
// CHECK-NOT: x double>
// CHECK: ret
void overlap_keeps_order(double *x, const double *y)
{
    x[0] = y[0] * 3;
    x[1] = y[1] * 3;
}

// CHECK: define .*@stores_some
// CHECK: masked.load
// CHECK: masked.store
void stores_some(int *out, const int *keys, const int *in, int n)
{
    for (int i = 0; i < n; i++)
        if (keys[i] > 0)
            out[i] = in[i] + 1;
}

// AVX2 has no mask for bytes, and writing the old ones back would race with other threads.
// CHECK: define .*@bytes_keep_branch
// CHECK-NOT: x i8>|select
// CHECK: ret
void bytes_keep_branch(uint8_t *out, const uint8_t *in, int n)
{
    for (int i = 0; i < n; i++)
        if (in[i])
            out[i] = in[i];
}

// CHECK: define .*@sums_some
// CHECK: add <8 x i32>
int sums_some(const int *in, int limit, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        if (in[i] > limit)
            sum += in[i] * 3;
    return sum;
}

// CHECK: define .*@unsigned_row
// CHECK: store <8 x i32>
void unsigned_row(int *restrict out, const int *in, unsigned row, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        out[i] = in[row * width + i] + 1;
}
