/* The intern table: open addressing over name ids, at most half full. */
#include "support/name_lookup.h"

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

Name add_name(Names *names, const char *text, size_t length, uint32_t hash, Name *bucket)
{
    size_t whole = length & -(size_t)BYTE_GROUP_SIZE;
    char *copy = arena_take(&names->arena, whole + BYTE_GROUP_SIZE);
    memset(copy + whole, 0, BYTE_GROUP_SIZE);
    Name name = *bucket = names->entries.count;
    list_push(NULL, &names->entries, (NameEntry){memcpy(copy, text, length), (uint32_t)length, hash});
    if (names->entries.count * 2 > names->bucket_count)
        rehash(names, names->bucket_count * 4);
    return name;
}

Name intern(Names *names, const char *text, size_t length)
{
    ByteGroup tail = {0};
    size_t tail_length = length % BYTE_GROUP_SIZE;
    memcpy(&tail, text + length - tail_length, tail_length);
    return intern_with_tail(names, text, length, tail);
}
