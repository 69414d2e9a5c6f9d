/* Counts the registers that a listing names, going by their spelling alone, since the code may be another compiler's.
 */
#include "report/listing.h"

#include <ctype.h>
#include <stdlib.h>

typedef enum { GENERAL, SCALAR, VECTOR, MASK, ACCUMULATOR, KIND_COUNT } RegisterKind;
enum { MAX_NUMBER = 256, FIRST_NAMED = 16 };

typedef bool RegisterSet[KIND_COUNT][MAX_NUMBER];

static void mark_range(RegisterSet used, RegisterKind kind, const char *digits)
{
    char *end;
    unsigned long first = strtoul(digits, &end, 10), last = *end == ':' ? strtoul(end + 1, NULL, 10) : first;
    for (; first <= last && first < MAX_NUMBER; first++)
        used[kind][first] = true;
}

/* What follows a `%`. Every width of a register counts as the one register; the stack pointer does not count. */
static void mark_prefixed(RegisterSet used, const char *name)
{
    static const char stems[][3] = {"ax", "al", "ah", "bx", "bl", "bh", "cx", "cl", "ch", "dx",
                                    "dl", "dh", "si", "",   "",   "di", "",   "",   "bp"};
    if (name[0] && name[1] == 'm' && name[2] == 'm')
        mark_range(used, VECTOR, name + 3);
    else if (name[0] && isdigit((unsigned char)name[1]))
        mark_range(used, name[0] == 'k' ? MASK : GENERAL, name + 1);
    name += name[0] == 'r' || name[0] == 'e';
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (stems[i][0] && strncmp(name, stems[i], 2) == 0)
            used[GENERAL][FIRST_NAMED + i / 3] = true;
}

static void mark_operands(RegisterSet used, const char *text)
{
    for (const char *next = strchrnul(text, ' '); *next; next++) {
        bool is_numbered =
            strchr(" -|(", next[-1]) && strchr("sva", *next) && isdigit((unsigned char)next[1 + (next[1] == '[')]);
        if (*next == '%')
            mark_prefixed(used, next + 1);
        else if (is_numbered && memchr(text, '_', strcspn(text, " "))) /* not a symbol such as v1 */
            mark_range(used, *next == 's' ? SCALAR : *next == 'v' ? VECTOR : ACCUMULATOR, next + 1 + (next[1] == '['));
    }
}

const char *summarise_registers(Arena *arena, const ListedFunction *function)
{
    static const char *const kind_names[] = {"general", "scalar", "vector", "mask", "accumulator"};
    RegisterSet used = {{false}};
    for (uint32_t i = 0; i < function->lines.count; i++)
        if (!function->lines.items[i].is_label)
            mark_operands(used, function->lines.items[i].text);
    const char *summary = "";
    for (RegisterKind kind = 0; kind < KIND_COUNT; kind++) {
        unsigned count = 0;
        for (unsigned i = 0; i < MAX_NUMBER; i++)
            count += used[kind][i];
        if (count > 0)
            summary = arena_format(arena, "%s%s%u %s", summary, *summary ? ", " : "", count, kind_names[kind]);
    }
    return *summary ? summary : "none";
}
