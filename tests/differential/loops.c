/* Writes a random C program, free of undefined behaviour, that is shaped like what the passes look for: counted loops
 * of every spelling over arrays that may overlap, reductions, runs of stores, unions and copies, switches and gotos. It
 * prints a checksum for each function. Usage: generate-loops SEED */
#include "harness/check.h"
#include "support/arena.h"

typedef struct {
    Arena arena;
    uint64_t random;
    unsigned types[3];    /* of the arrays a, b and c */
    const char *index;    /* the subscript that steps with the loop */
    const char *variable; /* an int that changes */
    bool is_kernel;       /* keep to what the vectoriser can do */
} Generator;

/* An int expression whose magnitude is below 2 to the power `bits`. */
typedef struct {
    const char *text;
    unsigned bits;
} Expression;

static const struct {
    const char *name;
    unsigned bits;
} types[] = {{"uint8_t", 8},  {"int8_t", 8},    {"uint16_t", 16}, {"int16_t", 16},
             {"int32_t", 32}, {"uint32_t", 32}, {"int64_t", 32},  {"float", 32}};
enum { FLOAT_TYPE = 7, FULL_BITS = 32, FUNCTION_COUNT = 50 };

#define TEXT(generator, ...) arena_format(&(generator)->arena, __VA_ARGS__)

static const char *element(Generator *generator, unsigned array)
{
    const char *index = generator->index;
    if (generator->is_kernel) {
        unsigned stride = BELOW(generator, 2) ? 1 : 1 + BELOW(generator, 4);
        return TEXT(generator, "%c[%s + %u]", 'a' + array,
                    BELOW(generator, 12) ? TEXT(generator, "i * %u", stride) : PICK(generator, "99 - i", "k"),
                    BELOW(generator, 5));
    }
    switch (BELOW(generator, 24)) {
    case 0:
    case 1: return TEXT(generator, "%c[%s + %u]", 'a' + array, index, 1 + BELOW(generator, 9));
    case 2: return TEXT(generator, "%c[%s + k]", 'a' + array, index);
    case 3: return TEXT(generator, "%c[%s]", 'a' + array, PICK(generator, "0", "3", "k"));
    case 4: return TEXT(generator, "%c[%s * %s]", 'a' + array, index, PICK(generator, "2", "3", "k"));
    default: return TEXT(generator, "%c[%s]", 'a' + array, index);
    }
}

static Expression leaf(Generator *generator)
{
    unsigned array = generator->is_kernel ? 1 + BELOW(generator, 2) : BELOW(generator, 3),
             type = generator->types[array];
    switch (BELOW(generator, 12)) {
    case 0: return (Expression){TEXT(generator, "%u", BELOW(generator, 200)), 8};
    case 1: return (Expression){"k", 3};
    case 2: return (Expression){generator->variable, 10};
    case 3:
        if (types[type].bits < FULL_BITS)
            return (Expression){TEXT(generator, "(%c[2 * %s] + %c[2 * %s + 1])", 'a' + array, generator->index,
                                     'a' + array, generator->index),
                                types[type].bits + 1};
        return (Expression){"(int8_t)n", 8};
    default: return (Expression){TEXT(generator, "(int)%s", element(generator, array)), types[type].bits};
    }
}

static Expression arithmetic(Generator *generator, Expression left, const char *op, Expression right)
{
    unsigned bits = *op == '*' ? left.bits + right.bits : (left.bits > right.bits ? left.bits : right.bits) + 1;
    if (bits < FULL_BITS)
        return (Expression){TEXT(generator, "(%s %s %s)", left.text, op, right.text), bits};
    return (Expression){TEXT(generator, "(int)((unsigned)%s %s (unsigned)%s)", left.text, op, right.text), FULL_BITS};
}

