// An intrinsic needs its feature, from an option or an attribute, and its immediate must be a constant.
// RUN: ! mcc -DLACKING -S %s -o %t/out.s
// CHECK: features.c:[0-9]+:[0-9]+: error: .*_mm256_add_epi32.*-mavx2
// RUN: ! mcc -DVARYING -S %s -o %t/out.s
// CHECK: features.c:[0-9]+:[0-9]+: .*error: this intrinsic needs a constant
// RUN: mcc -O2 -S %s -o - | grep -v '^[[:space:]]*\.'
#include <cpuid.h>
#include <immintrin.h>

#ifdef LACKING
void lacking(__m256i *a) { *a = _mm256_add_epi32(*a, *a); }
#endif
#ifdef VARYING
__m128i varying(__m128i a, int n) { return _mm_shuffle_epi32(a, n); }
#endif

void other(void);

// The upper halves are cleared before other code runs, unless they hold its argument or result.
// CHECK: ^before_call:
// CHECK: ymm
// CHECK: vzeroupper
// CHECK-NOT: ymm
// CHECK: other
__attribute__((target("avx2"))) void before_call(__m256i *a)
{
    *a = _mm256_mullo_epi32(*a, *a);
    other();
}

// CHECK: ^wide_result:
// CHECK-NOT: vzeroupper
// CHECK: ret
__attribute__((target("avx2"))) __m256i wide_result(__m256i a) { return _mm256_abs_epi8(a); }

// CHECK: ^has_avx2:
// CHECK: cpuid
int has_avx2(void)
{
    unsigned a, b, c, d;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_AVX2;
}
