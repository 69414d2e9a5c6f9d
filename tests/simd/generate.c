/* Writes a program that runs intrinsics and GNU vector operations on edge and random inputs, and prints a hash for each
 * of its functions, so that two compilers' builds can be compared.
 *
 *     generate each|chains|shuffles SEED COUNT FEATURES OURS THEIRS
 *
 * OURS and THEIRS are the two compilers' <immintrin.h>, preprocessed. An intrinsic is used if both have it and it needs
 * only FEATURES. `each` calls every one COUNT times, in turn on variables and on constants, which checks the
 * operations' definitions. `chains` makes COUNT functions that each feed several into one another. `shuffles` makes
 * COUNT functions of a shuffle or two. */
#include "harness/random.h"

#include <ctype.h>
#include <regex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { MAX_INTRINSICS = 8192, MAX_PARAMETERS = 64, MAX_STEPS = 8, TEXT_SIZE = 48 };

typedef struct {
    char type[TEXT_SIZE], name[TEXT_SIZE];
} Declaration;

typedef struct {
    Declaration own, *parameters;
    unsigned parameter_count;
} Intrinsic;

typedef struct {
    uint64_t random;
    const char *steps[MAX_STEPS]; /* the type of each value so far */
    unsigned step_count, constant_percent;
} Writer;

static bool matches(const char *text, const char *pattern)
{
    enum { MAX_PATTERNS = 32 };
    static const char *patterns[MAX_PATTERNS];
    static regex_t compiled[MAX_PATTERNS];
    unsigned i = 0;
    while (patterns[i] && patterns[i] != pattern)
        i++;
    if (!patterns[i])
        regcomp(&compiled[i], patterns[i] = pattern, REG_EXTENDED | REG_NOSUB);
    return regexec(&compiled[i], text, 0, NULL, 0) == 0;
}

/* ---- Reading the headers ---- */

static char *read_file(const char *path)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &size, '\0', file) < 0) {
        perror(path);
        exit(2);
    }
    fclose(file);
    return text;
}

static bool is_name_part(char c) { return isalnum((unsigned char)c) || c == '_'; }

static Declaration read_declaration(const char *start, const char *end)
{
    Declaration declaration;
    start += strspn(start, " \n)");
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    const char *name = end;
    while (name > start && is_name_part(name[-1]))
        name--;
    snprintf(declaration.name, TEXT_SIZE, "%.*s", (int)(end - name), name);
    while (name > start && isspace((unsigned char)name[-1]))
        name--;
    snprintf(declaration.type, TEXT_SIZE, "%.*s", (int)(name - start), start);
    if (strstr(declaration.type, "_mask_"))
        strcpy(declaration.type, "uint64_t");
    return declaration;
}

static bool has_word(const char *text, const char *word, size_t length)
{
    const char *end = text + strlen(text);
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), word, length)); at++)
        if ((at == text || !is_name_part(at[-1])) && !is_name_part(at[length]))
            return true;
    return false;
}

static bool has_features(const char *needed, const char *end, const char *features)
{
    for (; (needed += strspn(needed, "\", \n")) < end; needed += strcspn(needed, "\","))
        if (!has_word(features, needed, strcspn(needed, "\",")))
            return false;
    return true;
}

static unsigned read_intrinsics(Intrinsic *intrinsics, const char *features, const char *ours, const char *theirs)
{
    static const char marker[] = "__target__(";
    unsigned count = 0;
    for (const char *at = ours; count < MAX_INTRINSICS && (at = strstr(at, marker));) {
        const char *needs = at + strlen(marker), *needs_end = strchr(needs, ')'), *list = strchr(needs_end, '(');
        at = strchr(list, ')');
        Intrinsic intrinsic = {.own = read_declaration(needs_end, list)};
        const char *name = intrinsic.own.name;
        /* These have no one right result, or are for the kernel. */
        if (!has_features(needs, needs_end, features) || !has_word(theirs, name, strlen(name)) ||
            matches(name, "undefined|monitor|mwait|rdtsc|xgetbv|[gs]etcsr|reduce_m.._p|bit_scan|cast..(128_..256|128_.."
                          "512|256_..512)"))
            continue;
        intrinsic.parameters = calloc(MAX_PARAMETERS, sizeof(Declaration));
        for (const char *end; list < at && strncmp(list, "(void)", 6) != 0; list = end)
            intrinsic.parameters[intrinsic.parameter_count++] =
                read_declaration(list + 1, end = strpbrk(list + 1, ",)"));
        intrinsics[count++] = intrinsic;
    }
    return count;
}

