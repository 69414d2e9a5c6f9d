/* Open addressing with linear probing, at most half full. */
#include "support/table.h"

static TableEntry *probe(const Table *table, uint64_t key)
{
    uint32_t mask = table->capacity - 1;
    uint32_t index = (uint32_t)(hash_step(0, key ^ key >> 29) >> 32) & mask;
    while (table->entries[index].is_taken && table->entries[index].key != key)
        index = (index + 1) & mask;
    return &table->entries[index];
}

uint32_t table_get(const Table *table, uint64_t key) { return table->count ? probe(table, key)->value : 0; }

static void grow(Arena *arena, Table *table)
{
    Table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : 16;
    table->entries = arena_array(arena, TableEntry, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].is_taken)
            *probe(table, old.entries[i].key) = old.entries[i];
}

uint32_t *table_slot(Arena *arena, Table *table, uint64_t key)
{
    if (table->count * 2 >= table->capacity)
        grow(arena, table);
    TableEntry *entry = probe(table, key);
    if (!entry->is_taken) {
        *entry = (TableEntry){.key = key, .is_taken = true};
        table->count++;
    }
    return &entry->value;
}
