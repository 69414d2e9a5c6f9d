/* Prints a random program for conventions.sh: functions that take and return records of every kind. With -DCALLEE it
 * is the functions, and without it their caller. Usage: generate-conventions SEED.
 *
 * Each type T has a macro EACH_T(action, value, seed), which applies `action` to the scalars in use. A union that may
 * have holes is checked only under -DSAME_COMPILER, since clang's own code loses the bytes in the holes of one member.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { RECORDS = 24, FUNCTIONS = 16, MAX_MEMBERS = 5, MAX_ARGUMENTS = 6, MAX_SCALARS = 40 };

typedef struct {
    const char *name;
    unsigned bits;  /* that a bit-field of this type may have */
    unsigned lanes; /* of a vector */
} Scalar;

static const Scalar scalars[] = {{"char", 8, 0},      {"char", 8, 0},   {"short", 16, 0},    {"int", 32, 0},
                                 {"unsigned", 32, 0}, {"long", 64, 0},  {"__int128", 64, 0}, {"_Float16", 0, 0},
                                 {"float", 0, 0},     {"double", 0, 0}, {"Bytes", 0, 4},     {"Halves", 0, 2},
                                 {"Floats", 0, 4},    {"Words", 0, 8},  {"Text", 0, 64}};

enum { SCALARS = sizeof scalars / sizeof scalars[0], TYPES = SCALARS + RECORDS };

typedef struct {
    unsigned type, length, bits;
    bool is_array, is_bit_field, is_named;
} Member;

typedef struct {
    uint64_t state;
    unsigned weights[TYPES]; /* about how many scalars each has */
    bool is_flexible[TYPES];
} Generator;

static unsigned below(Generator *generator, size_t limit)
{
    generator->state = generator->state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((generator->state >> 33) % limit);
}

static void print_scalar(Generator *generator, unsigned type)
{
    const Scalar *scalar = &scalars[type];
    generator->weights[type] = scalar->lanes + 1;
    printf("typedef %s T%u;\n#define EACH_T%u(action, value, seed) ", scalar->name, type, type);
    if (scalar->lanes)
        printf("action(value[0], seed) action(value[%u], seed + 1)\n", scalar->lanes - 1);
    else
        printf("action(value, %s)\n", scalar->bits ? "WIDE(seed)" : "(seed) % 100");
}

static Member draw_member(Generator *generator, unsigned record, bool is_mostly_bits)
{
    Member member = {.length = 1, .is_named = true};
    do
        member.type = below(generator, below(generator, 3) ? SCALARS : record);
    while (generator->is_flexible[member.type] || generator->weights[member.type] > MAX_SCALARS);
    if (member.type < SCALARS && scalars[member.type].bits && below(generator, 8) < (is_mostly_bits ? 7U : 1U)) {
        member.is_bit_field = true;
        member.bits = below(generator, 6) ? 1 + below(generator, scalars[member.type].bits) : 0;
        member.is_named = member.bits && below(generator, 6);
    } else if (!below(generator, 4)) {
        member.is_array = true;
        member.length = below(generator, member.type < 2 ? MAX_SCALARS : 4);
    }
    return member;
}

static void print_uses(const Member *member, unsigned index, bool is_guarded)
{
    for (unsigned i = 0; member->is_named && i < member->length; i += i + 2 < member->length ? member->length / 2 : 1) {
        printf(is_guarded ? " IF_SAME(" : " ");
        if (member->is_bit_field)
            printf("action##_BITS(value.m%u, WIDE(seed + %u), %u)", index, index, member->bits);
        else if (member->is_array)
            printf("EACH_T%u(action, value.m%u[%u], seed + %u)", member->type, index, i, index + 7 * i);
        else
            printf("EACH_T%u(action, value.m%u, seed + %u)", member->type, index, 3 * index);
        printf(is_guarded ? ")" : "");
    }
}

