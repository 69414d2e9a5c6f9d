/* The main program of compare_probes.sh, which generates the two files that are included here. */
#include "../../../benchmark/data/probes/probe.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LANES = 64, ROUNDS = 12, BUFFER_SIZE = 1024, RANDOM_SIZE = 256 };
typedef enum { KIND_INTEGER, KIND_BOOL, KIND_REAL } Kind;

#define KIND(T) _Generic((T)0, f16: KIND_REAL, f32: KIND_REAL, f64: KIND_REAL, _Bool: KIND_BOOL, default: KIND_INTEGER)
#define LANE __builtin_amdgcn_workitem_id_x()
#define OUT_OF_LINE __attribute__((noinline))

/* The numbers that the probes mention. */
static const u64 constants[] = {
#include "constants.inc"
};

static struct {
    u64 random, previous;
    _Bool is_undefined, has_failed;
} lanes[LANES];

void note_undefined(void) { lanes[LANE].is_undefined = 1; }

#define HANDLE(check) \
    void __ubsan_handle_##check##_minimal(void) { note_undefined(); }
HANDLE(add_overflow)
HANDLE(sub_overflow)
HANDLE(mul_overflow)
HANDLE(negate_overflow)
HANDLE(divrem_overflow)
HANDLE(shift_out_of_bounds)
HANDLE(float_cast_overflow)
HANDLE(invalid_builtin)

static u64 random_bits(void)
{
    u64 bits = lanes[LANE].random = lanes[LANE].random * 6364136223846793005u + 2 * LANE + 1442695040888963407u;
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15u;
    return bits ^ bits >> 29;
}

static u64 random_integer(unsigned width)
{
    u64 bits = random_bits();
    u32 choice = random_bits();
    u64 constant = constants[(choice >> 20) % (sizeof constants / sizeof *constants)], near = (choice >> 14 & 3) % 3 - 1ll;
    unsigned shift = choice >> 8 & (width - 1);
    u64 candidates[] = {bits, bits >> (64 - width + shift), bits << shift, shift,
                        (1ull << shift) + near, constant + near, near - constant, lanes[LANE].previous + near};
    return lanes[LANE].previous = candidates[choice % 8];
}

/* No signalling NaNs: clang does not preserve them, even unoptimised. */
static f64 random_real(void)
{
    static const f64 edges[] = {0, 0.5, 1, 65504, 0x1p-24, 0x1p-140, INFINITY, NAN};
    u32 choice = random_bits();
    f64 candidates[] = {edges[choice >> 8 & 7], (u16)random_integer(8) / 2.0, ldexp(random_bits() >> 11, (choice >> 8 & 31) - 69),
                        (choice >> 8) * 0x1p-23};
    return choice >> 7 & 1 ? -candidates[choice % 4] : candidates[choice % 4];
}

/* Fills both copies of an input alike. To save time, a long one repeats. */
OUT_OF_LINE static void fill(void *copies, size_t size, size_t element_size, Kind kind)
{
    size_t filled = size < RANDOM_SIZE ? size : RANDOM_SIZE;
    for (size_t at = 0; at < filled; at += element_size) {
        union {
            u64 bits;
            f16 half;
            f32 single;
            f64 wide;
        } value;
        if (kind != KIND_REAL)
            value.bits = kind == KIND_BOOL ? random_bits() & 1 : random_integer(8 * element_size);
        else if (element_size == 2)
            value.half = (f32)random_real();
        else if (element_size == 4)
            value.single = random_real();
        else
            value.wide = random_real();
        memcpy((char *)copies + at, &value, element_size);
    }
    for (; filled < 2 * size; filled *= 2)
        memcpy((char *)copies + filled, copies, filled);
}

static _Bool is_nan(const void *element, size_t size)
{
    return size == 2 ? isnan((f32) * (const f16 *)element) : size == 4 ? isnan(*(const f32 *)element) : isnan(*(const f64 *)element);
}

/* Bit for bit, except that any NaN matches any other. */
OUT_OF_LINE static _Bool agree(const void *copies, size_t size, size_t element_size, Kind kind)
{
    const char *first = copies, *second = first + size;
    if (memcmp(first, second, size) == 0)
        return 1;
    for (size_t at = 0; at < size; at += element_size)
        if (memcmp(first + at, second + at, element_size) != 0 &&
            !(kind == KIND_REAL && is_nan(first + at, element_size) && is_nan(second + at, element_size)))
            return 0;
    return 1;
}

static _Bool is_any(_Bool condition) { return __builtin_amdgcn_ballot_w64(condition) != 0; }

OUT_OF_LINE static void report(const char *name, _Bool was_tested, _Bool differed)
{
    u64 differing = __builtin_amdgcn_ballot_w64(differed);
    _Bool is_tested = is_any(was_tested);
    lanes[LANE].has_failed |= differed || !is_tested;
    if (LANE == 0 && (differing || !is_tested))
        printf(is_tested ? "%s differs in the lanes %#llx\n" : "%s is undefined on every input\n", name, differing);
}

#define FILL(copies, Element) fill(copies, sizeof copies[0], sizeof(Element), KIND(Element))
#define AGREE(copies, Element) agree(copies, sizeof copies[0], sizeof(Element), KIND(Element))
#define VALUE(T, Element, name) \
    T name[2]; \
    FILL(name, Element);
#define BUFFER(T, Element, name) \
    _Alignas(64) T name[2][BUFFER_SIZE / sizeof(T)]; \
    FILL(name, Element);

/* The reference runs a first time only to find the undefined inputs, on inputs of its own, so that afterwards both
 * builds run with the same lanes active. */
#define RUN(name, Result, parameters, inputs, first, both) \
    { \
        Result name parameters, reference_##name parameters; \
        _Bool was_tested = 0, differed = 0; \
        for (int round = 0; round < ROUNDS; round++) { \
            __auto_type saved = lanes[LANE]; \
            { \
                inputs reference_##name first; \
            } \
            _Bool is_defined = !lanes[LANE].is_undefined; \
            lanes[LANE].is_undefined = 0; \
            if (is_defined) { \
                lanes[LANE] = saved; \
                inputs both; \
                was_tested = 1; \
            } \
        } \
        report(#name, was_tested, differed); \
    }

#define COMPARE(name, Result, Element, parameters, inputs, first, second, effects_agree) \
    RUN(name, Result, parameters, inputs, first, Result results[2]; results[0] = reference_##name first; \
        results[1] = name second; differed |= !AGREE(results, Element) || !(effects_agree))
#define COMPARE_EFFECTS(name, Result, Element, parameters, inputs, first, second, effects_agree) \
    RUN(name, Result, parameters, inputs, first, reference_##name first; name second; differed |= !(effects_agree))

int main(void)
{
#include "probes.inc"
    return lanes[LANE].has_failed;
}
