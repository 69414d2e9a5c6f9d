/* A benchmark, not a test: how the combiner's time on an IR file grows with ten times the rules. Each extra rule is a
 * generic one with its operations exchanged at random for others of the same signature, so shapes and guards are as in
 * real rules. Such rules are false, so they need a feature that is absent, and are dropped after their guards' screens.
 */
#include "samples.h"

#include "ir/text.h"
#include "rules/matcher.h"

#include <stdio.h>
#include <time.h>

enum { FACTOR = 10, ROUNDS = 9 };

static Opcode random_sibling(Sandbox *sandbox, Opcode op)
{
    static const Opcode families[][2] = {{OP_ADD, OP_ASHR}, {OP_SMIN, OP_UMAX}, {OP_EQ, OP_SLE}, {OP_FOEQ, OP_FUNO}};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (op >= families[i][0] && op <= families[i][1])
            return families[i][0] + random_below(sandbox, families[i][1] - families[i][0] + 1U);
    return op;
}

static TermList copy_list(RuleSet *set, Arena *arena, TermList list, uint32_t shift)
{
    TermList copy = {set->links.count, list.count};
    for (uint32_t i = 0; i < list.count; i++) {
        TermId term = listed_term(set, list, i) + shift;
        list_push(arena, &set->links, term);
    }
    return copy;
}

static void add_sibling_rule(Sandbox *sandbox, RuleSet *set, Arena *arena, Rule rule)
{
    uint32_t shift = set->terms.count - rule.scope.first_term;
    for (unsigned i = 0; i < rule.scope.term_count; i++) {
        Term term = *term_at(set, rule.scope.first_term + i);
        term.operands = copy_list(set, arena, (TermList){term.operands, term.operand_count}, shift).first;
        if (term.kind == TERM_CALL && term.traits & TERM_IS_MATCHED)
            term.operation = random_sibling(sandbox, term.operation);
        list_push(arena, &set->terms, term);
    }
    rule.scope.first_term += shift;
    rule.pattern += shift;
    rule.guards = copy_list(set, arena, rule.guards, shift);
    rule.matched = copy_list(set, arena, rule.matched, shift);
    rule.features = 1;
    list_push(arena, &set->rules, rule);
}

static double time_combiner(const RuleSet *set, const char *path)
{
    Sandbox sandbox;
    open_sandbox(&sandbox, NULL);
    rule_book_of(sandbox.module)->set = set;
    const SourceFile *file = read_source(&sandbox.sources, path);
    if (!file)
        report_fatal(&sandbox.diagnostics, NO_POSITION, "cannot read '%s'", path);
    Arena scratch = arena_create();
    read_module(sandbox.module, file->text, file->start, scratch);
    clock_t start = clock();
    for (SymbolId id = 1; id < sandbox.module->symbols.count; id++) {
        symbol_at(sandbox.module, id)->features = 0;
        if (symbol_at(sandbox.module, id)->body)
            combine_function(symbol_at(sandbox.module, id)->body, RULES_COMBINE);
    }
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    arena_destroy(&scratch);
    sources_destroy(&sandbox.sources);
    close_sandbox(&sandbox);
    return seconds;
}

int main(int argument_count, char **arguments)
{
    if (argument_count != 2) {
        fputs("usage: rule-scaling FILE.ll\n", stderr);
        return 2;
    }
    Sandbox sandbox;
    open_sandbox(&sandbox, NULL);
    RuleSet sets[] = {generic_rules, generic_rules};
    for (uint32_t i = 0; i < (FACTOR - 1) * generic_rules.rules.count; i++)
        add_sibling_rule(&sandbox, &sets[1], &sandbox.module->arena,
                         generic_rules.rules.items[i % generic_rules.rules.count]);
    Arena scratch = arena_create();
    build_matcher(&sets[1], &sandbox.module->arena, scratch);
    double best[2] = {0};
    for (unsigned round = 0; round < 2 * ROUNDS; round++) {
        double seconds = time_combiner(&sets[round % 2], arguments[1]);
        best[round % 2] = round < 2 || seconds < best[round % 2] ? seconds : best[round % 2];
    }
    printf("%u rules: %.1f ms; %u rules: %.1f ms; ratio %.2f\n", sets[0].rules.count, best[0] * 1000,
           sets[1].rules.count, best[1] * 1000, best[1] / best[0]);
    arena_destroy(&scratch);
    close_sandbox(&sandbox);
    return 0;
}