/* ---- Arguments ---- */

static unsigned vector_bytes(const char *type)
{
    return strncmp(type, "__m", 3) == 0 ? (unsigned)strtoul(type + 3, NULL, 10) / 8 : 0;
}

static unsigned pick_immediate(Writer *writer, const char *name)
{
    static const struct {
        const char *pattern;
        unsigned limit;
    } ranges[] = {
        {"cmp_round|comi_round", 32},
        {"_mm256_.*shuffle_[fi]|sha1rnds4", 4},
        {"(extract|insert)[fi](128|64x4|32x8)|_mm256_.*(extract|insert)[fi]|_mm_(extract|insert)_epi64", 2},
        {"(extract|insert)([fi]|_epi(32|64))|extract_ps|_mm_.*(blend|shuffle|permute)_pd", 4},
        {"(extract|insert)_epi16|cmp_ep|cvt.*_[ps]h", 8},
        {"(extract|insert)_epi8|_round_[ps][sd]|_mm_blend_(ps|epi32)|_mm256_.*(blend|shuffle|permute)_pd", 16},
        {"cmp_|alignr|s[lr]li_(si|epi128)", 32}};
    for (unsigned i = 0; i < COUNT_OF(ranges); i++)
        if (matches(name, ranges[i].pattern))
            return BELOW(writer, ranges[i].limit);
    return BELOW(writer, 256);
}

static uint64_t pick_word(Writer *writer, unsigned bits, unsigned kind)
{
    uint64_t word = 0, top = (uint64_t)1 << (bits - 1);
    for (unsigned at = 0; at < 64; at += bits) {
        uint64_t any =
            (uint64_t)BELOW(writer, 1U << 30) << 34 ^ (uint64_t)BELOW(writer, 1U << 30) << 17 ^ BELOW(writer, 1U << 30);
        const uint64_t lanes[] = {
            any, any % (bits + 2), any % 2 ? UINT64_MAX : 0, (uint64_t)1 << any % bits, top - any % 2, any % 3, 0};
        word |= (lanes[kind < COUNT_OF(lanes) ? kind : BELOW(writer, COUNT_OF(lanes))] & (top | (top - 1))) << at;
    }
    return word;
}

static void write_constant_vector(Writer *writer, const char *type, unsigned bytes)
{
    static const char *const floats[] = {"0.0", "-0.0",  "1.0",   "-1.5",    "2.5",      "0.1",
                                         "3e9", "-1e30", "1e-40", "70000.7", "INFINITY", "NAN"};
    char last = type[strlen(type) - 1];
    unsigned bits = 8U << BELOW(writer, 4), kind = BELOW(writer, 9);
    uint64_t word = pick_word(writer, bits, kind);
    bool is_splat = BELOW(writer, 2);
    if (is_splat && BELOW(writer, 2))
        word = (word & UINT64_MAX >> (64 - bits)) * (UINT64_MAX / (UINT64_MAX >> (64 - bits)));
    printf("((%s){", type);
    for (unsigned i = 0; i < bytes / (isdigit((unsigned char)last) ? 4 : 8); i++) {
        if (last == 'i')
            printf("%#llx, ", (unsigned long long)(is_splat ? word : pick_word(writer, bits, kind)));
        else
            printf("%s, ", floats[BELOW(writer, COUNT_OF(floats))]);
    }
    printf("})");
}

static void write_value(Writer *writer, const char *type)
{
    unsigned bytes = vector_bytes(type);
    if (BELOW(writer, 100) < writer->constant_percent) {
        if (bytes)
            write_constant_vector(writer, type, bytes);
        else
            printf("(%s)%#llxULL", type,
                   (unsigned long long)pick_word(writer, 8U << BELOW(writer, 4), BELOW(writer, 9)));
        return;
    }
    for (unsigned i = writer->step_count; i--;) {
        if (vector_bytes(writer->steps[i]) == bytes && BELOW(writer, i + 1 == writer->step_count ? 8 : 2)) {
            printf("(%s)v%u", type, i);
            return;
        }
    }
    printf("INPUT(%s, %u)", type,
           BELOW(writer, 4) + (matches(type, "float|__m[0-9]+$") ? 4
                               : matches(type, "double|__m.*d$") ? 8
                                                                 : 0));
}

