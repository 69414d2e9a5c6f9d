/* Lanes that part ways: loops, switches, recursion, function pointers, variadic calls and structures in memory. */
#include "lanes.h"

#include <stdarg.h>

typedef struct {
    char tag;
    double weight;
    short counts[9];
    unsigned low : 5, high : 11;
} Record;

__attribute__((noinline)) static int ackermann(int m, int n)
{
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

__attribute__((noinline)) static Record update(Record record, int index)
{
    record.counts[index % 9] += record.tag;
    record.weight *= 1.5;
    record.high = record.low++ * 37;
    return record;
}

__attribute__((noinline)) static double add_pairs(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    double sum = 0;
    while (count--) {
        int factor = va_arg(arguments, int);
        sum += factor * va_arg(arguments, double);
    }
    va_end(arguments);
    return sum;
}

static int twice(int value) { return 2 * value; }
static int square(int value) { return value * value; }
static int negate(int value) { return -value; }
int (*const operations[])(int) = {twice, square, negate};

static const char *name_of(unsigned value)
{
    switch (value) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    case 4: return "four";
    default: return "many";
    }
}

static void lane_main(unsigned lane)
{
    int sorted[12], length = lane % 12 + 1;
    for (int i = 0; i < length; i++) {
        int value = (int16_t)sample(lane * 12 + i), place = i;
        for (; place > 0 && sorted[place - 1] > value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    for (int i = 0; i < length; i++) {
        if (sorted[i] % 7 == 3)
            break;
        if (sorted[i] & 1)
            continue;
        printf("%d ", operations[(lane + i) % 3](sorted[i]));
    }
    Record record = {lane, lane / 4.0, {1, 2, 3}, lane};
    for (unsigned i = 0; i < lane % 5; i++)
        record = update(record, lane + i);
    printf("| %s %d %g %d %d %g\n", name_of(lane % 7), ackermann(lane % 3, lane % 4), record.weight,
           record.counts[lane % 9], record.high, add_pairs(lane % 4, 1, 0.5, (int)lane, 0.25, -3, lane * 1.0));
}
