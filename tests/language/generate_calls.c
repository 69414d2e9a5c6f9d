/* Writes a C file of random structures, and of functions that take and return them among scalars and vectors, some
 * through `...`. With CALLEE defined it holds the functions, and with CALLER the calls. Each side fills what it
 * sends, field by field, and checks what it receives. The same seed gives the same file. */
#include "harness/random.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { RECORD_COUNT = 40, FUNCTION_COUNT = 60, MEMBER_LIMIT = 4, PARAMETER_LIMIT = 14, LEAF_LIMIT = 12 };

typedef struct {
    const char *name;
    unsigned bit_field_limit; /* 0 if it cannot be a bit-field */
    unsigned lanes;
    bool is_promoted;
} Scalar;

static const Scalar scalars[] = {
    {"float", 0, 0, true},   {"double", 0, 0, false},      {"signed char", 8, 0, true},
    {"int", 32, 0, false},   {"long", 64, 0, false},       {"unsigned short", 16, 0, true},
    {"_Bool", 1, 0, true},   {"long double", 0, 0, false}, {"__int128", 0, 0, false},
    {"Floats", 0, 4, false}, {"Shorts", 0, 4, false},      {"unsigned char", 8, 0, true},
    {"short", 16, 0, true},  {"Chars", 0, 4, false},
};
enum { SCALAR_COUNT = sizeof scalars / sizeof *scalars };

/* A type is a scalar's index, or SCALAR_COUNT plus a record's. */
typedef struct {
    unsigned type, length, width;
} Field;

typedef struct {
    bool is_union;
    unsigned field_count, leaf_count;
    Field fields[MEMBER_LIMIT];
} Record;

typedef struct {
    uint64_t random;
    Record records[RECORD_COUNT];
} Generator;

/* The first few scalars are the likeliest, since they make the small records that travel in registers. */
static unsigned pick_type(Generator *generator, unsigned record_count, unsigned percent_records)
{
    if (record_count && BELOW(generator, 100) < percent_records)
        return SCALAR_COUNT + BELOW(generator, record_count);
    return BELOW(generator, BELOW(generator, 2) ? 4 : SCALAR_COUNT);
}

static void print_type(unsigned type)
{
    if (type < SCALAR_COUNT)
        printf("%s", scalars[type].name);
    else
        printf("R%u", type - SCALAR_COUNT);
}

static void define_record(Generator *generator, unsigned index)
{
    Record *record = &generator->records[index];
    record->is_union = BELOW(generator, 5) == 0;
    record->field_count = 1 + BELOW(generator, MEMBER_LIMIT);
    printf("typedef %s {", record->is_union ? "union" : "struct");
    for (unsigned i = 0; i < record->field_count; i++) {
        Field field = {.type = pick_type(generator, index, 20)};
        if (field.type >= SCALAR_COUNT && generator->records[field.type - SCALAR_COUNT].leaf_count > LEAF_LIMIT)
            field.type = 0;
        unsigned shape = BELOW(generator, 6);
        if (shape == 0)
            field.length = 1 + BELOW(generator, 3);
        else if (shape == 1 && field.type < SCALAR_COUNT && scalars[field.type].bit_field_limit)
            field.width = 1 + BELOW(generator, scalars[field.type].bit_field_limit);
        unsigned leaves = field.type < SCALAR_COUNT ? 1 : generator->records[field.type - SCALAR_COUNT].leaf_count;
        record->leaf_count += leaves * (field.length ? field.length : 1);
        record->fields[i] = field;
        printf(" ");
        print_type(field.type);
        printf(field.length  ? " f%u[%u];"
               : field.width ? " f%u : %u;"
                             : " f%u; /* %u */",
               i, field.length + field.width);
    }
    unsigned layout = BELOW(generator, 12);
    printf(" } %sR%u;\n",
           layout == 0   ? "__attribute__((packed)) "
           : layout == 1 ? "__attribute__((aligned(16))) "
                         : "",
           index);
}

/* Prints `action(leaf, value)` for each scalar within the object. A union holds its last member. */
static void visit(const Generator *generator, const char *action, const char *object, Field field, uint64_t *value)
{
    char inner[1024];
    unsigned length = field.length ? field.length : field.type < SCALAR_COUNT ? scalars[field.type].lanes : 0;
    for (unsigned i = 0; i < length; i++) {
        snprintf(inner, sizeof inner, "%s[%u]", object, i);
        visit(generator, action, inner, (Field){.type = field.length ? field.type : 2}, value);
    }
    if (length)
        return;
    if (field.type < SCALAR_COUNT) {
        unsigned width = field.width ? field.width : scalars[field.type].bit_field_limit;
        *value = *value * 0x9e3779b97f4a7c15U + 1;
        long long number = (long long)*value >> (64 - (width ? width : 24));
        bool is_unsigned = scalars[field.type].name[0] == 'u' || scalars[field.type].bit_field_limit == 1;
        printf("    %s(%s, %lldLL);\n", action, object, is_unsigned ? number & ((1LL << width) - 1) : number);
        return;
    }
    const Record *record = &generator->records[field.type - SCALAR_COUNT];
    for (unsigned i = record->is_union ? record->field_count - 1 : 0; i < record->field_count; i++) {
        snprintf(inner, sizeof inner, "%s.f%u", object, i);
        visit(generator, action, inner, record->fields[i], value);
    }
}

