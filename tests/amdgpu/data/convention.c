// mcc's code calls clang's and clang's calls mcc's, with each kind of argument and result, in 64 lanes.
// REQUIRES: clang-22
// RUN: sh $MCC_SOURCE/tests/simulator/clang.sh -O1 -mcpu=gfx950 -S %s -o %t/clang_caller.s
// RUN: sh $MCC_SOURCE/tests/simulator/clang.sh -O1 -mcpu=gfx950 -DCALLEE -S %s -o %t/clang_callee.s
// RUN: sh %S/../compile.sh -O2 -S %s -o %t/caller.s && mcc-sim --lanes 64 %t/caller.s %t/clang_callee.s
// RUN: sh %S/../compile.sh -O2 -DCALLEE -S %s -o %t/callee.s && mcc-sim --lanes 64 %t/clang_caller.s %t/callee.s
#include <assert.h>
#include <stdarg.h>

#define VECTOR(T, count) T __attribute__((vector_size(sizeof(T) * count)))

typedef struct { char a, b, c; } Bytes;
typedef struct { float a, b; } Pair;
typedef struct { double a[1]; } Single;
typedef struct { char a; short b; double c; long d; } Mixed;
typedef struct { int a[16]; } Full;
typedef struct { int a[17]; } Large;
typedef struct { char name[20]; int number; } Named;
typedef union { int a[3]; double b; } Either;
typedef struct { int tag; union { char a[6]; short b; } value; float c; } Tagged;
typedef struct { double a; int b : 3, c : 9; short d; unsigned e : 17; } Flags;
typedef struct { long a; unsigned b : 24; char c; } Crowded;
typedef struct __attribute__((packed)) { char a; long b; short c; } Packed;
typedef struct { VECTOR(_Float16, 2) a; VECTOR(float, 4) b; } Vectors;
typedef VECTOR(char, 8) Narrow;
typedef VECTOR(short, 8) Halves;

/* Each type, with two of its members. */
#define TYPES(X) \
    X(Bytes, .a, .c) \
    X(Pair, .a, .b) \
    X(Single, .a[0], .a[0]) \
    X(Mixed, .a, .d) \
    X(Full, .a[0], .a[15]) \
    X(Large, .a[0], .a[16]) \
    X(Named, .name[19], .number) \
    X(Either, .a[0], .a[2]) \
    X(Tagged, .value.a[5], .c) \
    X(Flags, .c, .e) \
    X(Crowded, .b, .c) \
    X(Packed, .b, .c) \
    X(Vectors, .a[1], .b[3]) \
    X(Narrow, [0], [7]) \
    X(Halves, [0], [7])

#ifdef CALLEE
#define DEFINE(T, first, last) \
    T pass_##T(signed char sign, T x, T y, T z, short after, ...) \
    { \
        va_list list; \
        va_start(list, after); \
        T extra = va_arg(list, T); \
        x last = x first + y last + z last + extra last + sign + after + va_arg(list, int); \
        return x; \
    }
TYPES(DEFINE)
#else
#define CHECK(T, first, last) \
    { \
        T pass_##T(signed char, T, T, T, short, ...), x = {0}, y = {0}, z = {0}, extra = {0}; \
        x first = 1, y last = 2, z last = lane, extra last = 4; \
        assert(pass_##T(-1, x, y, z, 8, extra, 16) last == 30 + lane); \
    }

int main(void)
{
    int lane = __builtin_amdgcn_workitem_id_x();
    TYPES(CHECK)
    return 0;
}
#endif
