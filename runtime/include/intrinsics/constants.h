/* The named values of immediates, and the fields of the control register MXCSR. */
#pragma once

#define _MM_SHUFFLE(z, y, x, w) ((z) << 6 | (y) << 4 | (x) << 2 | (w))
#define _MM_SHUFFLE2(x, y) ((x) << 1 | (y))
#define _MM_MK_INSERTPS_NDX(source, destination, zeros) ((source) << 6 | (destination) << 4 | (zeros))

#define _CMP_EQ_OQ 0
#define _CMP_LT_OS 1
#define _CMP_LE_OS 2
#define _CMP_UNORD_Q 3
#define _CMP_NEQ_UQ 4
#define _CMP_NLT_US 5
#define _CMP_NLE_US 6
#define _CMP_ORD_Q 7
#define _CMP_EQ_UQ 8
#define _CMP_NGE_US 9
#define _CMP_NGT_US 10
#define _CMP_FALSE_OQ 11
#define _CMP_NEQ_OQ 12
#define _CMP_GE_OS 13
#define _CMP_GT_OS 14
#define _CMP_TRUE_UQ 15
#define _CMP_EQ_OS 16
#define _CMP_LT_OQ 17
#define _CMP_LE_OQ 18
#define _CMP_UNORD_S 19
#define _CMP_NEQ_US 20
#define _CMP_NLT_UQ 21
#define _CMP_NLE_UQ 22
#define _CMP_ORD_S 23
#define _CMP_EQ_US 24
#define _CMP_NGE_UQ 25
#define _CMP_NGT_UQ 26
#define _CMP_FALSE_OS 27
#define _CMP_NEQ_OS 28
#define _CMP_GE_OQ 29
#define _CMP_GT_OQ 30
#define _CMP_TRUE_US 31

#define _MM_CMPINT_EQ 0
#define _MM_CMPINT_LT 1
#define _MM_CMPINT_LE 2
#define _MM_CMPINT_NE 4
#define _MM_CMPINT_NLT 5
#define _MM_CMPINT_GE 5
#define _MM_CMPINT_NLE 6
#define _MM_CMPINT_GT 6

#define _MM_FROUND_TO_NEAREST_INT 0
#define _MM_FROUND_TO_NEG_INF 1
#define _MM_FROUND_TO_POS_INF 2
#define _MM_FROUND_TO_ZERO 3
#define _MM_FROUND_CUR_DIRECTION 4
#define _MM_FROUND_RAISE_EXC 0
#define _MM_FROUND_NO_EXC 8
#define _MM_FROUND_NINT 0
#define _MM_FROUND_FLOOR 1
#define _MM_FROUND_CEIL 2
#define _MM_FROUND_TRUNC 3
#define _MM_FROUND_RINT 4
#define _MM_FROUND_NEARBYINT 12

#define _SIDD_UBYTE_OPS 0x0
#define _SIDD_UWORD_OPS 0x1
#define _SIDD_SBYTE_OPS 0x2
#define _SIDD_SWORD_OPS 0x3
#define _SIDD_CMP_EQUAL_ANY 0x0
#define _SIDD_CMP_RANGES 0x4
#define _SIDD_CMP_EQUAL_EACH 0x8
#define _SIDD_CMP_EQUAL_ORDERED 0xc
#define _SIDD_POSITIVE_POLARITY 0x0
#define _SIDD_NEGATIVE_POLARITY 0x10
#define _SIDD_MASKED_POSITIVE_POLARITY 0x20
#define _SIDD_MASKED_NEGATIVE_POLARITY 0x30
#define _SIDD_LEAST_SIGNIFICANT 0x0
#define _SIDD_MOST_SIGNIFICANT 0x40
#define _SIDD_BIT_MASK 0x0
#define _SIDD_UNIT_MASK 0x40

#define _MM_EXCEPT_INVALID 0x1
#define _MM_EXCEPT_DENORM 0x2
#define _MM_EXCEPT_DIV_ZERO 0x4
#define _MM_EXCEPT_OVERFLOW 0x8
#define _MM_EXCEPT_UNDERFLOW 0x10
#define _MM_EXCEPT_INEXACT 0x20
#define _MM_EXCEPT_MASK 0x3f
#define _MM_MASK_INVALID 0x80
#define _MM_MASK_DENORM 0x100
#define _MM_MASK_DIV_ZERO 0x200
#define _MM_MASK_OVERFLOW 0x400
#define _MM_MASK_UNDERFLOW 0x800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_ROUND_NEAREST 0x0
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_FLUSH_ZERO_OFF 0x0
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_DENORMALS_ZERO_OFF 0x0
#define _MM_DENORMALS_ZERO_ON 0x40
#define _MM_DENORMALS_ZERO_MASK 0x40

#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(value) _mm_setcsr((_mm_getcsr() & ~_MM_EXCEPT_MASK) | (value))
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(value) _mm_setcsr((_mm_getcsr() & ~_MM_MASK_MASK) | (value))
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(value) _mm_setcsr((_mm_getcsr() & ~_MM_ROUND_MASK) | (value))
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(value) _mm_setcsr((_mm_getcsr() & ~_MM_FLUSH_ZERO_MASK) | (value))
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(value) _mm_setcsr((_mm_getcsr() & ~_MM_DENORMALS_ZERO_MASK) | (value))