static void write_argument(Writer *writer, const char *name, const Declaration *parameter)
{
    if (strchr(parameter->type, '*'))
        printf("(void *)(memory + 128)");
    else if (strcmp(parameter->name, "__scale") == 0)
        printf("%u", 1U << BELOW(writer, 4));
    else if (strcmp(parameter->name, "__rounding") == 0)
        printf("%u", BELOW(writer, 3) ? 8 + BELOW(writer, 4) : 4);
    else if (strcmp(parameter->name, "__quiet") == 0)
        printf("%u", 4U << BELOW(writer, 2));
    else if (strcmp(parameter->name, "__n") == 0 && strcmp(parameter->type, "int") == 0)
        printf("%u", pick_immediate(writer, name));
    else if (strcmp(parameter->name, "__n") == 0 && strcmp(parameter->type, "unsigned") == 0)
        printf(BELOW(writer, 4) ? "%u" : "INPUT(unsigned char, %u %% 4) %% 70",
               BELOW(writer, BELOW(writer, 4) ? 17 : 70));
    else if (matches(name, "gather|scatter") && strcmp(parameter->name, "__i") == 0)
        printf("INPUT(%s, 0) & 7", parameter->type);
    else
        write_value(writer, parameter->type);
}

/* ---- Steps ---- */

static void write_call(Writer *writer, const Intrinsic *intrinsic)
{
    const char *type = intrinsic->own.type;
    bool is_void = strcmp(type, "void") == 0;
    printf("    %s v%u = (%s(", is_void ? "int" : type, writer->step_count, intrinsic->own.name);
    for (unsigned i = 0; i < intrinsic->parameter_count; i++) {
        printf(i ? ", " : "");
        write_argument(writer, intrinsic->own.name, &intrinsic->parameters[i]);
    }
    printf(is_void ? "), 0);\n" : "));\n");
    writer->steps[writer->step_count++] = is_void ? "int" : type;
}

/* Shuffles with some order to them, such as instructions have, and with none. */
static void write_shuffle(Writer *writer, const char *type, unsigned lane_bits)
{
    unsigned lanes = vector_bytes(type) * 8 / lane_bits, kind = BELOW(writer, 6), step = BELOW(writer, lanes),
             block = 128 / lane_bits;
    unsigned reach = lanes << BELOW(writer, 2);
    printf("    %s v%u = (%s)__builtin_shufflevector(", type, writer->step_count, type);
    for (unsigned i = 0; i < 2; i++) {
        printf("%s(VECTOR(uint%u_t, %u))", i ? ", " : "", lane_bits, lanes);
        if (i && !BELOW(writer, 4))
            printf("(%s){0}", type);
        else
            write_value(writer, type);
    }
    for (unsigned i = 0; i < lanes; i++) {
        unsigned side = BELOW(writer, 2) * lanes;
        const unsigned choices[] = {BELOW(writer, reach), i + side, i + step,
                                    2 * i + step % 2,     i ^ step, i / block * block + BELOW(writer, block) + side};
        printf(", %u", choices[kind] % reach);
    }
    printf(");\n");
    writer->steps[writer->step_count++] = type;
}

static void write_operator(Writer *writer, const char *type, unsigned lane_bits)
{
    static const char *const forms[] = {"ADD",  "SUB",     "MUL",     "SHL",    "SHR",    "SHR_ALL", "SHR_BY_3",
                                        "LESS", "AT_MOST", "UNEQUAL", "CHOOSE", "DIVIDE", "ROTATE"};
    printf("    %s v%u = %s(%sint%u_t, %s, ", type, writer->step_count, forms[BELOW(writer, COUNT_OF(forms))],
           BELOW(writer, 2) ? "u" : "", lane_bits, type);
    write_value(writer, type);
    printf(", ");
    write_value(writer, type);
    printf(");\n");
    writer->steps[writer->step_count++] = type;
}

