/* Prints a random program for 64 lanes at once: functions whose branches, loops, switches and gotos test a
 * mix of values that all lanes share and values of their own. Usage: generate-lanes SEED. It has no undefined
 * behaviour, and every way back costs fuel, so it ends. */
#include "harness/random.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { FUNCTIONS = 12, VARIABLES = 6, LABELS = 4, MAX_NESTING = 4, TABLE_SIZE = 8 };

typedef struct {
    uint64_t random;
    unsigned function, labels_placed;
    unsigned own_share; /* how often, in eighths, a statement works on the lane's own values */
    bool uses_gotos;
} Generator;

static const char *const types[] = {"uint32_t", "int32_t", "uint32_t", "uint64_t", "int64_t",
                                    "uint8_t",  "int8_t",  "uint16_t", "int16_t",  "_Bool"};

static bool draws_own(Generator *generator) { return BELOW(generator, 8) < generator->own_share; }

static void print_variable(Generator *generator, bool is_own)
{
    printf("%s%u", is_own ? "own" : "shared", BELOW(generator, VARIABLES));
}

/* Each # is an operand. */
static void print_expression(Generator *generator, bool may_be_own, unsigned depth)
{
    static const char *const constants[] = {"0",   "1",   "3",      "-1",      "16",         "65",
                                            "255", "-77", "0xffff", "0x12345", "0x80000000", "0x123456789a"};
    static const char *const forms[] = {"((uint32_t)# + (uint32_t)#)",
                                        "((uint64_t)# + #)",
                                        "((uint64_t)# - #)",
                                        "((uint32_t)# - (uint32_t)#)",
                                        "((uint32_t)# * (uint32_t)#)",
                                        "((uint64_t)# * #)",
                                        "(# & #)",
                                        "(# | #)",
                                        "(# ^ #)",
                                        "(~#)",
                                        "(# < #)",
                                        "(# == #)",
                                        "(# && #)",
                                        "(# || #)",
                                        "(# > # ? # : #)",
                                        "((uint32_t)# << (# & 31))",
                                        "((uint64_t)# >> (# & 63))",
                                        "((int32_t)# >> (# & 31))",
                                        "((uint64_t)# << (# & 63))",
                                        "((uint32_t)# / ((uint32_t)# | 1))",
                                        "((int64_t)# % ((# & 0xffffffffff) + 1))",
                                        "((uint32_t)# >> 8 & 255)",
                                        "((int16_t)#)",
                                        "((uint8_t)#)",
                                        "__builtin_popcountll(#)",
                                        "__builtin_clz(# | 1)",
                                        "__builtin_bswap32(#)",
                                        "table[# & 7]",
                                        "primes[# & 7]",
                                        "((int32_t)((float)(int16_t)# * 0.75f - (float)(uint8_t)#))"};
    if (depth == 0 || BELOW(generator, 4) == 0) {
        if (BELOW(generator, 4) == 0)
            printf("(%s)", PICK_FROM(generator, constants));
        else
            print_variable(generator, may_be_own && BELOW(generator, 3));
        return;
    }
    const char *form = PICK_FROM(generator, forms);
    for (form = !may_be_own && *form == 't' ? "(~#)" : form; *form; form++) {
        if (*form == '#')
            print_expression(generator, may_be_own, depth - 1);
        else
            putchar(*form);
    }
}

static void print_statements(Generator *generator, unsigned nesting, bool is_in_loop);

/* In a statement, V is a variable, E an expression, C a condition, L a label, N the nesting, B a block, and R a loop's
 * body. */
static void print_statement(Generator *generator, const char *form, unsigned nesting, bool is_in_loop)
{
    bool is_own = draws_own(generator);
    for (; *form; form++) {
        switch (*form) {
        case 'V': print_variable(generator, is_own); break;
        case 'E': print_expression(generator, is_own, 3); break;
        case 'C':
            printf("(");
            print_expression(generator, is_own, 2);
            printf(" & 7) < %u", 1 + BELOW(generator, 6));
            break;
        case 'L': printf("label%u", BELOW(generator, LABELS)); break;
        case 'N': printf("%u", nesting); break;
        case 'F': printf("function%u", BELOW(generator, generator->function)); break;
        case 'B':
        case 'R':
            puts("{");
            print_statements(generator, nesting + 1, is_in_loop || *form == 'R');
            putchar('}');
            break;
        default: putchar(*form);
        }
    }
    putchar('\n');
}

