/* Watches the rule engine. Routine rewrites are only counted, which keeps an explanation both short and quick. */
#include "report/trail.h"

#include "report/expression.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { OUTCOME_MISSED = 1, OUTCOME_FIRED = 2 };

bool is_wanted_name(const char *pattern, const char *name) { return !pattern || fnmatch(pattern, name, 0) == 0; }

/* Constant folding, identities such as x + 0, and the steps that every operation takes on its way to an instruction. */
static bool is_routine(const Function *fn, const Rewrite *rewrite)
{
    const Rule *rule = rewrite->rule;
    if (!rule)
        return strcmp(rewrite->name, "constant-folding") == 0;
    if (rule->phases & RULES_SELECT) /* one instruction for several operations is worth seeing */
        return rule->pattern_size < 2 || is_pinned(fn, rewrite->old);
    return !(rule->phases & (RULES_COMBINE | RULES_TARGET | RULES_LOWER | RULES_FORM)) ||
           strcmp(rule_text(fn->module->rules->set, rule->path), "midend/combine/identities.rules") == 0;
}

static void count_firing(Trail *trail, const char *name)
{
    Arena *arena = &trail->module->arena;
    uint32_t *place = table_slot(arena, &trail->count_places, (uintptr_t)name);
    if (!*place) {
        list_push(arena, &trail->counts, (RuleCount){name, 0});
        *place = trail->counts.count;
    }
    trail->counts.items[*place - 1].count++;
}

static uint64_t outcome_key(const char *name, const Location *location)
{
    return hash_step(hash_step((uintptr_t)name, (uintptr_t)location->line_text), location->column);
}

static void add_step(Trail *trail, const Function *fn, const Rewrite *rewrite)
{
    Module *module = trail->module;
    const RuleSet *set = module->rules->set;
    Step step = {.function = fn->symbol,
                 .function_position =
                     written_position(module->diagnostics->sources, symbol_at(module, fn->symbol)->position),
                 .location = locate(module->diagnostics->sources, fn->nodes[rewrite->old].position),
                 .name = rewrite->name,
                 .obstacle = rewrite->obstacle,
                 .sequence = rewrite->sequence};
    uint32_t *outcomes = table_slot(&module->arena, &trail->outcomes, outcome_key(step.name, &step.location));
    if (!rewrite->new && *outcomes)
        return;
    *outcomes |= rewrite->new ? OUTCOME_FIRED : OUTCOME_MISSED;
    if (rewrite->rule) {
        step.rule_path = rule_text(set, rewrite->rule->path);
        step.rule_line = rewrite->rule->line;
        step.is_for_target = strncmp(step.rule_path, "midend/", strlen("midend/")) != 0;
    }
    step.is_for_target |= node_op(fn, rewrite->old) >= OP_GENERIC_COUNT;
    trail->before.length = trail->after.length = 0;
    describe_rewrite(&trail->before, &trail->after, fn, set, rewrite);
    step.before = arena_string(&module->arena, trail->before.text, trail->before.length);
    if (rewrite->new)
        step.after = arena_string(&module->arena, trail->after.text, trail->after.length);
    list_push(&module->arena, &trail->steps, step);
}

static void observe(void *observer, Function *fn, const Rewrite *rewrite)
{
    Trail *trail = observer;
    const ReportRequest *request = trail->request;
    if (!is_wanted_name(request->function_pattern, symbol_name(fn->module, fn->symbol)) ||
        !is_wanted_name(request->rule_pattern, rewrite->name))
        return;
    if (rewrite->new && request->counts_rules)
        count_firing(trail, rewrite->name);
    bool is_of_intrinsic = !rewrite->rule && node_op(fn, rewrite->old) >= OP_GENERIC_COUNT;
    if (request->shows_routine || request->rule_pattern || is_of_intrinsic || !is_routine(fn, rewrite))
        add_step(trail, fn, rewrite);
    else if (rewrite->new)
        ++*table_slot(&fn->module->arena, &trail->routine_counts, fn->symbol);
}

void start_trail(Trail *trail, Module *module, const ReportRequest *request)
{
    *trail = (Trail){.request = request, .module = module};
    RuleBook *book = rule_book_of(module);
    book->observer = trail;
    book->fired = observe;
    book->missed = request->shows_missed ? observe : NULL;
}

static int compare_numbers(uint64_t first, uint64_t second) { return (first > second) - (first < second); }

static int compare_steps(const void *left, const void *right)
{
    const Step *first = left, *second = right;
    int order = compare_numbers(pair_key(first->function_position, first->function),
                                pair_key(second->function_position, second->function));
    if (order == 0 && first->location.path != second->location.path)
        order = strcmp(first->location.path ? first->location.path : "",
                       second->location.path ? second->location.path : "");
    order = order ? order : compare_numbers(first->location.line, second->location.line);
    order = order ? order : compare_numbers(first->sequence, second->sequence);
    return order ? order : strcmp(first->name, second->name);
}

void finish_trail(Trail *trail)
{
    /* A rule that was stopped at first, and fired there later, was not missed. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < trail->steps.count; i++) {
        const Step *step = &trail->steps.items[i];
        if (step->after || table_get(&trail->outcomes, outcome_key(step->name, &step->location)) == OUTCOME_MISSED)
            trail->steps.items[kept++] = *step;
    }
    trail->steps.count = kept;
    if (kept > 0)
        qsort(trail->steps.items, kept, sizeof(Step), compare_steps);
    output_free(&trail->before);
    output_free(&trail->after);
}
