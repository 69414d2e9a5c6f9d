/* <string.h> for GPU programs. */
#include "simulator/library.h"

enum { UNLIMITED, LIMITED };
enum { FIND_FIRST, FIND_LAST, FIND_PART, FIND_ANY, COUNT_INSIDE, COUNT_OUTSIDE };
enum { RETURNS_START, RETURNS_END };

static uint64_t take_limit(Call *call) { return call->variant == LIMITED ? take_long(call) : UINT64_MAX; }

static uint64_t length_of(Call *call, uint64_t address, uint64_t limit)
{
    const char *text = read_string(call, address, limit);
    return limit == UINT64_MAX ? strlen(text) : strnlen(text, limit);
}

/* Doubts are copied along: padding may well hold garbage. */
static void copy(Call *call, uint64_t target, uint64_t source, uint64_t size)
{
    if (!size)
        return;
    Span from = locate(call->wave, call->lane, source, size, READING);
    Span to = locate(call->wave, call->lane, target, size, WRITING);
    memmove(to.bytes, from.bytes, size);
    memmove(to.doubts, from.doubts, size);
}

static void fill(Call *call, uint64_t target, int byte, uint64_t size)
{
    if (size)
        memset(fill_bytes(call, target, size), byte, size);
}

static uint64_t run_memmove(Call *call)
{
    uint64_t target = take_long(call), source = take_long(call);
    copy(call, target, source, take_long(call));
    return target;
}

static uint64_t run_memset(Call *call)
{
    uint64_t target = take_long(call);
    int byte = (int)take_int(call);
    fill(call, target, byte, take_long(call));
    return target;
}

static uint64_t run_memcmp(Call *call)
{
    uint64_t left = take_long(call), right = take_long(call), size = take_long(call);
    return memcmp(read_bytes(call, left, size), read_bytes(call, right, size), size);
}

/* It must stop at the first match, even if `size` reaches past the object (C23 7.26.5.2). */
static uint64_t run_memchr(Call *call)
{
    uint64_t address = take_long(call);
    uint8_t byte = take_int(call);
    for (uint64_t size = take_long(call); size > 0; size--, address++)
        if (*read_bytes(call, address, 1) == byte)
            return address;
    return 0;
}

static uint64_t run_strlen(Call *call)
{
    uint64_t address = take_long(call);
    return length_of(call, address, take_limit(call));
}

static uint64_t run_strcmp(Call *call)
{
    uint64_t left = take_long(call), right = take_long(call);
    for (uint64_t limit = take_limit(call); limit > 0; limit--) {
        int first = *read_bytes(call, left++, 1), second = *read_bytes(call, right++, 1);
        if (first != second || !first)
            return first - second;
    }
    return 0;
}

static uint64_t run_strcpy(Call *call)
{
    uint64_t target = take_long(call), source = take_long(call), length = length_of(call, source, UINT64_MAX);
    copy(call, target, source, length + 1);
    return call->variant == RETURNS_END ? target + length : target;
}

static uint64_t run_strncpy(Call *call)
{
    uint64_t target = take_long(call), source = take_long(call), size = take_long(call);
    uint64_t length = length_of(call, source, size);
    copy(call, target, source, length);
    fill(call, target + length, 0, size - length);
    return target;
}

static uint64_t run_strcat(Call *call)
{
    uint64_t target = take_long(call), source = take_long(call), length = length_of(call, source, take_limit(call));
    uint64_t end = target + length_of(call, target, UINT64_MAX);
    copy(call, end, source, length);
    fill(call, end + length, 0, 1);
    return target;
}

static uint64_t run_strdup(Call *call)
{
    uint64_t source = take_long(call), size = length_of(call, source, UINT64_MAX) + 1, target = allocate(call, size, 1);
    copy(call, target, source, size);
    return target;
}

static uint64_t run_search(Call *call)
{
    uint64_t address = take_long(call);
    const char *text = read_string(call, address, UINT64_MAX), *found;
    const char *other = call->variant >= FIND_PART ? read_string(call, take_long(call), UINT64_MAX) : "";
    switch (call->variant) {
    case FIND_FIRST: found = strchr(text, (int)take_int(call)); break;
    case FIND_LAST: found = strrchr(text, (int)take_int(call)); break;
    case FIND_PART: found = strstr(text, other); break;
    case FIND_ANY: found = strpbrk(text, other); break;
    case COUNT_INSIDE: return strspn(text, other);
    default: return strcspn(text, other);
    }
    return found ? address + (found - text) : 0;
}

const LibraryFunction string_functions[] = {
    {"memcpy", run_memmove, 0},
    {"memmove", run_memmove, 0},
    {"memset", run_memset, 0},
    {"memcmp", run_memcmp, 0},
    {"memchr", run_memchr, 0},
    {"strlen", run_strlen, UNLIMITED},
    {"strnlen", run_strlen, LIMITED},
    {"strcmp", run_strcmp, UNLIMITED},
    {"strncmp", run_strcmp, LIMITED},
    {"strcpy", run_strcpy, RETURNS_START},
    {"stpcpy", run_strcpy, RETURNS_END},
    {"strncpy", run_strncpy, 0},
    {"strcat", run_strcat, UNLIMITED},
    {"strncat", run_strcat, LIMITED},
    {"strdup", run_strdup, 0},
    {"strchr", run_search, FIND_FIRST},
    {"strrchr", run_search, FIND_LAST},
    {"strstr", run_search, FIND_PART},
    {"strpbrk", run_search, FIND_ANY},
    {"strspn", run_search, COUNT_INSIDE},
    {"strcspn", run_search, COUNT_OUTSIDE},
    {0},
};
