/* Folds on the GPU's own operations that clang misses. Each comment argues from the semantics in docs/amdgpu.md. */
// target: amdgpu
#include "../probe.h"

#define med3 __builtin_amdgcn_fmed3f
#define classf __builtin_amdgcn_classf
#define ubfe __builtin_amdgcn_ubfe
#define perm __builtin_amdgcn_perm
#define pkrtz(low, high) ((f16x2)__builtin_amdgcn_cvt_pkrtz(low, high))
#define pack_signed(low, high) ((i16x2)__builtin_amdgcn_cvt_pk_i16(low, high))
#define pack_unsigned(low, high) ((u16x2)__builtin_amdgcn_cvt_pk_u16(low, high))

static inline i32 clamp(i32 x, i32 low, i32 high) { return x < low ? low : x > high ? high : x; }

/* Clamping to [-2, 4] and then to [-1, 2] is clamping to [-1, 2]. A product is never a signalling NaN; a quiet one
 * gives -2 and then -1, and the twin gives -1. No bound is zero, so a zero passes through both with its sign. */
f32 nested_medians(f32 x, f32 y) { return med3(med3(x * y, -2.0f, 4.0f), -1.0f, 2.0f); }
f32 nested_medians_best(f32 x, f32 y) { return med3(x * y, -1.0f, 2.0f); }

/* Two equal constants are the median. A NaN of either kind gives min(min(NaN, 2), 2), which is 2 as well. */
f32 median_of_equal_bounds(f32 x, f32 y) { return y * med3(x, 2.0f, 2.0f); }
f32 median_of_equal_bounds_best(f32 x, f32 y) { return y * 2.0f; }

/* The median lies in [-2, 4] whatever x is: a quiet NaN gives -2 and a signalling one 4. So it is never above 5. */
i32 median_range(f32 x, i32 a, i32 b) { return med3(x, -2.0f, 4.0f) > 5.0f ? a : b; }
i32 median_range_best(f32 x, i32 a, i32 b) { return b; }

/* x is in exactly one class k and the test reads bit k of the mask, so the masks merge even when they are not constants. */
i32 class_variable_masks(f32 x, i32 m, i32 n) { return classf(x, m) | classf(x, n); }
i32 class_variable_masks_best(f32 x, i32 m, i32 n) { return classf(x, m | n); }

/* Rounding toward zero is symmetric, for zeros, infinities and overflow too, so the negation moves into the operand
 * modifiers. A NaN stays a NaN, and C leaves the sign of a converted NaN open. */
f16x2 negated_pack(f32 x, f32 y) { return -pkrtz(x, y); }
f16x2 negated_pack_best(f32 x, f32 y) { return pkrtz(-x, -y); }

/* The low lane depends on the first operand alone, so the second is not demanded. */
f16 unused_pack_lane(f32 x, f32 y) { return pkrtz(x, x * y + 3.0f)[0]; }
f16 unused_pack_lane_best(f32 x, f32 y) { return pkrtz(x, x)[0]; }

/* Clamping two integers to 16 signed bits and pairing them is what v_cvt_pk_i16_i32 does. */
i16x2 saturated_pair(i32 a, i32 b) { return (i16x2){ clamp(a, -32768, 32767), clamp(b, -32768, 32767) }; }
i16x2 saturated_pair_best(i32 a, i32 b) { return pack_signed(a, b); }

/* The integer pack of constants is a constant: 70000 saturates to 65535. */
u16x2 constant_pack(void) { return pack_unsigned(70000, 300); }
u16x2 constant_pack_best(void) { return (u16x2){ 65535, 300 }; }

/* The instruction reads five bits of the offset, so the mask is redundant. */
u32 field_offset_masked(u32 x, u32 offset) { return ubfe(x, offset & 31, 6); }
u32 field_offset_masked_best(u32 x, u32 offset) { return ubfe(x, offset, 6); }

/* C defines both shifts only for counts below 32, and there this is the instruction's own formula, width 0 included. */
u32 variable_field(u32 x, u32 offset, u32 width) { return (x >> offset) & ((1u << width) - 1); }
u32 variable_field_best(u32 x, u32 offset, u32 width) { return ubfe(x, offset, width); }

/* The outer permute reverses the bytes of the inner one's result, so it can reverse the inner selector instead. */
u32 permute_of_permute(u32 a, u32 b) { return perm(0, perm(a, b, 0x05010400), 0x00010203); }
u32 permute_of_permute_best(u32 a, u32 b) { return perm(a, b, 0x00040105); }

/* From the low end the bytes are a0, b0, a1, b1. With b first, a's bytes are selectors 0-3 and b's are 4-7. */
u32 bytes_interleaved(u32 a, u32 b) { return (a & 0xff) | (b & 0xff) << 8 | (a & 0xff00) << 8 | (b & 0xff00) << 16; }
u32 bytes_interleaved_best(u32 a, u32 b) { return perm(b, a, 0x05010400); }

/* A ballot is already 0 in every inactive lane, and no branch changes the active lanes between the two reads. */
u32 ballot_within_exec(i32 x) { return __builtin_popcountll(__builtin_amdgcn_ballot_w64(x > 5) & __builtin_amdgcn_read_exec()); }
u32 ballot_within_exec_best(i32 x) { return __builtin_popcountll(__builtin_amdgcn_ballot_w64(x > 5)); }
