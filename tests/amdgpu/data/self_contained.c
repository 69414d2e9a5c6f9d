// What is computed in line leaves no symbol undefined.
// REQUIRES: llvm-mc-22
// REQUIRES: ld.lld-22
// RUN: mcc --target=amdgpu -O0 -c %s -o %t/plain.o && ld.lld-22 -shared --no-undefined %t/plain.o -o %t/plain.co
// RUN: mcc --target=amdgpu -O2 -c %s -o %t/fast.o && ld.lld-22 -shared --no-undefined %t/fast.o -o %t/fast.co
#include <math.h>
#include <string.h>

void divide(__int128 *a, unsigned __int128 *n) { a[0] /= a[1], n[0] = n[0] % n[1] / 10; }
void convert(__int128 *n, float *f, double *d, _Float16 *h) { f[0] = n[0], n[1] = d[0], d[1] = n[2], h[0] = n[3]; }
void copy(char *a, char *b, size_t size) { memcpy(a, b, size), memmove(a + 1, a, size), memset(b, 1, size); }
double exact(double x, int *n) { return round(x) + lround(x) + llrint(x) + ldexp(x, *n) + frexp(x, n) + fmod(x, 3); }
float close(float x) { return expf(x) + exp2f(x) + logf(x) + log2f(x) + log10f(x) + sinf(x) + cosf(x); }
void mix(_Complex _Float16 *h, _Complex float *f, _Complex double *d) { *h *= h[1] / h[2], *f *= f[1] / f[2], *d *= d[1] / d[2]; }
