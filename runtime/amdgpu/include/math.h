/* Mathematics for GPU programs. What the compiler does not turn into instructions, mcc-sim computes with the host's
 * library. `long double` is `double` on this target. */
#pragma once

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_SQRT2 1.41421356237309504880

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

typedef float float_t;
typedef double double_t;

#define __MCC_DECLARE_MATH(T, suffix) \
    T fabs##suffix(T), floor##suffix(T), ceil##suffix(T), trunc##suffix(T), round##suffix(T), rint##suffix(T); \
    T nearbyint##suffix(T), sqrt##suffix(T), cbrt##suffix(T), exp##suffix(T), exp2##suffix(T), log##suffix(T); \
    T log2##suffix(T), log10##suffix(T), sin##suffix(T), cos##suffix(T), tan##suffix(T), asin##suffix(T); \
    T acos##suffix(T), atan##suffix(T), sinh##suffix(T), cosh##suffix(T), tanh##suffix(T); \
    T copysign##suffix(T, T), fmin##suffix(T, T), fmax##suffix(T, T), fdim##suffix(T, T), fmod##suffix(T, T); \
    T remainder##suffix(T, T), nextafter##suffix(T, T), pow##suffix(T, T), atan2##suffix(T, T), hypot##suffix(T, T); \
    T fma##suffix(T, T, T), ldexp##suffix(T, int), scalbn##suffix(T, int); \
    T frexp##suffix(T, int *), modf##suffix(T, T *); \
    long lrint##suffix(T), lround##suffix(T); \
    long long llrint##suffix(T), llround##suffix(T)

__MCC_DECLARE_MATH(float, f);
__MCC_DECLARE_MATH(double, );
__MCC_DECLARE_MATH(long double, l);
#undef __MCC_DECLARE_MATH