typedef struct {
    unsigned number, count, fixed_count;
    unsigned types[PARAMETER_LIMIT + 1]; /* the result, then the arguments */
} Call;

static void visit_value(const Generator *generator, const Call *call, const char *action, unsigned index)
{
    char name[16];
    uint64_t value = call->number * 100 + index;
    snprintf(name, sizeof name, "v%u", index);
    visit(generator, action, name, (Field){.type = call->types[index]}, &value);
}

static void declare_value(const Call *call, unsigned index, const char *end)
{
    print_type(call->types[index]);
    printf(" v%u%s", index, end);
}

static void print_head(const Call *call)
{
    print_type(call->types[0]);
    printf(" function%u(", call->number);
    for (unsigned i = 1; i <= call->fixed_count; i++)
        declare_value(call, i, i < call->count ? ", " : "");
    printf(call->fixed_count < call->count ? "...)" : ")");
}

static void print_callee(const Generator *generator, const Call *call)
{
    print_head(call);
    printf("\n{\n");
    if (call->fixed_count < call->count)
        printf("    va_list list;\n    va_start(list, v%u);\n", call->fixed_count);
    for (unsigned i = 1; i <= call->count; i++) {
        if (i > call->fixed_count) {
            declare_value(call, i, " = va_arg(list, ");
            print_type(call->types[i]);
            printf(");\n");
        }
        visit_value(generator, call, "CHECK", i);
    }
    declare_value(call, 0, ";\n");
    visit_value(generator, call, "SET", 0);
    printf("    return v0;\n}\n");
}

static void print_caller(const Generator *generator, const Call *call)
{
    print_head(call);
    printf(";\nstatic void call%u(void)\n{\n", call->number);
    for (unsigned i = 1; i <= call->count; i++) {
        declare_value(call, i, ";\n");
        visit_value(generator, call, "SET", i);
    }
    declare_value(call, 0, " = ");
    printf("function%u(", call->number);
    for (unsigned i = 1; i <= call->count; i++)
        printf("v%u%s", i, i < call->count ? ", " : ");\n");
    visit_value(generator, call, "CHECK", 0);
    printf("}\n");
}

static void define_function(Generator *generator, unsigned number)
{
    Call call = {.number = number, .count = 1 + BELOW(generator, PARAMETER_LIMIT)};
    call.fixed_count = BELOW(generator, 3) ? call.count : 1 + BELOW(generator, call.count);
    for (unsigned i = 0; i <= call.count; i++)
        do
            call.types[i] = pick_type(generator, RECORD_COUNT, 50);
        while (i > call.fixed_count && call.types[i] < SCALAR_COUNT && scalars[call.types[i]].is_promoted);
    printf("#ifdef CALLEE\n");
    print_callee(generator, &call);
    printf("#else\n");
    print_caller(generator, &call);
    printf("#endif\n");
}

int main(int count, char **arguments)
{
    Generator generator = {.random = count > 1 ? strtoull(arguments[1], NULL, 10) : 0};
    printf("#include <stdarg.h>\n"
           "int printf(const char *, ...);\n"
           "extern int failures;\n"
           "#define SET(leaf, value) leaf = value\n"
           "#define CHECK(leaf, value) if (leaf != value) failures++, printf(\"%%s: %%s\\n\", __func__, #leaf)\n"
           "typedef float Floats __attribute__((vector_size(16)));\n"
           "typedef short Shorts __attribute__((vector_size(8)));\n"
           "typedef signed char Chars __attribute__((vector_size(4)));\n");
    for (unsigned i = 0; i < RECORD_COUNT; i++)
        define_record(&generator, i);
    for (unsigned i = 0; i < FUNCTION_COUNT; i++)
        define_function(&generator, i);
    printf("#ifndef CALLEE\nint failures;\nint main(void)\n{\n");
    for (unsigned i = 0; i < FUNCTION_COUNT; i++)
        printf("    call%u();\n", i);
    printf("    return failures != 0;\n}\n#endif\n");
    return 0;
}
