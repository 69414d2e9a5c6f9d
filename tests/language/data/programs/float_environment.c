/* Arithmetic stays on its side of the calls that change the rounding mode or read the flags. */
#include "check.h"

#include <fenv.h>
#include <immintrin.h>
#include <math.h>

static volatile double one = 1;

static double gap(double a, double b)
{
    fesetround(FE_UPWARD);
    double high = a / b;
    fesetround(FE_DOWNWARD);
    double low = a / b;
    fesetround(FE_TONEAREST);
    return high - low;
}

static double kept;
static int has_gaps_in_memory(double a)
{
    struct { double member; } record = {a};
    _Complex float number = kept = a;
    double lows[] = {record.member / 3, __real__(number / 7), kept / 3 / 3};
    _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
    int is_higher = record.member / 3 > lows[0] && kept / 3 / 3 > lows[2];
    fesetround(FE_DOWNWARD);
    int is_lower = __real__(number / 7) < lows[1];
    fesetround(FE_TONEAREST);
    return is_higher && is_lower;
}

static long sum_in_each_mode(long double x)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TONEAREST};
    long sum = 0;
    for (int i = 0; i < 3; i++) {
        sum = sum * 10 + lrint(x);
        fesetround(modes[i]);
    }
    return sum;
}

static int conversions(__m128 x)
{
    _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
    int high = _mm_cvtss_si32(x);
    _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
    return high * 10 + _mm_cvtss_si32(x);
}

__attribute__((target("sse4.1"))) static double roundings(double x)
{
    fesetround(FE_UPWARD);
    double sum = rint(x) + _mm_round_pd(_mm_set1_pd(x), _MM_FROUND_CUR_DIRECTION)[0];
    fesetround(FE_TONEAREST);
    return sum;
}

static int is_inexact(int number)
{
    feclearexcept(FE_ALL_EXCEPT);
    float unused = (float)number;
    return fetestexcept(FE_INEXACT) != 0;
}

static int rounds_quietly_to_even(double x)
{
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    int is_right = __builtin_roundeven(x) == 2 && nearbyint(x) == 3 && !fetestexcept(FE_INEXACT);
    fesetround(FE_TONEAREST);
    return is_right;
}

#pragma STDC FENV_ACCESS ON
static int changes_while_finding_callee(int index)
{
    static int (*const getters[])(void) = {fegetround, fegetround};
    getters[index++]();
    getters[index ?: 1]();
    return index;
}

static double gap_by_pointer(int (*set)(int), double a, double b)
{
    set(FE_UPWARD);
    double high = a / b;
    set(FE_TONEAREST);
    return high - a / b;
}

#pragma GCC optimize("O2", "wrapv")
static int grows(int x) { return x + 1 > x; }
static int stays_negative(int x) { return __builtin_abs(x) < 0; }

int main(void)
{
    CHECK(gap(one, 3) > 0 && gap(1, 3) > 0);
    CHECK(has_gaps_in_memory(one));
    CHECK(sum_in_each_mode(one * 2.5) == 232);
    CHECK(conversions(_mm_set_ss(one * 2.5)) == 32);
    CHECK(roundings(one * 2.5) == 6);
    CHECK(is_inexact(one * 16777217) && !is_inexact(one * 16777216));
    CHECK(gap_by_pointer(fesetround, one, 3) > 0);
    CHECK(!grows(one * 2147483647));
    CHECK(stays_negative(one * -2147483648.0));
    CHECK(rounds_quietly_to_even(one * 2.5) && changes_while_finding_callee(0) == 1);
    return finish();
}
