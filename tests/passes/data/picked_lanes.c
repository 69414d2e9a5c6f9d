// A run of stores repeats some lanes of a vector whose other lanes are only loaded after it.
// RUN: mcc -O2 -fverify %s -o %t/a && %t/a
// CHECK: ^4 7 10 13 4 7 4 7 $
#include <stdio.h>

__attribute__((noinline)) static void spread(float *restrict out, const float *in)
{
    float x = in[0] * 3 + 1, y = in[1] * 3 + 1;
    out[4] = x, out[5] = y, out[6] = x, out[7] = y;
    float z = in[2] * 3 + 1, w = in[3] * 3 + 1;
    out[0] = x, out[1] = y, out[2] = z, out[3] = w;
}

int main(void)
{
    float out[8];
    spread(out, (float[]){1, 2, 3, 4});
    for (int i = 0; i < 8; i++)
        printf("%g ", out[i]);
    puts("");
}
