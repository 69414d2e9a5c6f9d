/* Text sixteen bytes at a time. A loop over single bytes ends at a branch that the processor cannot predict. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { BYTE_GROUP_SIZE = 16 };

typedef uint8_t ByteGroup __attribute__((vector_size(BYTE_GROUP_SIZE)));
typedef uint64_t WordPair __attribute__((vector_size(BYTE_GROUP_SIZE)));
/* What comparing groups gives: all ones in each byte for which the comparison holds. */
typedef int8_t ByteMarks __attribute__((vector_size(BYTE_GROUP_SIZE)));

static inline ByteGroup load_group(const void *bytes)
{
    ByteGroup group;
    memcpy(&group, bytes, sizeof group);
    return group;
}

/* The first `count` bytes, followed by zeros. */
static inline ByteGroup group_prefix(ByteGroup group, size_t count)
{
    static const uint64_t ones_then_zeros[4] = {UINT64_MAX, UINT64_MAX};
    return group & load_group((const char *)ones_then_zeros + BYTE_GROUP_SIZE - count);
}

static inline ByteMarks mark_range(ByteGroup group, uint8_t first, uint8_t last)
{
    return (ByteMarks)(group - first <= (uint8_t)(last - first));
}

/* The index of the first marked byte, or BYTE_GROUP_SIZE if there is none. */
static inline unsigned first_mark(ByteMarks marks)
{
    const uint64_t bit_of_each_byte = 0x8040201008040201, sums_bytes = 0x0101010101010101;
    WordPair bits = (WordPair)marks & bit_of_each_byte;
    return (unsigned)__builtin_ctzll(bits[0] * sums_bytes >> 56 | (bits[1] * sums_bytes >> 56) << 8 | 1U << 16);
}
