/* Compiles patterns into a tree of tests for each phase and root opcode. Patterns that begin alike share tests, so the
 * cost of matching a node follows what the node looks like, and hardly the number of rules. The tree only filters:
 * the engine checks each candidate in full. */
#include "rules/matcher.h"

#include "support/table.h"

#include <stdlib.h>

/* The tests of one variant, in the order of their registers. */
typedef struct {
    const Test *tests;
    uint32_t count, root;
} Path;

typedef struct {
    uint64_t key;
    uint32_t rule;
} RankedRule;

typedef struct {
    RuleSet *set;
    Arena *arena, scratch;
    List(Path) paths;
    Table screens; /* by hash: an index plus one */
} Compiler;

/* The builder puts a constant operand second, so only one order can match. */
static bool can_match(const RuleSet *set, const Rule *rule, uint32_t commutative, uint32_t swaps)
{
    for (unsigned slot = 0; slot < rule->matched.count; slot++) {
        if (!(commutative >> slot & 1))
            continue;
        const Term *call = term_at(set, listed_term(set, rule->matched, slot));
        unsigned swap = swaps >> slot & 1;
        if (term_at(set, term_operand(set, call, swap))->traits & TERM_IS_CONSTANT &&
            !(term_at(set, term_operand(set, call, !swap))->traits & TERM_IS_CONSTANT))
            return false;
    }
    return true;
}

static int compare_tests(const Test *left, const Test *right)
{
    if (left->kind != right->kind)
        return left->kind - right->kind;
    if (left->subject != right->subject)
        return left->subject - right->subject;
    return left->key != right->key ? left->key - right->key : (int)left->next - (int)right->next;
}

/* Whether a path from `first` on has the same tests, before the one that accepts. */
static bool is_repeated(const Compiler *compiler, uint32_t first, const Test *tests, uint32_t count)
{
    for (const Path *path = compiler->paths.items + first; path < compiler->paths.items + compiler->paths.count; path++)
        if (path->count == count && !memcmp(path->tests, tests + 1, (count - 1) * sizeof *tests))
            return true;
    return false;
}

/* The builder tries only rules that need neither counts of uses nor an analysis: those come with the worklist. */
static bool is_eager(const RuleSet *set, const Rule *rule)
{
    for (unsigned i = 0; i < rule->scope.term_count; i++)
        if (term_at(set, rule->scope.first_term + i)->kind == TERM_FACT)
            return false;
    return rule->result_size <= 1 && rule->pattern_size <= 2 && !rule->profit_count;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = hash_step(hash, ((const uint8_t *)bytes)[i]);
    return hash;
}

/* Equal screens are one, so that rules with the same shape share the guards that they begin with. */
static void add_screen_test(Compiler *compiler, Trace *trace, TermId guard)
{
    RuleSet *set = compiler->set;
    Screen screen;
    ScreenStep steps[MAX_SCREEN_STEPS];
    if (!compile_screen(trace, guard, &screen, steps) || set->screens.count == UINT16_MAX)
        return;
    size_t length = screen.step_count * sizeof *steps;
    uint32_t *entry = table_slot(&compiler->scratch, &compiler->screens,
                                 hash_bytes(hash_bytes(0, &screen, sizeof screen), steps, length));
    const Screen *known = *entry ? &set->screens.items[*entry - 1] : NULL;
    screen.first_step = known ? known->first_step : 0;
    if (!known || memcmp(known, &screen, sizeof screen) != 0 ||
        (length && memcmp(&set->steps.items[known->first_step], steps, length) != 0)) {
        screen.first_step = set->steps.count;
        list_push(compiler->arena, &set->screens, screen);
        *entry = set->screens.count;
        for (unsigned i = 0; i < screen.step_count; i++)
            list_push(compiler->arena, &set->steps, steps[i]);
    }
    trace->tests[trace->count++] = (Test){.kind = TEST_SCREEN, .key = (uint16_t)(*entry - 1)};
}

static void add_variant(Compiler *compiler, Trace *trace, Variant variant)
{
    RuleSet *set = compiler->set;
    for (unsigned i = 0; i < trace->rule->guards.count && i < MAX_SCREENS_IN_PATH; i++)
        add_screen_test(compiler, trace, listed_term(set, trace->rule->guards, i));
    trace->tests[trace->count] = (Test){.kind = TEST_ACCEPT, .next = set->variants.count};
    unsigned trees = trace->rule->phases | (is_eager(set, trace->rule) ? trace->rule->phases << PHASE_COUNT : 0);
    list_push(compiler->arena, &set->variants, variant);
    const Test *tests = arena_copy(&compiler->scratch, trace->tests + 1, trace->count * sizeof *tests);
    for (unsigned tree = 0; tree < TREE_COUNT; tree++)
        if (trees >> tree & 1)
            list_push(&compiler->scratch, &compiler->paths,
                      (Path){tests, trace->count, trace->tests[0].key * TREE_COUNT + tree});
}

