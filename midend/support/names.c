/* The intern table: open addressing over name ids, at most half full. */
#include "support/names.h"

#include "support/table.h"

#include <stdlib.h>

enum { FIRST_BUCKET_COUNT = 4096 };

static void rehash(Names *names, uint32_t bucket_count)
{
    free(names->buckets);
    names->buckets = memset(reallocate(NULL, bucket_count * sizeof(Name)), 0, bucket_count * sizeof(Name));
    names->bucket_count = bucket_count;
    for (Name name = 1; name < names->entries.count; name++) {
        uint32_t index = names->entries.items[name].hash;
        while (names->buckets[index & (bucket_count - 1)])
            index++;
        names->buckets[index & (bucket_count - 1)] = name;
    }
}

Names names_create(void)
{
    Names names = {.arena = arena_create()};
    list_push(NULL, &names.entries, (NameEntry){.text = ""});
    rehash(&names, FIRST_BUCKET_COUNT);
    return names;
}

void names_destroy(Names *names)
{
    arena_destroy(&names->arena);
    free(names->entries.items);
    free(names->buckets);
}

static uint32_t hash_text(const char *text, size_t length)
{
    uint64_t hash = length, word = 0;
    for (; length >= sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = hash_step(hash, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (unsigned char)*text++;
    return (uint32_t)(hash_step(hash, word ^ word >> 29) >> 32);
}

Name intern(Names *names, const char *text, size_t length)
{
    uint32_t hash = hash_text(text, length), mask = names->bucket_count - 1, index = hash & mask;
    for (; names->buckets[index]; index = (index + 1) & mask) {
        const NameEntry *entry = &names->entries.items[names->buckets[index]];
        if (entry->hash == hash && entry->length == length && memcmp(entry->text, text, length) == 0)
            return names->buckets[index];
    }
    Name name = names->buckets[index] = names->entries.count;
    list_push(NULL, &names->entries, (NameEntry){arena_string(&names->arena, text, length), (uint32_t)length, hash});
    if (names->entries.count * 2 > names->bucket_count)
        rehash(names, names->bucket_count * 4);
    return name;
}