static Expression expression(Generator *generator, unsigned depth)
{
    if (depth == 0)
        return leaf(generator);
    Expression left = expression(generator, depth - 1), right = expression(generator, BELOW(generator, depth));
    unsigned bits = left.bits > right.bits ? left.bits : right.bits;
    switch (BELOW(generator, 12)) {
    case 0: return (Expression){TEXT(generator, "(%s >> %u)", left.text, BELOW(generator, 17)), left.bits};
    case 1:
        return (Expression){TEXT(generator, "%s(%s, %s)", PICK(generator, "least", "most"), left.text, right.text),
                            bits};
    case 2:
        return (Expression){TEXT(generator, "least(most(%s, %s)", left.text,
                                 PICK(generator, "0), 255", "-32768), 32767", "-128), 127")),
                            16};
    case 3:
        return (Expression){
            TEXT(generator, "(%s %s %s ? %s : 7)", left.text, PICK(generator, "<", "==", ">="), right.text, right.text),
            bits};
    case 4:
        return (Expression){TEXT(generator, "(%s %s)", left.text,
                                 PICK(generator, "/ 3", "% 10", "/ 4", generator->is_kernel ? "& 63" : "/ (k + 1)")),
                            left.bits};
    case 5: {
        Expression difference = arithmetic(generator, left, "-", right);
        return difference.bits < FULL_BITS
                   ? (Expression){TEXT(generator, "__builtin_abs%s", difference.text), difference.bits}
                   : difference;
    }
    default: return arithmetic(generator, left, PICK(generator, "+", "+", "-", "*", "*", "&", "|", "^"), right);
    }
}

static const char *value_for(Generator *generator, unsigned array)
{
    const char *text = expression(generator, BELOW(generator, 3)).text;
    return generator->types[array] == FLOAT_TYPE
               ? TEXT(generator, "%s * 0.25f + (int16_t)%s", element(generator, array), text)
               : text;
}

/* A store to each channel of a pixel, nearly always by the same formula. */
static void write_store_group(Generator *generator)
{
    const char *index = generator->index, *value = NULL;
    unsigned count = 2 + BELOW(generator, 3), order = BELOW(generator, 4) == 0;
    generator->index = TEXT(generator, "(%s * %u + CHANNEL)", index, count);
    printf("{\n");
    for (unsigned i = 0; i < count; i++) {
        value = value && BELOW(generator, 8) ? value : value_for(generator, 0);
        printf("#define CHANNEL %u\na[%s] = %s;\n#undef CHANNEL\n", order ? count - 1 - i : i, generator->index, value);
    }
    printf("}\n");
    generator->index = index;
}

static void write_statement(Generator *generator)
{
    unsigned array = BELOW(generator, 2);
    const char *value = expression(generator, BELOW(generator, 3)).text;
    switch (BELOW(generator, 16)) {
    case 0:
    case 1:
    case 2: printf("sum %s %s;\n", PICK(generator, "+=", "+=", "+=", "-=", "^=", "|=", "*="), value); break;
    case 3: printf("last = %s(last, %s);\n", PICK(generator, "least", "most"), value); break;
    case 4: printf("last = %s;\n", value); break;
    case 5:
        printf("%c[%s] = %s;\n", 'a' + array, generator->index, PICK(generator, "0", "-1", "k", "(int8_t)(int)c[i]"));
        break;
    case 6: printf("shared[%s] += %s;\n", PICK(generator, "0", "1", "k"), value); break;
    case 7:
        printf("if (%s %s) ", value, PICK(generator, "> 20", "& 1", "> 20 && k", "== 3 || last > 9"));
        if (BELOW(generator, 4) == 0)
            printf("%s;\n", PICK(generator, "break", "continue", "return sum"));
        else
            write_statement(generator);
        break;
    case 8:
    case 9: write_store_group(generator); break;
    default: printf("%s = %s;\n", element(generator, array), value_for(generator, array));
    }
}

