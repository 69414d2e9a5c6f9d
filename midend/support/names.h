/* Interned names. Equal spellings get equal ids, and ids are dense, so facts about a name go in flat side tables. */
#pragma once

#include "support/list.h"

typedef uint32_t Name;
enum { NO_NAME = 0 };

typedef struct {
    const char *text; /* followed by NULs, to the end of a byte group */
    uint32_t length, hash;
} NameEntry;

typedef struct {
    Arena arena;
    List(NameEntry) entries; /* by Name */
    Name *buckets;
    uint32_t bucket_count;
} Names;

Names names_create(void);
void names_destroy(Names *names);
Name intern(Names *names, const char *text, size_t length);

static inline Name intern_text(Names *names, const char *text) { return intern(names, text, strlen(text)); }
static inline const char *name_text(const Names *names, Name name) { return names->entries.items[name].text; }
static inline uint32_t name_length(const Names *names, Name name) { return names->entries.items[name].length; }
