/* A hash table from 64-bit keys to 32-bit values, for ids and pairs of ids. A zeroed table is empty.
 * Prefer a flat array indexed by id wherever the keys are dense. */
#pragma once

#include "support/arena.h"

typedef struct {
    uint64_t key;
    uint32_t value;
    bool is_taken;
} TableEntry;

typedef struct {
    TableEntry *entries;
    uint32_t count, capacity;
} Table;

static inline uint64_t pair_key(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }

/* Folds `value` into a running hash. The high bits of the result are the well-mixed ones. */
static inline uint64_t hash_step(uint64_t hash, uint64_t value)
{
    return ((hash << 23 | hash >> 41) ^ value) * 0x9e3779b97f4a7c15U;
}

/* The value stored under `key`, or 0. */
uint32_t table_get(const Table *table, uint64_t key);
/* Where the value of `key` is kept, until the next insertion. A new key starts with the value 0. */
uint32_t *table_slot(Arena *arena, Table *table, uint64_t key);