static void write_loop(Generator *generator)
{
    const char *bound =
        BELOW(generator, 3) ? "n" : PICK(generator, "1", "2", "4", "7", "8", "16", "19", "32", "64", "70");
    const char *first = PICK(generator, "0", "0", "0", "1", "k");
    generator->index = generator->variable = "(int)i";
    if (BELOW(generator, 4))
        generator->index = "i";
    printf("{ %s i;\n", PICK(generator, "int", "int", "int", "unsigned", "long", "size_t", "uint8_t", "short"));
    const char *end = "}";
    switch (BELOW(generator, 12)) {
    case 0: printf("for (i = %s; i <= %s; i++) {\n", first, bound); break;
    case 1: printf("for (i = 0; i != %s; i++) {\n", bound); break;
    case 2: printf("for (i = %s; i > %s; i--) {\n", bound, first); break;
    case 3: printf("for (i = %s; i-- > 0;) {\n", bound); break;
    case 4: printf("for (i = %s; i < %s; i += %s) {\n", first, bound, PICK(generator, "2", "3", "4", "k + 1")); break;
    case 5: printf("i = %s; do {\n", first), end = TEXT(generator, "} while (++i < %s);", bound); break;
    case 6:
        printf("i = 1; for (__typeof__(a + 0) end = a + %s; a %s end; a++, b++) {\n", bound,
               PICK(generator, "<", "!="));
        generator->index = "0";
        break;
    default: printf("for (i = %s; i < %s; i++) {\n", first, bound);
    }
    for (unsigned count = 1 + BELOW(generator, 5) / 2; count > 0; count--)
        write_statement(generator);
    printf("%s\n%s}\n", end, BELOW(generator, 3) ? "" : "sum += i;");
}

/* A loop of the kind found in codecs: channels, mirrored arrays, the sample before, filters and small local arrays. */
static void write_kernel(Generator *generator)
{
    generator->is_kernel = true;
    generator->index = "i";
    generator->variable = PICK(generator, "(int)i", "(int8_t)last", "k", "k");
    unsigned count = BELOW(generator, 2) ? 1 : 1 + BELOW(generator, 4), kind = BELOW(generator, 8);
    const char *bound = kind == 0 ? PICK(generator, "4", "8", "16") : BELOW(generator, 4) ? "n" : "59";
    printf("{ %s own[16], before = (int8_t)k; memset(own, 0, sizeof own);\n", types[generator->types[1]].name);
    printf("for (%s i = 0; i < %s; i++) {\n", PICK(generator, "int", "int", "unsigned"), bound);
    for (unsigned i = 0; i < count; i++) {
        generator->variable = BELOW(generator, 6) ? generator->variable : "(int8_t)(int)before";
        printf("int value%u = %s;\n", i, expression(generator, 1 + BELOW(generator, 3)).text);
    }
    if (kind == 1)
        printf("for (int j = 0; j < %u; j++) value0 = (int)((unsigned)value0 + (unsigned)(int)b[i + j] * "
               "(unsigned)(int)c[j]);\n",
               2 + BELOW(generator, 15));
    printf("before = %s;\n", element(generator, 1));
    const char *cast = generator->types[kind != 0 ? 0 : 1] == FLOAT_TYPE ? "(int16_t)" : "";
    if (kind == 0)
        printf("own[i] += %svalue0;\n", generator->types[1] == FLOAT_TYPE ? cast : "(uint32_t)");
    else if (kind == 2)
        printf("sum += value0;\n");
    else if (kind == 3)
        printf("if (value0 %s) %s;\n", PICK(generator, "& 4", "> 20"),
               PICK(generator, "a[i] = (int8_t)(int)b[i]", "sum += (int)c[i]", "{} else sum -= value0",
                    "last = least(last, value0)", "sum *= value0 | 1", "a[i] = 3; else sum ^= (int)b[i + 1]"));
    for (unsigned i = 0; i < count && (kind == 1 || kind > 3); i++)
        printf("a[%s * %u + %u] = %svalue%u;\n", count == 1 && kind == 4 ? "(99 - i)" : "i", count, i, cast, i);
    printf("}\nsum += (int)own[1] * 3U + (unsigned)(int)own[3] + (unsigned)(int)own[7] + (unsigned)(int)before; }\n");
    generator->is_kernel = false;
}

