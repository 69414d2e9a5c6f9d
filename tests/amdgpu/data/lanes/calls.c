/* Calls and stack frames where the lanes disagree: on the function, the depth, and the size of an array. */
#include "../../../simulator/data/lanes/lanes.h"

#include <stdarg.h>

#define APART __attribute__((noinline))

typedef struct { char tag; double value; short counts[3]; } Record;
typedef struct { long words[12]; } Large;
typedef float Floats __attribute__((vector_size(16)));

APART static uint64_t doubled(uint64_t x) { return 2 * x; }
APART static uint64_t squared(uint64_t x) { return x * x; }
APART static uint64_t depth(uint64_t x) { return x % 7 == 0 ? x : mix(depth(x - 1), x); }

#define TWELVE(X, stem) X(stem##0) X(stem##1) X(stem##2) X(stem##3) X(stem##4) X(stem##5) X(stem##6) X(stem##7) X(stem##8) \
    X(stem##9) X(stem##a) X(stem##b)
#define PARAMETER(name) , uint64_t name
#define MIXED(name) hash = mix(hash, name);

/* Pairs at odd registers, one that is half on the stack, and more after it. */
APART uint64_t many(uint64_t hash, char odd TWELVE(PARAMETER, a), int even TWELVE(PARAMETER, b))
{
    TWELVE(MIXED, a) TWELVE(MIXED, b)
    return hash + odd + even;
}

APART uint64_t variadic(int count, ...)
{
    va_list list;
    va_start(list, count);
    uint64_t hash = 0;
    for (int i = 0; i < count; i++) {
        Record record = va_arg(list, Record);
        hash = mix(hash, record.tag + record.counts[2] + (int64_t)record.value);
        hash = mix(hash, va_arg(list, int));
        hash = mix(hash, (int64_t)va_arg(list, Floats)[3]);
    }
    va_end(list);
    return hash;
}

APART Large rotated(Large large, unsigned by)
{
    Large result;
    for (unsigned i = 0; i < 12; i++)
        result.words[(i + by) % 12] = large.words[i];
    return result;
}

APART static uint64_t hash_bytes(const unsigned char *bytes, size_t count)
{
    uint64_t hash = 0;
    while (count--)
        hash = mix(hash, *bytes++);
    return hash;
}

/* Some lanes leave an array's scope, and call, while others still use theirs. */
APART uint64_t arrays(unsigned lane)
{
    uint64_t hash = 0;
    for (unsigned round = 0; round < 4; round++) {
        unsigned char bytes[1 + (lane * 13 + round * 7) % 90];
        memset(bytes, lane + round, sizeof bytes);
        if ((lane + round) % 3 == 0)
            continue;
        bytes[0] = depth(lane);
        memmove(bytes + lane % 2, bytes + !(lane % 2), sizeof bytes - 1);
        hash = mix(hash, hash_bytes(bytes, sizeof bytes));
    }
    return hash;
}

/* Offsets beyond an instruction's field, and more alignment than the stack has. */
APART uint64_t large_frame(unsigned lane)
{
    unsigned char first[5000], second[5000];
    _Alignas(128) volatile int aligned = lane;
    memset(first, lane, sizeof first);
    first[lane * 70] = 1;
    memcpy(second, first, sizeof second);
    second[4999] = second[4500] + 1;
    return hash_bytes(second + 4000, 1000) + second[lane * 70] + (uintptr_t)&aligned % 128 + aligned;
}

static void lane_main(unsigned lane)
{
    static uint64_t (*const functions[])(uint64_t) = {doubled, squared, depth};
    uint64_t hash = functions[lane % 3](lane + 5), h = hash;
    printf("%u %lx", lane, hash);
    printf(" %lx", many(h, lane, h + 1, h + 2, h + 3, h + 4, h + 5, h + 6, h + 7, h + 8, h + 9, h + 10, h + 11, h + 12, -lane, h * 2,
                        h * 3, h * 4, h * 5, h * 6, h * 7, h * 8, h * 9, h * 10, h * 11, h * 12, h * 13));
    Record record = {lane, lane * 1.5, {1, 2, -lane}};
    Floats floats = {1, 2, 3, lane};
    printf(" %lx", variadic(lane % 3, record, 7, floats, record, -lane, floats + floats));
    Large large = {{1, 2, 3, lane, 5}};
    printf(" %ld", rotated(large, lane).words[lane % 5]);
    printf(" %lx %lx\n", arrays(lane), large_frame(lane));
}
