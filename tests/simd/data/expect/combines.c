// One case of each family of combines on intrinsics.
// RUN: mcc -O2 -march=x86-64-v4 -mpclmul -S %s -o - | grep -v '^[[:space:]]*\.'
#include <immintrin.h>

// CHECK: ^pack_of_widened:
// CHECK-NEXT: ret
__m256i pack_of_widened(__m256i a)
{
    __m256i zero = _mm256_setzero_si256();
    return _mm256_packus_epi32(_mm256_unpacklo_epi16(a, zero), _mm256_unpackhi_epi16(a, zero));
}

// CHECK: ^pack_clamps:
// CHECK-NEXT: vpackuswb
// CHECK-NEXT: ret
__m512i pack_clamps(__m512i a, __m512i b) { return _mm512_packus_epi16(_mm512_min_epi16(a, _mm512_set1_epi16(300)), b); }

// The bound is below where the pack saturates, so it stays.
// CHECK: ^pack_keeps_tighter_bound:
// CHECK: vpminsw
__m128i pack_keeps_tighter_bound(__m128i a, __m128i b) { return _mm_packus_epi16(_mm_min_epi16(a, _mm_set1_epi16(254)), b); }

// CHECK: ^madd_skips_unread_pair:
// CHECK-NEXT: vpmaddwd
int madd_skips_unread_pair(__m128i a, __m128i b, int n) { return _mm_cvtsi128_si32(_mm_madd_epi16(_mm_insert_epi16(a, n, 5), b)); }

// CHECK: ^mulhi_by_power:
// CHECK-NEXT: vpsraw.\$11,
__m128i mulhi_by_power(__m128i a) { return _mm_mulhi_epi16(a, _mm_set1_epi16(32)); }

// CHECK: ^shifts_add:
// CHECK-NEXT: vpsraq.\$63,
// CHECK-NEXT: ret
__m512i shifts_add(__m512i a) { return _mm512_srai_epi64(_mm512_sra_epi64(a, _mm_cvtsi32_si128(60)), 9); }

// CHECK: ^shuffles_compose:
// CHECK-NEXT: vpshufb
// CHECK-NEXT: ret
__m128i shuffles_compose(__m128i a) { return _mm_srli_si128(_mm_shufflelo_epi16(_mm_alignr_epi8(a, a, 3), 0x1b), 1); }

// CHECK: ^blend_is_maximum:
// CHECK-NEXT: vpmaxsw
// CHECK-NEXT: ret
__m256i blend_is_maximum(__m256i a, __m256i b) { return _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi16(b, a)); }

// CHECK: ^store_of_one_lane:
// CHECK-NEXT: vpextrd.\$2, %xmm0, 8\(%rdi\)
void store_of_one_lane(int *p, __m128i a) { _mm_maskstore_epi32(p, _mm_setr_epi32(0, 1, -1, 2), a); }

// CHECK: ^masked_lane_0:
// CHECK-NEXT: kmovw
// CHECK-NEXT: vmulss.%xmm2, %xmm1, %xmm0\{%k1\}
__m128 masked_lane_0(__m128 old, __m128 a, __m128 b, __mmask8 k)
{
    return _mm_mask_mul_round_ss(old, k, a, _mm_moveldup_ps(b), _MM_FROUND_CUR_DIRECTION);
}

// CHECK: ^rounding_stays:
// CHECK: vsubps.\{rd-sae\}
__m512 rounding_stays(__m512 a) { return _mm512_sub_round_ps(a, _mm512_setzero_ps(), _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }

// CHECK: ^clmul_picks_half:
// CHECK-NEXT: vpclmulqdq.\$16,
__m128i clmul_picks_half(__m128i a, __m128i b) { return _mm_clmulepi64_si128(a, _mm_shuffle_epi32(b, 0x4e), 0); }

// CHECK: ^logic_of_three:
// CHECK-NEXT: vpternlog
// CHECK-NEXT: ret
__m256i logic_of_three(__m256i a, __m256i b, __m256i c) { return a ^ b ^ c; }

// CHECK: ^gather_one_run:
// CHECK-NOT: pext
// CHECK: ret
unsigned gather_one_run(unsigned a) { return _pext_u32(a, 0x3f00); }

// CHECK: ^constant_control_of_doubles:
// CHECK-NEXT: vpermilp[sd].\$
__m256d constant_control_of_doubles(__m256d a) { return _mm256_permutevar_pd(a, _mm256_set1_epi64x(2)); }

// CHECK: ^shuffle_takes_mask:
// CHECK-NEXT: kmovw
// CHECK-NEXT: vshufps.*\{%k1\}
__m512 shuffle_takes_mask(__m512 old, __m512 a, __m512 b, __mmask16 k) { return _mm512_mask_shuffle_ps(old, k, a, b, 0x44); }

// CHECK: ^product_keeps_addend:
// CHECK-NEXT: kmovw
// CHECK-NEXT: vfmadd231ps.*\{%k1\}
__m512 product_keeps_addend(__m512 c, __m512 a, __m512 b, __mmask16 k) { return _mm512_mask3_fmadd_ps(a, b, c, k); }

// CHECK: ^all_equal:
// CHECK: vptest
int all_equal(__m256i a, __m256i b) { return _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b)) == -1; }
