/* Complex products and quotients of every pair of special and ordinary numbers, against libgcc's. A lane takes one left
 * operand. The parts are few bits wide, so that every way of computing a quotient rounds it alike. The sign of a zero in
 * a quotient is left open. */
#include "../../../simulator/data/lanes/lanes.h"

static const double parts[8] = {0, -0.0, 1, -2, 0.25, __builtin_inf(), -__builtin_inf(), __builtin_nan("")};

static uint64_t mix_part(uint64_t hash, double part)
{
    float rounded = part != part ? 12345 : part;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return mix(hash, bits);
}

#define EXERCISE(name, T) \
    __attribute__((noinline)) uint64_t name(unsigned lane, T scale) \
    { \
        uint64_t hash = 0; \
        _Complex T left = __builtin_complex((T)parts[lane / 8] * scale, (T)parts[lane % 8] * scale); \
        for (unsigned i = 0; i < 64; i++) { \
            _Complex T right = __builtin_complex((T)parts[i / 8] * scale, (T)parts[i % 8] * scale); \
            _Complex T product = left * right, quotient = left / right; \
            hash = mix_part(mix_part(hash, __real__ product), __imag__ product); \
            hash = mix_part(mix_part(hash, __real__ quotient + 0), __imag__ quotient + 0); \
        } \
        return hash; \
    }

EXERCISE(with_floats, float)
EXERCISE(with_doubles, double)

static void lane_main(unsigned lane)
{
    printf("%u %lx %lx %lx %lx %lx\n", lane, with_floats(lane, 1), with_floats(lane, 0x1p100), with_doubles(lane, 1),
           with_doubles(lane, 0x1p1020), with_doubles(lane, 0x1p-1060));
}