/* Neighbouring results that share their sums and differences, in place or not. */
static void write_butterfly(Generator *generator)
{
    unsigned lanes = 2U << BELOW(generator, 2), gap = lanes + BELOW(generator, 3);
    const char *type = generator->types[0] == FLOAT_TYPE ? "float" : "uint32_t";
    const char *source = generator->types[0] == generator->types[1] ? PICK(generator, "a", "b") : "a";
    printf("{\n");
    for (unsigned i = 0; i < lanes; i++)
        printf("%s p%u = (%s)%s[%u] + a[%u], q%u = (%s)%s[%u] - a[%u];\n", type, i, type, source, i, gap + i, i, type,
               source, i, gap + i);
    for (unsigned half = 0; half < 2; half++) {
        unsigned turn = BELOW(generator, lanes), signs = BELOW(generator, 16);
        bool reads_again = BELOW(generator, 4) == 0;
        for (unsigned i = 0; i < lanes; i++)
            printf("a[%u] = (p%u %c q%u) %s;\n", half * gap + i, i, "+-"[signs >> i & 1], i ^ turn,
                   reads_again    ? TEXT(generator, "- %s[%u]", source, i + turn)
                   : *type == 'f' ? "* 0.25f"
                                  : "* k");
    }
    printf("}\n");
}

/* Runs of stores, in any order, that each pick from the same few values. A value is worked out when first wanted. */
static void write_picked_values(Generator *generator)
{
    unsigned lanes = 2U << BELOW(generator, 3), order = BELOW(generator, 4), declared = 0;
    printf("{\n");
    for (unsigned run = 0; run < 4; run++) {
        unsigned kept = BELOW(generator, 2) ? lanes - 1 : BELOW(generator, lanes), turn = BELOW(generator, lanes);
        for (unsigned i = 0; i < lanes; i++) {
            unsigned picked = (i & kept) ^ turn;
            if (!(declared >> picked & 1))
                printf("__auto_type picked%u = b[%u] * 3U + 1;\n", picked, picked);
            declared |= 1U << picked;
            printf("a[%u] = picked%u;\n", (run ^ order) * lanes + i, picked);
        }
    }
    printf("}\n");
}

/* The same statement for each of some neighbouring elements, in a shuffled order. */
static void write_store_run(Generator *generator)
{
    unsigned count = 2 + BELOW(generator, 16), order = BELOW(generator, 3) ? 0 : BELOW(generator, 4);
    generator->index = "LANE";
    generator->variable = "LANE";
    printf("#define STEP { a[LANE] = %s; }\n",
           BELOW(generator, 3) ? value_for(generator, 0)
                               : PICK(generator, "sum >> LANE % 4 * 8", "(n * 999331) >> (3 - LANE % 4) * 8",
                                      "sum >> LANE % 2 * 16", "LANE * 5"));
    for (unsigned i = 0; i < count; i++)
        printf("#define LANE %u\nSTEP\n#undef LANE\n%s", i ^ order, BELOW(generator, 20) ? "" : "sum += (int)b[1];\n");
    printf("#undef STEP\n");
}

static const char *member(Generator *generator)
{
    unsigned index = BELOW(generator, 4);
    const char *field = PICK(generator, "bytes", "halves", "words", "words", "pair.low", "pair.high", "pair.whole");
    return TEXT(generator, "%s.%s%s", PICK(generator, "x", "y"), field,
                *field == 'p'          ? ""
                : BELOW(generator, 12) ? TEXT(generator, "[%u]", index)
                                       : "[k & 3]");
}

static void write_aggregate_step(Generator *generator)
{
    switch (BELOW(generator, 10)) {
    case 0: printf("%s;\n", PICK(generator, "x = y", "y = x", "x = turned(y)", "kept = x", "y = kept")); break;
    case 1: printf("memset(x.bytes + %u, k, %u);\n", BELOW(generator, 8), BELOW(generator, 9)); break;
    case 2:
        printf("memcpy(y.bytes + %u, %s + %u, %u);\n", BELOW(generator, 8), PICK(generator, "x.bytes", "kept.bytes"),
               BELOW(generator, 8), BELOW(generator, 9));
        break;
    case 3:
    case 4: printf("sum = sum * 3 + %s;\n", member(generator)); break;
    default: printf("%s = %s + sum;\n", member(generator), member(generator));
    }
}

