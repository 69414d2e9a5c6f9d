/* The compiler from patterns to trees of tests. */
#pragma once

#include "rules/rules.h"

void build_matcher(RuleSet *set, Arena *arena, Arena scratch);

enum { MAX_PATH = 5 * MAX_REGISTERS };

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
/* Returns the screen's first step, or 0 if it would be empty. */
uint32_t add_screen(RuleSet *set, Arena *arena, const Trace *trace);
/* Whether the tests say all there is to say, so that of two variants with the same tests one is enough. */
bool is_decided_by_tests(const RuleSet *set, const Rule *rule);