static void add_variants(Compiler *compiler, uint32_t index)
{
    RuleSet *set = compiler->set;
    const Rule *rule = &set->rules.items[index];
    uint32_t commutative = 0, swaps = 0, first_path = compiler->paths.count;
    for (unsigned slot = 0; slot < rule->matched.count; slot++) {
        const Term *term = term_at(set, listed_term(set, rule->matched, slot));
        commutative |= (uint32_t)(term->kind == TERM_CALL && definition_at(set, term->operation)->is_commutative)
                       << slot;
    }
    bool merges_twins = is_decided_by_tests(set, rule);
    do {
        Trace trace;
        trace_pattern(&trace, set, rule, swaps);
        if (can_match(set, rule, commutative, swaps) &&
            !(merges_twins && is_repeated(compiler, first_path, trace.tests, trace.count)))
            add_variant(compiler, &trace, (Variant){index, swaps});
        swaps = (swaps - commutative) & commutative; /* the next subset */
    } while (swaps);
}

/* Lower is tried first. */
static uint64_t rank_of(const RuleSet *set, const Rule *rule)
{
    Phase phase = (Phase)__builtin_ctz(rule->phases);
    unsigned constants = 0;
    for (unsigned slot = 0; slot < rule->matched.count; slot++) {
        const Term *term = term_at(set, listed_term(set, rule->matched, slot));
        for (unsigned i = 0; i < term->operand_count; i++)
            constants += (term_at(set, term_operand(set, term, i))->traits & TERM_IS_CONSTANT) != 0;
    }
    uint64_t generality = UINT32_MAX - ((uint32_t)rule->pattern_size << 16 | constants);
    if (phase <= PHASE_TARGET)
        return (uint64_t)rule->result_size << 32 | generality;
    return (uint64_t)phase << 48 | (phase <= PHASE_EXPAND ? 0 : generality);
}

static int compare_ranks(const void *first, const void *second)
{
    const RankedRule *left = first, *right = second;
    return left->key != right->key ? (left->key < right->key ? -1 : 1) : (int)left->rule - (int)right->rule;
}

/* Every path ends in a test of its own, so two always differ before one ends. */
static int compare_paths(const void *first, const void *second)
{
    const Path *left = first, *right = second;
    int order = (int)left->root - (int)right->root;
    for (uint32_t i = 0; !order && i < left->count; i++)
        order = compare_tests(&left->tests[i], &right->tests[i]);
    return order;
}

static const Path *end_of_run(const Path *path, const Path *end, uint32_t depth)
{
    const Path *next = path + 1;
    while (next < end && !compare_tests(&next->tests[depth], &path->tests[depth]))
        next++;
    return next;
}

/* Lays out the distinct tests that sorted paths have at `depth`, and then what follows each. */
static uint32_t add_siblings(Compiler *compiler, const Path *begin, const Path *end, uint32_t depth)
{
    RuleSet *set = compiler->set;
    uint32_t first = set->tests.count;
    for (const Path *path = begin; path < end; path = end_of_run(path, end, depth))
        list_push(compiler->arena, &set->tests, path->tests[depth]);
    list_last(&set->tests).is_last = true;
    for (Test *test = &list_last(&set->tests); test > set->tests.items + first; test--)
        if (test->kind <= TEST_KIND && test[-1].kind == test->kind && test[-1].subject == test->subject)
            test[-1].skip = test->skip + 1;
    uint32_t index = first;
    for (const Path *path = begin, *next; path < end; path = next, index++) {
        next = end_of_run(path, end, depth);
        if (path->tests[depth].kind != TEST_ACCEPT) {
            uint32_t following = add_siblings(compiler, path, next, depth + 1);
            set->tests.items[index].next = following;
        }
    }
    return first;
}

void build_matcher(RuleSet *set, Arena *arena, Arena scratch)
{
    Compiler compiler = {.set = set, .arena = arena, .scratch = scratch};
    RankedRule *ranked = arena_array(&compiler.scratch, RankedRule, set->rules.count);
    for (uint32_t i = 0; i < set->rules.count; i++)
        ranked[i] = (RankedRule){rank_of(set, &set->rules.items[i]), i};
    qsort(ranked, set->rules.count, sizeof *ranked, compare_ranks);
    memset(&set->variants, 0, sizeof set->variants);
    memset(&set->tests, 0, sizeof set->tests);
    memset(&set->steps, 0, sizeof set->steps);
    memset(&set->screens, 0, sizeof set->screens);
    for (uint32_t i = 0; i < set->rules.count; i++)
        add_variants(&compiler, ranked[i].rule);

    set->roots.count = set->roots.capacity = set->operations.count;
    set->roots.items = arena_array(arena, Roots, set->roots.count);
    if (!compiler.paths.count)
        return;
    const Path *end = compiler.paths.items + compiler.paths.count;
    qsort(compiler.paths.items, compiler.paths.count, sizeof(Path), compare_paths);
    for (const Path *path = compiler.paths.items, *next = path; path < end; path = next) {
        while (next < end && next->root == path->root)
            next++;
        Roots *roots = &set->roots.items[path->root / TREE_COUNT];
        roots->trees |= 1U << path->root % TREE_COUNT;
        roots->first_tests[path->root % TREE_COUNT] = add_siblings(&compiler, path, next, 0);
    }
}
