/* Type-generic mathematics (C17 7.25). The C library's own header needs a builtin that only gcc has. */
#pragma once

#include <complex.h>
#include <math.h>

/* An expression of the type that an argument asks for: an integer counts as a double. */
#define __TG_TYPE(x) _Generic((x), float: 0.0f, _Complex float: 0.0fi, default: (x) + 0.0)
#define __TG_BOTH(x, y) (__TG_TYPE(x) + __TG_TYPE(y))
#define __TG_REALS(name) float : name##f, long double : name##l, default : name
#define __TG_REAL(type, name) _Generic(type, __TG_REALS(name))
#define __TG_ANY(type, real, name) \
    _Generic(type, _Complex float: name##f, _Complex double: name, _Complex long double: name##l, __TG_REALS(real))

#define acos(x) __TG_ANY(__TG_TYPE(x), acos, cacos)(x)
#define asin(x) __TG_ANY(__TG_TYPE(x), asin, casin)(x)
#define atan(x) __TG_ANY(__TG_TYPE(x), atan, catan)(x)
#define acosh(x) __TG_ANY(__TG_TYPE(x), acosh, cacosh)(x)
#define asinh(x) __TG_ANY(__TG_TYPE(x), asinh, casinh)(x)
#define atanh(x) __TG_ANY(__TG_TYPE(x), atanh, catanh)(x)
#define cos(x) __TG_ANY(__TG_TYPE(x), cos, ccos)(x)
#define sin(x) __TG_ANY(__TG_TYPE(x), sin, csin)(x)
#define tan(x) __TG_ANY(__TG_TYPE(x), tan, ctan)(x)
#define cosh(x) __TG_ANY(__TG_TYPE(x), cosh, ccosh)(x)
#define sinh(x) __TG_ANY(__TG_TYPE(x), sinh, csinh)(x)
#define tanh(x) __TG_ANY(__TG_TYPE(x), tanh, ctanh)(x)
#define exp(x) __TG_ANY(__TG_TYPE(x), exp, cexp)(x)
#define log(x) __TG_ANY(__TG_TYPE(x), log, clog)(x)
#define sqrt(x) __TG_ANY(__TG_TYPE(x), sqrt, csqrt)(x)
#define fabs(x) __TG_ANY(__TG_TYPE(x), fabs, cabs)(x)
#define pow(x, y) __TG_ANY(__TG_BOTH(x, y), pow, cpow)(x, y)

#define carg(x) __TG_ANY(__TG_TYPE(x), carg, carg)(x)
#define cimag(x) __TG_ANY(__TG_TYPE(x), cimag, cimag)(x)
#define conj(x) __TG_ANY(__TG_TYPE(x), conj, conj)(x)
#define cproj(x) __TG_ANY(__TG_TYPE(x), cproj, cproj)(x)
#define creal(x) __TG_ANY(__TG_TYPE(x), creal, creal)(x)

#define cbrt(x) __TG_REAL(__TG_TYPE(x), cbrt)(x)
#define ceil(x) __TG_REAL(__TG_TYPE(x), ceil)(x)
#define erf(x) __TG_REAL(__TG_TYPE(x), erf)(x)
#define erfc(x) __TG_REAL(__TG_TYPE(x), erfc)(x)
#define exp2(x) __TG_REAL(__TG_TYPE(x), exp2)(x)
#define expm1(x) __TG_REAL(__TG_TYPE(x), expm1)(x)
#define floor(x) __TG_REAL(__TG_TYPE(x), floor)(x)
#define ilogb(x) __TG_REAL(__TG_TYPE(x), ilogb)(x)
#define lgamma(x) __TG_REAL(__TG_TYPE(x), lgamma)(x)
#define llrint(x) __TG_REAL(__TG_TYPE(x), llrint)(x)
#define llround(x) __TG_REAL(__TG_TYPE(x), llround)(x)
#define log10(x) __TG_REAL(__TG_TYPE(x), log10)(x)
#define log1p(x) __TG_REAL(__TG_TYPE(x), log1p)(x)
#define log2(x) __TG_REAL(__TG_TYPE(x), log2)(x)
#define logb(x) __TG_REAL(__TG_TYPE(x), logb)(x)
#define lrint(x) __TG_REAL(__TG_TYPE(x), lrint)(x)
#define lround(x) __TG_REAL(__TG_TYPE(x), lround)(x)
#define nearbyint(x) __TG_REAL(__TG_TYPE(x), nearbyint)(x)
#define rint(x) __TG_REAL(__TG_TYPE(x), rint)(x)
#define round(x) __TG_REAL(__TG_TYPE(x), round)(x)
#define tgamma(x) __TG_REAL(__TG_TYPE(x), tgamma)(x)
#define trunc(x) __TG_REAL(__TG_TYPE(x), trunc)(x)

#define atan2(x, y) __TG_REAL(__TG_BOTH(x, y), atan2)(x, y)
#define copysign(x, y) __TG_REAL(__TG_BOTH(x, y), copysign)(x, y)
#define fdim(x, y) __TG_REAL(__TG_BOTH(x, y), fdim)(x, y)
#define fmax(x, y) __TG_REAL(__TG_BOTH(x, y), fmax)(x, y)
#define fmin(x, y) __TG_REAL(__TG_BOTH(x, y), fmin)(x, y)
#define fmod(x, y) __TG_REAL(__TG_BOTH(x, y), fmod)(x, y)
#define hypot(x, y) __TG_REAL(__TG_BOTH(x, y), hypot)(x, y)
#define nextafter(x, y) __TG_REAL(__TG_BOTH(x, y), nextafter)(x, y)
#define remainder(x, y) __TG_REAL(__TG_BOTH(x, y), remainder)(x, y)
#define remquo(x, y, quotient) __TG_REAL(__TG_BOTH(x, y), remquo)(x, y, quotient)
#define fma(x, y, z) __TG_REAL(__TG_BOTH(x, y) + __TG_TYPE(z), fma)(x, y, z)

/* Only the first argument of these counts. */
#define frexp(x, other) __TG_REAL(__TG_TYPE(x), frexp)(x, other)
#define ldexp(x, other) __TG_REAL(__TG_TYPE(x), ldexp)(x, other)
#define nexttoward(x, other) __TG_REAL(__TG_TYPE(x), nexttoward)(x, other)
#define scalbln(x, other) __TG_REAL(__TG_TYPE(x), scalbln)(x, other)
#define scalbn(x, other) __TG_REAL(__TG_TYPE(x), scalbn)(x, other)
