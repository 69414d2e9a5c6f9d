/* Complex numbers: arithmetic, conversions, constants, and calls into the C library, which check the ABI. */
#include "check.h"

#include <stdarg.h>
#include <tgmath.h>

static double complex folded = (1 + 2 * I) * (3 - I) / (1 + I) - 0.5;
static const float complex table[] = {1, I, CMPLXF(2, -3), {4}};
static struct {
    char tag;
    long double complex wide;
    int after;
} elided = {'a', 2.5L + 1.0iL, 7};

static int calls;
static double complex *counted(double complex *number)
{
    calls++;
    return number;
}

__attribute__((noinline)) static long double complex sum(int count, ...)
{
    va_list numbers;
    va_start(numbers, count);
    long double complex total = 0;
    while (count--) {
        total += va_arg(numbers, float complex);
        total += va_arg(numbers, double complex);
        total += va_arg(numbers, long double complex);
    }
    va_end(numbers);
    return total;
}

static void check_arithmetic(void)
{
    volatile double three = 3;
    double complex a = three + 4 * I, b = CMPLX(1, -2);
    CHECK(a + b == 4 + 2 * I && a - b == 2 + 6 * I && a * b == 11 - 2 * I && a / b == -1 + 2 * I);
    CHECK(2 * a == 6 + 8 * I && a / 2 == 1.5 + 2 * I && 1 - a == -2 - 4 * I && 5 / b == 1 + 2 * I);
    CHECK(-a == -3 - 4 * I && ~a == 3 - 4 * I && conj(a) == ~a && +a == a && a != b && a != 3);
    CHECK(I * a && !(a - a) && (_Bool)I && (three > 2 ? b : 1) == b && (int)a == 3);
    *counted(&a) *= b;
    __imag__ a += 1;
    CHECK(calls == 1 && __real__ a == 11 && cimag(a) == -1);
    double real = 2;
    real *= b;
    CHECK(real == 2 && __imag__ real == 0);
    _Complex int whole = 7 + 1i;
    CHECK(whole / (1 - 1i) == 3 + 4i && sizeof whole == 8);
}

static void check_special_values(void)
{
    volatile double infinity = INFINITY, huge = 1e300;
    CHECK(isinf(creal(CMPLX(infinity, NAN) * CMPLX(1, 1))));
    CHECK(cimag(CMPLX(infinity, 1) * 2) == 2 && signbit(cimag(1 + CMPLX(0, -0.0))));
    CHECK(CMPLX(huge, huge) / CMPLX(huge, huge) == 1);
}

int main(void)
{
    check_arithmetic();
    check_special_values();
    CHECK(folded == 4.5 && table[1] == I && table[2] == 2 - 3 * I && table[3] == 4);
    CHECK(elided.wide == 2.5 + I && elided.after == 7 && _Alignof(float complex) == 4);
    CHECK(HAS_TYPE(I * 2, float complex) && HAS_TYPE(I + 1.0L, long double complex) && HAS_TYPE(1.0j, double complex));
    CHECK(sum(1, 1 + I, 10 + 20.0 * I, 100 + 300.0L * I) == 111 + 321 * I);

    volatile float four = 4;
    CHECK(sqrt(-four + 0 * I) == 2 * I && sqrt(-four + 0.0 * I) == 2 * I && sqrt(-four + 0.0L * I) == 2 * I);
    CHECK(fabs(3 + four * I) == 5 && fabs(-four) == 4 && pow(2, 10) == 1024);
    CHECK(HAS_TYPE(sqrt(four), float) && HAS_TYPE(sqrt(4), double) && HAS_TYPE(pow(four, 2), double));
    CHECK(HAS_TYPE(pow(four, I), float complex) && HAS_TYPE(creal(1.0L), long double));

    _Complex double counters[2] = {1.0i}, *counter = counters;
    CHECK((*counter++)++ == 1.0i && counter == counters + 1 && --*counter == -1 && counters[0] == 1 + 1.0i);
    return finish();
}
