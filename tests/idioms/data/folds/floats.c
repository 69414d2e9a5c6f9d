/* Exact floating point. */
#include "types.h"

double negation_added(double a, double b) { return -a + b; } // => fsub
float quarter_in_double(float a) { return a / 4.0; } // => fmul
float floor_in_double(float a) { return __builtin_floor(a); } // => floor
float tenth_stays_double(float a) { return a * 0.1; } // => fpext fmul fptrunc
_Bool above_a_tenth(float a) { return a > 0.1; } // => ole
_Bool never_a_fraction(i32 a) { return a == 3.5; } // =>
_Bool shorts_as_floats(i16 a, i16 b) { return (float)a < (float)b; } // => slt
_Bool ints_as_floats_stay(i32 a, i32 b) { return (float)a < (float)b; } // => sitofp sitofp olt
_Bool either_order(double a, double b) { return a < b || a > b; } // => one
_Bool both_numbers(double a, double b) { return a == a && b == b; } // => ord
_Bool near_zero(float a) { return a > -2 && a < 2; } // => fabs olt
i64 there_and_back(u32 a) { return (double)a; } // => zext
double zero_added_stays(double a) { return a + 0; } // => fadd
