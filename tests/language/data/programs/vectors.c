/* GNU vectors and _Float16. */
#include "check.h"

typedef int Ints __attribute__((vector_size(16)));
typedef unsigned char Bytes __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(8)));
typedef double Doubles __attribute__((vector_size(32)));
typedef Ints LooseInts __attribute__((aligned(1), may_alias));

#define HOLDS(vector, a, b, c, d) ({ typeof(vector) v = (vector); v[0] == (a) && v[1] == (b) && v[2] == (c) && v[3] == (d); })

static Ints start = {1, -2, 3};
static const Floats halves = (Floats){0.5f, 1.5f, 2.5f, -3.5f};
static struct { char tag; Ints lanes; } holder = {1, 5, 6, 7, 8};

int main(void)
{
    volatile int two = 2;
    Ints a = start, b = {two, two, two, two};
    CHECK(HOLDS(a + b, 3, 0, 5, 2) && HOLDS(10 - a * 2, 8, 14, 4, 10) && HOLDS(a / b, 0, -1, 1, 0));
    CHECK(HOLDS(a << 1, 2, -4, 6, 0) && HOLDS(a >> b, 0, -1, 0, 0) && HOLDS(~-a, 0, -3, 2, -1));
    CHECK(HOLDS(a < b, -1, -1, 0, -1) && HOLDS(halves > 1, 0, -1, -1, 0) && HAS_TYPE(halves == halves, Ints));
    a[two] = 9;
    a[0]++;
    a += holder.lanes;
    CHECK(HOLDS(a, 7, 4, 16, 8) && (a + 1)[two] == 17 && ((Bytes)a)[8] == 16);
    CHECK(HOLDS(__builtin_convertvector(halves, Ints), 0, 1, 2, -3));
    CHECK(HOLDS(__builtin_convertvector(start, Doubles) / 2, 0.5, -1, 1.5, 0));
    CHECK((long)__builtin_convertvector(b, Shorts) == 0x0002000200020002);
    CHECK(HOLDS(__builtin_shufflevector(a, start, 3, 5, 0, 0), 8, -2, 7, 7));
    CHECK(HOLDS(__builtin_elementwise_max(start, b), 2, 2, 3, 2) && HOLDS(__builtin_elementwise_abs(halves), 0.5, 1.5, 2.5, 3.5));
    CHECK(__builtin_reduce_add(a) == 35 && __builtin_reduce_min(halves) == -3.5 && __builtin_reduce_max((Bytes)start) == 255);
    CHECK(HOLDS(__builtin_shuffle(a, (Ints){1, 1, 6, 3}), 4, 4, 16, 8) && HOLDS(__builtin_shuffle(a, start, b + start * 2), 1, 3, 7, 16));
    char bytes[20] = {0};
    *(LooseInts *)(bytes + two - 1) = a;
    CHECK(bytes[1] == 7 && bytes[13] == 8);

    /* One rounding for the whole expression, but one more at each cast and assignment. */
    volatile _Float16 big = 2048, one = 1;
    CHECK(big + one + one == 2050 && (_Float16)(big + one) + one == 2048 && HAS_TYPE(big * 2, _Float16));
    CHECK(sizeof(1.0f16) == 2 && (double)0.1f16 == 0x1.998p-4 && (int)-big == -2048);
    return finish();
}
