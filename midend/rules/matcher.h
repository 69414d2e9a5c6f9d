/* The compiler from patterns to trees of tests. */
#pragma once

#include "rules/rules.h"

void build_matcher(RuleSet *set, Arena *arena, Arena scratch);

enum { MAX_SCREENS_IN_PATH = 16, MAX_PATH = 6 * MAX_REGISTERS + MAX_SCREENS_IN_PATH };

/* The tests of one variant, the root's opcode first, and the term that each register then stands for. */
typedef struct {
    const RuleSet *set;
    const Rule *rule;
    Test tests[MAX_PATH];
    uint32_t count;
    uint8_t used;
    TermId registers[MAX_REGISTERS];
    uint8_t declared[MAX_REGISTERS]; /* the dimensions that the signature of the user fixes */
} Trace;

void trace_pattern(Trace *trace, const RuleSet *set, const Rule *rule, uint32_t swaps);
/* Compiles a guard into a screen and at most MAX_SCREEN_STEPS steps. False if it cannot be done. */
bool compile_screen(const Trace *trace, TermId guard, Screen *screen, ScreenStep *steps);
/* Whether the tests say all there is to say, so that of two variants with the same tests one is enough. */
bool is_decided_by_tests(const RuleSet *set, const Rule *rule);
