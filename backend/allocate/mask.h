/* Sets of the registers of one bank, by index. */
#pragma once

#include "machine/machine.h"

typedef struct {
    uint64_t words[BANK_WORDS];
} Mask;

/* An index in the bank, or this. */
enum { NOWHERE = -1 };

static inline Mask mask_of_bank(const RegisterSet *set, unsigned bank)
{
    Mask mask;
    memcpy(mask.words, &set->words[bank * BANK_WORDS], sizeof mask);
    return mask;
}

static inline bool mask_has(const Mask *mask, unsigned index) { return mask->words[index / 64] >> index % 64 & 1; }

/* Counts are never zero, and mostly one. */
static inline void mask_add(Mask *mask, unsigned index, unsigned count)
{
    do
        mask->words[index / 64] |= (uint64_t)1 << index % 64;
    while (index++, --count);
}

static inline void mask_remove(Mask *mask, unsigned index, unsigned count)
{
    do
        mask->words[index / 64] &= ~((uint64_t)1 << index % 64);
    while (index++, --count);
}

static inline bool mask_has_any(const Mask *mask, unsigned index, unsigned count)
{
    while (!mask_has(mask, index++))
        if (!--count)
            return false;
    return true;
}

#define FOR_EACH_REGISTER(mask, reg) \
    for (unsigned reg##_word = 0; reg##_word < BANK_WORDS; reg##_word++) \
        for (uint64_t reg##_left = (mask).words[reg##_word], reg; \
             reg##_left && (reg = 64 * reg##_word + __builtin_ctzll(reg##_left), true); reg##_left &= reg##_left - 1)

static inline Mask mask_or(Mask left, Mask right)
{
    for (unsigned i = 0; i < BANK_WORDS; i++)
        left.words[i] |= right.words[i];
    return left;
}

static inline Mask mask_and(Mask left, Mask right)
{
    for (unsigned i = 0; i < BANK_WORDS; i++)
        left.words[i] &= right.words[i];
    return left;
}

static inline Mask mask_without(Mask left, Mask right)
{
    for (unsigned i = 0; i < BANK_WORDS; i++)
        left.words[i] &= ~right.words[i];
    return left;
}

static inline bool mask_is_empty(Mask mask) { return !(mask.words[0] | mask.words[1] | mask.words[2] | mask.words[3]); }

static inline unsigned mask_count(Mask mask)
{
    unsigned count = 0;
    for (unsigned i = 0; i < BANK_WORDS; i++)
        count += mask.words[i] ? (unsigned)__builtin_popcountll(mask.words[i]) : 0;
    return count;
}

/* Without the indices below `first`. */
static inline Mask mask_from(Mask mask, unsigned first)
{
    for (unsigned i = 0; i < BANK_WORDS && 64 * i < first; i++)
        mask.words[i] &= first - 64 * i >= 64 ? 0 : UINT64_MAX << (first - 64 * i);
    return mask;
}

/* Index N of the result is index N + `distance` of the mask. The distance is below 64. */
static inline Mask mask_shifted(Mask mask, unsigned distance)
{
    for (unsigned i = 0; distance && i < BANK_WORDS; i++)
        mask.words[i] = mask.words[i] >> distance | (i + 1 < BANK_WORDS ? mask.words[i + 1] << (64 - distance) : 0);
    return mask;
}

/* Where a value of the class can start, so that all its registers are in the mask. */
static inline Mask mask_starts(Mask mask, RegisterClass register_class)
{
    for (unsigned i = 1; i < register_class.width; i++)
        mask = mask_and(mask, mask_shifted(mask, 1));
    for (unsigned i = 0; register_class.alignment > 1 && i < BANK_WORDS; i++)
        mask.words[i] &= UINT64_MAX / (((uint64_t)1 << register_class.alignment) - 1);
    return mask;
}

/* Removes the lowest index and returns it, or NOWHERE. */
static inline int mask_take(Mask *mask)
{
    for (unsigned i = 0; i < BANK_WORDS; i++) {
        uint64_t word = mask->words[i];
        if (word) {
            mask->words[i] = word & (word - 1);
            return (int)(64 * i) + __builtin_ctzll(word);
        }
    }
    return NOWHERE;
}