static void print_record(Generator *generator, unsigned type)
{
    bool is_union = !below(generator, 4), is_mostly_bits = !below(generator, 4), has_holes = false;
    unsigned count = below(generator, 12) ? 1 + below(generator, MAX_MEMBERS) : 0;
    Member members[MAX_MEMBERS];
    printf("typedef %s %s{", is_union ? "union" : "struct", below(generator, 8) ? "" : "__attribute__((packed)) ");
    for (unsigned i = 0; i < count; i++) {
        Member member = members[i] = draw_member(generator, type, is_mostly_bits);
        printf(member.is_named ? " T%u m%u" : " T%u", member.type, i);
        if (member.is_bit_field || member.is_array)
            printf(member.is_array ? "[%u]" : " : %u", member.is_array ? member.length : member.bits);
        else if (!below(generator, 10))
            printf(" __attribute__((aligned(%u)))", 2U << below(generator, 6));
        printf(";");
        generator->weights[type] += generator->weights[member.type] * (member.length > 3 ? 3 : member.length);
        has_holes |= member.type >= SCALARS || member.is_bit_field;
    }
    generator->is_flexible[type] = !is_union && count && members[0].is_named && !below(generator, 12);
    if (generator->is_flexible[type])
        printf(" T%u rest[];", below(generator, SCALARS));
    printf(" } T%u;\n#define EACH_T%u(action, value, seed)", type, type);
    unsigned used = count ? below(generator, count) : 0;
    for (unsigned i = 0; i < count; i++)
        if (!is_union || i == used)
            print_uses(&members[i], i, is_union && has_holes);
    printf("\n");
}

static void print_parameters(const unsigned *types, unsigned count, bool is_variadic)
{
    for (unsigned i = 1; i <= count; i++)
        printf("T%u a%u, ", types[i], i);
    printf(is_variadic ? "int seed, ...)" : "int seed)");
}

/* `types` has the result, the fixed arguments and one extra. */
static void print_function(Generator *generator, unsigned number)
{
    unsigned types[MAX_ARGUMENTS + 2], count = 1 + below(generator, MAX_ARGUMENTS), extra = count + 1;
    for (unsigned i = 0; i <= extra; i++)
        types[i] = below(generator, 5) ? SCALARS + below(generator, RECORDS) : below(generator, SCALARS);
    bool is_variadic = types[extra] >= SCALARS && !below(generator, 3);
    printf("#ifdef CALLEE\nT%u f%u(", types[0], number);
    print_parameters(types, count, is_variadic);
    printf("\n{\n");
    if (is_variadic)
        printf("    va_list list;\n    va_start(list, seed);\n    T%u a%u = va_arg(list, T%u);\n    "
               "assert(va_arg(list, int) == seed);\n",
               types[extra], extra, types[extra]);
    for (unsigned i = 1; i <= count + is_variadic; i++)
        printf("    EACH_T%u(CHECK, a%u, seed + %u)\n", types[i], i, 11 * i);
    printf("    T%u result;\n    FILL(result);\n    EACH_T%u(SET, result, seed)\n    return result;\n}\n#else\n",
           types[0], types[0]);
    printf("T%u f%u(", types[0], number);
    print_parameters(types, count, is_variadic);
    printf(";\n__attribute__((noinline)) static void call%u(int seed)\n{\n", number);
    for (unsigned i = 1; i <= count + is_variadic; i++)
        printf("    T%u a%u;\n    FILL(a%u);\n    EACH_T%u(SET, a%u, seed + %u)\n", types[i], i, i, types[i], i,
               11 * i);
    printf("    T%u result = f%u(", types[0], number);
    for (unsigned i = 1; i <= count; i++)
        printf("a%u, ", i);
    printf(is_variadic ? "seed, a%u, seed);\n" : "seed);\n", extra);
    printf("    EACH_T%u(CHECK, result, seed)\n}\n#endif\n", types[0]);
}

int main(int count, char **arguments)
{
    if (count != 2) {
        fprintf(stderr, "usage: generate-conventions SEED\n");
        return 2;
    }
    Generator generator = {.state = strtoull(arguments[1], NULL, 10) * 0x9e3779b97f4a7c15U};
    printf("#include \"calls.h\"\n");
    for (unsigned type = 0; type < TYPES; type++)
        (type < SCALARS ? print_scalar : print_record)(&generator, type);
    for (unsigned i = 0; i < FUNCTIONS; i++)
        print_function(&generator, i);
    printf("#ifndef CALLEE\nint main(void)\n{\n");
    for (unsigned i = 0; i < FUNCTIONS; i++)
        printf("    call%u(__builtin_amdgcn_workitem_id_x() + %u);\n", i, i);
    printf("}\n#endif\n");
    return 0;
}
