/* The compiler from patterns to trees of tests. */
#pragma once

#include "rules/rules.h"

void build_matcher(RuleSet *set, Arena *arena, Arena scratch);

enum { MAX_PATH = 5 * MAX_REGISTERS };

/* Lists the tests of one variant, the root's opcode first, and returns their number. */
uint32_t trace_pattern(const RuleSet *set, const Rule *rule, uint32_t swaps, Test *tests);
/* Whether the tests say all there is to say, so that of two variants with the same tests one is enough. */
bool is_decided_by_tests(const RuleSet *set, const Rule *rule);