static void print_statements(Generator *generator, unsigned nesting, bool is_in_loop)
{
    static const char *const simple[] = {"V = E;", "V = E;", "V ^= E;", "V = (uint64_t)V + 1;", "table[E & 7] = E;"};
    static const char *const compound[] = {
        "if (C) B",
        "if (C) B else B",
        "if (C) B else B",
        "for (roundN = E & 3; roundN > 0; roundN--) R",
        "do R while (C && fuel-- > 0);",
        "while (C && fuel-- > 0) R",
        "switch (E & 7) { case 0: B break; case 1: case 2: B case 5: B break; default: B }"};
    static const char *const leaps[] = {"if (C) break;", "if (C) continue;", "if (C) { V = E; break; }"};
    static const char *const calls[] = {"if (C && fuel-- > 20) own0 = F(E, seed);",
                                        "if (fuel-- > 20) own1 ^= (C ? F : F)(E, seed + 1);"};
    for (unsigned count = 1 + BELOW(generator, nesting ? 3 : 8); count > 0; count--) {
        unsigned choice = BELOW(generator, 20);
        if (generator->labels_placed < LABELS && BELOW(generator, 6) == 0)
            printf("label%u:;\n", generator->labels_placed++);
        print_statement(generator,
                        choice < 7 && nesting < MAX_NESTING - 1        ? PICK_FROM(generator, compound)
                        : choice < 9 && is_in_loop                     ? PICK_FROM(generator, leaps)
                        : choice < 11 && generator->uses_gotos         ? "if (C && fuel-- > 0) goto L;"
                        : choice == 11 && nesting                      ? "if (C) return E;"
                        : choice == 12 && generator->function % 4 == 1 ? PICK_FROM(generator, calls)
                                                                       : PICK_FROM(generator, simple),
                        nesting, is_in_loop);
    }
}

static void print_function(Generator *generator)
{
    generator->labels_placed = 0;
    generator->own_share = 1 + BELOW(generator, 6);
    generator->uses_gotos = BELOW(generator, 2);
    printf("__attribute__((noinline)) static uint64_t function%u(uint64_t own, uint64_t seed)\n{\n",
           generator->function);
    printf("int fuel = 24, round0 = 0, round1 = 0, round2 = 0;\nuint32_t table[%d] = {0};\nseed = uniform(seed);\n",
           TABLE_SIZE);
    for (unsigned i = 0; i < VARIABLES; i++) {
        printf("%s shared%u = mix(seed, %u);\n", PICK_FROM(generator, types), i, i);
        printf("%s own%u = mix(own, %u);\n", PICK_FROM(generator, types), i, i);
    }
    print_statements(generator, 0, false);
    while (generator->labels_placed < LABELS)
        printf("label%u:;\n", generator->labels_placed++);
    for (unsigned i = 0; i < VARIABLES; i++)
        printf("own = mix(mix(own, shared%u), own%u) + table[%u];\n", i, i, i);
    puts("return own + fuel;\n}");
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 2) {
        fputs("usage: generate-lanes SEED\n", stderr);
        return 2;
    }
    Generator generator = {.random = strtoull(arguments[1], NULL, 10)};
    puts("#include \"lanes.h\"\nstatic const uint32_t primes[] = {2, 3, 5, 7, 11, 13, 17, 19};");
    for (; generator.function < FUNCTIONS; generator.function++)
        print_function(&generator);
    puts("static void lane_main(unsigned lane)\n{");
    for (unsigned i = 0; i < FUNCTIONS; i++)
        printf("for (unsigned seed = 0; seed < 3; seed++)\n"
               "    printf(\"function%u lane %%u: %%llx\\n\", lane, (unsigned long long)function%u(sample(lane + 64 * "
               "seed), seed));\n",
               i, i);
    puts("}");
    return 0;
}
