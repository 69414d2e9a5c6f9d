/* The search of the intern table, inline for the lexer, which makes one for each word. */
#pragma once

#include "support/bytes.h"
#include "support/names.h"
#include "support/table.h"

Name add_name(Names *names, const char *text, size_t length, uint32_t hash, Name *bucket);

/* `tail` holds what follows the whole byte groups of the text, padded with zeros. */
static inline Name intern_with_tail(Names *names, const char *text, size_t length, ByteGroup tail)
{
    const size_t whole = length & -(size_t)BYTE_GROUP_SIZE;
    uint64_t mixed = hash_step(hash_step(0, ((WordPair)tail)[1]), ((WordPair)tail)[0]);
    for (size_t i = 0; i < whole; i += BYTE_GROUP_SIZE)
        mixed = hash_step(hash_step(mixed, ((WordPair)load_group(text + i))[1]), ((WordPair)load_group(text + i))[0]);
    const uint32_t hash = (uint32_t)(hash_step(0, mixed >> 32 ^ mixed) >> 32);
    for (uint32_t index = hash;; index++) {
        Name *bucket = &names->buckets[index & (names->bucket_count - 1)];
        if (!*bucket)
            return add_name(names, text, length, hash, bucket);
        const NameEntry *entry = &names->entries.items[*bucket];
        if (entry->hash != hash || entry->length != length)
            continue;
        WordPair difference = (WordPair)(tail ^ load_group(entry->text + whole));
        for (size_t i = 0; i < whole; i += BYTE_GROUP_SIZE)
            difference |= (WordPair)(load_group(text + i) ^ load_group(entry->text + i));
        if (!(difference[0] | difference[1]))
            return *bucket;
    }
}

/* Faster than `intern`, for a text that is followed by a byte group that may be read. */
static inline Name intern_padded(Names *names, const char *text, size_t length)
{
    size_t tail_length = length % BYTE_GROUP_SIZE;
    return intern_with_tail(names, text, length, group_prefix(load_group(text + length - tail_length), tail_length));
}