/* Blocks that jump among each other, into each other's loops too, until their fuel runs out. */
static void write_maze(Generator *generator, unsigned number)
{
    unsigned count = 3 + BELOW(generator, 6);
    generator->index = generator->variable = "fuel";
    printf("{ Mixed x = {{1, 2, 3}}, y = kept; int fuel = n, state = k;\n");
    for (unsigned i = 0; i < count; i++) {
        unsigned target = BELOW(generator, count + 1);
        printf("label%u_%u:;\n", number, i);
        for (unsigned steps = BELOW(generator, 3); steps > 0; steps--)
            write_aggregate_step(generator);
        if (BELOW(generator, 3) == 0) {
            printf("switch (%s) {\n", PICK(generator, "state", "(int)(sum & 15) - 2", "(uint8_t)sum >> 5"));
            for (int label = -1, end = (int)BELOW(generator, 12); label < end; label += 1 + (BELOW(generator, 4) == 0))
                printf("case %d: %s\n", label,
                       BELOW(generator, 5) ? TEXT(generator, "state = %u; break;",
                                                  BELOW(generator, 2) ? BELOW(generator, 900) : BELOW(generator, 4))
                                           : "");
            printf("default: %s; }\nsum += state;\n", PICK(generator, "state = 1", "state++", "break"));
        }
        const char *test =
            PICK(generator, "state == 1", "state", "k > 2", "sum & 4", "k > 2 && sum & 1", "state > 1 || k == 1");
        printf("if (%s%s) { %s; goto label%u_%u; }\n", target <= i ? "fuel > 0 && fuel-- && " : "",
               TEXT(generator, "(%s)", test),
               PICK(generator, "state = 0", "state = 1", "shared[1]++", "sum += shared[1]", ""), number, target);
    }
    printf("label%u_%u: sum += x.words[0] + y.pair.high + state; }\n", number, count);
}

static void write_function(Generator *generator, unsigned number)
{
    unsigned *own = generator->types;
    for (unsigned i = 0; i < 3; i++)
        own[i] = i > 0 && BELOW(generator, 3) ? own[0] : BELOW(generator, COUNT_OF(types));
    bool is_restricted = BELOW(generator, 4) == 0;
    printf("%s uint64_t f%u(%s *%s a, %s *b, const %s *c, int n, int k) {\n%s sum = 1; int last = 5;\n",
           PICK(generator, "static", "__attribute__((noinline))"), number, types[own[0]].name,
           is_restricted ? "restrict" : "", types[own[1]].name, types[own[2]].name,
           PICK(generator, "uint32_t", "uint32_t", "uint64_t"));
    for (unsigned part = 0; part < 3; part++) {
        unsigned kind = BELOW(generator, 16);
        if (kind == 0)
            printf("for (int round = 0; round < %s; round++, b++)\n", PICK(generator, "2", "3", "k"));
        if (kind < 6)
            write_loop(generator);
        else if (kind < 8)
            write_store_run(generator);
        else if (kind < 10)
            write_maze(generator, part);
        else if (kind == 10)
            write_butterfly(generator);
        else if (kind == 11 && own[0] == own[1])
            write_picked_values(generator);
        else
            write_kernel(generator);
        if (BELOW(generator, 3))
            break;
    }
    printf("return sum * 3 + last;\n}\nstatic void test%u(void) { TEST(f%u, %s, %s, %s, %d); }\n", number, number,
           types[own[0]].name, types[own[1]].name, types[own[2]].name, is_restricted);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: generate-loops SEED\n", stderr);
        return 2;
    }
    Generator generator = {.arena = arena_create(), .random = strtoull(argv[1], NULL, 10)};
    printf("#include \"loops.h\"\n");
    for (unsigned i = 0; i < FUNCTION_COUNT; i++)
        write_function(&generator, i);
    printf("int main(void) {\n");
    for (unsigned i = 0; i < FUNCTION_COUNT; i++)
        printf("test%u();\n", i);
    printf("}\n");
    arena_destroy(&generator.arena);
    return 0;
}
