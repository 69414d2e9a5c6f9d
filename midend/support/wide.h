/* Integers of up to 128 bits. A value of a narrower width is kept zero-extended. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 Wide;
__extension__ typedef __int128 SignedWide;

static inline uint64_t low_mask(unsigned bits) { return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1; }
static inline Wide wide_mask(unsigned bits) { return bits >= 128 ? ~(Wide)0 : ((Wide)1 << bits) - 1; }

static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    return bits >= 64 ? (int64_t)value : (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline SignedWide wide_sign_extend(Wide value, unsigned bits)
{
    return (SignedWide)(value << (128 - bits)) >> (128 - bits);
}

/* Modulo 2^64. Each round of Newton's method doubles the number of right bits, from three. */
static inline uint64_t odd_inverse(uint64_t odd)
{
    uint64_t inverse = odd;
    for (unsigned bits = 3; bits < 64; bits *= 2)
        inverse *= 2 - odd * inverse;
    return inverse;
}

static inline bool is_power_of_two(uint64_t value) { return value && !(value & (value - 1)); }

/* The index of the highest set bit. `value` is not zero. */
static inline unsigned floor_log2(uint64_t value) { return 63 - (unsigned)__builtin_clzll(value); }