static void end_function(Writer *writer, unsigned number, const char *name)
{
    const char *type = writer->steps[writer->step_count - 1];
    bool is_exact = strcmp(name, "chain") == 0;
    printf("    *(%s *)out = v%u;\n}\nCHECK(%u, \"%s\", %d)\n", type, writer->step_count - 1, number, name,
           is_exact                            ? 0
           : matches(type, "float|__m[0-9]+$") ? 32
           : matches(type, "double|__m.*d$")   ? 64
                                               : 0);
    writer->step_count = 0;
}

/* Float arithmetic is left out, since a later step would see which NaN it gave. */
static bool suits_chain(const Intrinsic *intrinsic)
{
    return !matches(intrinsic->own.type, "void|float|double") &&
           !matches(intrinsic->own.name, "gather|str[a-z]$|_set|cvt.*[ps][sdh]|load") &&
           matches(intrinsic->own.name,
                   "_ep[iu]|_si[0-9]|_u[0-9]|shuffle|unpack|permute|blend|move|insert|extract|and|or_");
}

static const char *pick_type(Writer *writer, const char *features)
{
    static const char *const types[] = {"__m128i", "__m256i", "__m512i"};
    unsigned widths = strstr(features, "avx512") ? 3 : strstr(features, "avx") ? 2 : 1;
    return types[BELOW(writer, widths)];
}

static void write_shuffles(Writer *writer, const char *type)
{
    writer->constant_percent = 5;
    for (unsigned length = 1 + BELOW(writer, 2); writer->step_count < length;)
        write_shuffle(writer, type, 8U << BELOW(writer, 4));
}

static void write_chain(Writer *writer, const Intrinsic *intrinsics, unsigned count, const char *type)
{
    writer->constant_percent = BELOW(writer, 40);
    for (unsigned length = 2 + BELOW(writer, MAX_STEPS - 2); writer->step_count < length;) {
        const Intrinsic *intrinsic = &intrinsics[BELOW(writer, count)];
        unsigned kind = BELOW(writer, 8);
        if (kind < 2)
            (kind ? write_shuffle : write_operator)(writer, type, 8U << BELOW(writer, 4));
        for (unsigned tries = 0; kind >= 2 && tries < 4 && vector_bytes(intrinsic->own.type) != vector_bytes(type);
             tries++)
            intrinsic = &intrinsics[BELOW(writer, count)];
        if (kind >= 2)
            write_call(writer, intrinsic);
    }
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 7) {
        fputs("usage: generate each|chains|shuffles SEED COUNT FEATURES OURS THEIRS\n", stderr);
        return 2;
    }
    static Intrinsic intrinsics[MAX_INTRINSICS];
    char *ours = read_file(arguments[5]), *theirs = read_file(arguments[6]);
    unsigned count = read_intrinsics(intrinsics, arguments[4], ours, theirs),
             total = (unsigned)strtoul(arguments[3], NULL, 10);
    bool is_each = strcmp(arguments[1], "each") == 0;
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++)
        if (is_each || suits_chain(&intrinsics[i]))
            intrinsics[kept++] = intrinsics[i];
    if (!kept)
        return 2;

    Writer writer = {.random = strtoull(arguments[2], NULL, 10)};
    printf("#include \"harness.h\"\n#include <immintrin.h>\n");
    total *= is_each ? kept : 1;
    for (unsigned number = 0; number < total; number++) {
        printf("FUNCTION(%u)\n{\n", number);
        writer.constant_percent = number / kept % 2 * 100;
        if (is_each)
            write_call(&writer, &intrinsics[number % kept]);
        else if (strcmp(arguments[1], "shuffles") == 0)
            write_shuffles(&writer, pick_type(&writer, arguments[4]));
        else
            write_chain(&writer, intrinsics, kept, pick_type(&writer, arguments[4]));
        end_function(&writer, number, is_each ? intrinsics[number % kept].own.name : "chain");
    }
    printf("const Check *const checks[] = {");
    for (unsigned number = 0; number < total; number++)
        printf("&check%u,\n", number);
    printf("0};\n");
    free(ours);
    free(theirs);
    return 0;
}
