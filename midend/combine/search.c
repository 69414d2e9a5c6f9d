/* Finds the rules worth trying on a node, by a walk of the decision tree and the screens at its leaves. This is the
 * engine's inner loop: for most nodes it finds none. */
#include "analysis/fact_words.h"
#include "combine/engine.h"
#include "rules/primitives.h"

_Static_assert((int)CONSTANT_OPCODE == (int)OP_CONSTANT, "the matcher's tables know this opcode by number");

enum { MAX_CANDIDATES = 1024, KEPT_FACTS = 4 };

typedef struct {
    Function *fn;
    const RuleBook *book;
    const Test *tests;
    uint32_t count;
    NodeId described[KEPT_FACTS]; /* the nodes that `facts` are of, by register */
    ValueFacts facts[KEPT_FACTS];
    NodeId registers[MAX_REGISTERS];
    uint32_t candidates[MAX_CANDIDATES]; /* variants, in order */
} Search;

/* ---- Screens ---- */

static inline unsigned size_from(const Search *search, unsigned source)
{
    return source < MAX_REGISTERS ? lane_bits(node_type(search->fn, search->registers[source]))
                                  : source - MAX_REGISTERS;
}

static inline uint64_t read_fact(Search *search, unsigned subject, FactWord word)
{
    NodeId id = search->registers[subject];
    unsigned entry = subject % KEPT_FACTS;
    if (search->described[entry] != id) {
        search->described[entry] = id;
        search->facts[entry] = facts_of(search->fn, id);
    }
    return narrow_fact_word(&search->facts[entry], word);
}

/* Lanes of over 64 bits, and constants whose lanes differ, are let through. */
static bool passes_screen(Search *search, const ScreenStep *step)
{
    const Node *nodes = search->fn->nodes;
    uint64_t stack[MAX_SCREEN_LENGTH], *below = stack, top = 0;
    for (;; step++) {
        unsigned width = size_from(search, step->width);
        if (width > 64 && step->kind >= STEP_CONSTANT)
            return true;
        switch (step->kind) {
        case STEP_END: return top;
        case STEP_SKIP: step += step->value; break;
        case STEP_SKIP_UNLESS:
            step += top ? 0 : step->value;
            top = *--below;
            break;
        case STEP_CONSTANT:
            if (nodes[search->registers[step->subject]].flags & FLAG_POOLED)
                return true;
            *below++ = top;
            top = nodes[search->registers[step->subject]].immediate;
            break;
        case STEP_INTEGER:
            *below++ = top;
            top = (uint64_t)step->value & low_mask(width);
            break;
        case STEP_SIZE:
            *below++ = top;
            top = size_from(search, step->subject) & low_mask(width);
            break;
        case STEP_FACT:
            *below++ = top;
            top = read_fact(search, step->subject, (FactWord)step->value);
            break;
        case STEP_FLAG:
            *below++ = top;
            top = (nodes[search->registers[step->subject]].flags & step->value) != 0;
            break;
        default: {
            Primitive primitive = (Primitive)step->value;
            unsigned source = size_from(search, step->subject);
            uint64_t first = step->kind == STEP_BINARY ? *--below : top;
            if (source > 64 || source == 0)
                return true;
            top = is_simple_primitive(primitive)
                      ? (uint64_t)evaluate_simple(primitive, first, top, source)
                      : (uint64_t)evaluate_primitive(primitive, (Wide[]){first, top}, &source, width);
        }
        }
    }
}

/* ---- The tree ---- */

static inline void add_candidate(Search *search, uint32_t variant)
{
    if (search->count == MAX_CANDIDATES)
        return;
    uint32_t index = search->count++;
    for (; index > 0 && search->candidates[index - 1] > variant; index--)
        search->candidates[index] = search->candidates[index - 1];
    search->candidates[index] = variant;
}

static inline unsigned key_of(const Node *node, TestKind kind)
{
    return kind == TEST_OPCODE      ? node->op
           : kind == TEST_LANE_TYPE ? lane_type_key(node->type)
           : kind == TEST_LANES     ? lane_count(node->type)
                                    : type_kind(node->type);
}

static inline bool passes(Search *search, const Test *test, NodeId id)
{
    const Node *node = &search->fn->nodes[id];
    const RuleSet *set = search->book->set;
    if (test->kind == TEST_SCREEN) /* a watcher of missed rules is to hear of each guard that fails */
        return search->book->missed || passes_screen(search, &set->steps.items[set->screens.items[test->key]]);
    if (test->kind == TEST_SAME)
        return id == search->registers[test->key];
    if (test->kind == TEST_INTEGER)
        return is_integer_constant(search->fn, id, (int16_t)test->key);
    if (test->kind == TEST_NOT_CONSTANT)
        return node->op != OP_CONSTANT;
    if (test->kind == TEST_FLAGS)
        return !(test->key & ~node->flags);
    unsigned width = lane_bits(node->type);
    return width > 64 || (!(node->flags & FLAG_POOLED) && node->immediate == limit_value(test->key, width));
}

/* Of the tests from `test` to its `skip`, the one that the node passes, or NULL. Their keys are sorted. */
static inline const Test *pick(const Test *test, unsigned key)
{
    for (unsigned count = test->skip + 1U; count > 1; count -= count / 2)
        test += test[count / 2].key <= key ? count / 2 : 0;
    return test->key == key ? test : NULL;
}

static void run_tests(Search *search, const Test *test, unsigned used)
{
    const Node *nodes = search->fn->nodes;
    for (;;) {
        NodeId id = search->registers[test->subject];
        const Test *passed = NULL;
        if (test->kind <= TEST_KIND) {
            passed = pick(test, key_of(&nodes[id], test->kind));
            test += test->skip;
        } else if (test->kind == TEST_ACCEPT) {
            add_candidate(search, test->next);
        } else if (passes(search, test, id)) {
            passed = test;
        }
        if (passed) {
            const Use *operands = &search->fn->uses[nodes[id].operands];
            for (unsigned i = 0; i < passed->pushed; i++)
                search->registers[used + i] = operands[i].value;
            if (test->is_last) {
                test = search->tests + passed->next;
                used += passed->pushed;
                continue;
            }
            run_tests(search, search->tests + passed->next, used + passed->pushed);
        }
        if (test++->is_last)
            return;
    }
}

NodeId search_trees(Function *fn, NodeId id, unsigned trees)
{
    const RuleBook *book = fn->combiner->book;
    const Node *node = &fn->nodes[id];
    const Roots *roots = &book->set->roots.items[node->op];
    Search search;
    search.fn = fn;
    search.book = book;
    search.tests = book->set->tests.items;
    search.count = 0;
    memset(search.described, 0, sizeof search.described);
    search.registers[0] = id;
    for (uint32_t i = 0; i < node->operand_count; i++)
        search.registers[1 + i] = fn->uses[node->operands + i].value;
    for (; trees; trees &= trees - 1)
        run_tests(&search, search.tests + roots->first_tests[__builtin_ctz(trees)], 1 + node->operand_count);
    return search.count ? try_candidates(fn, id, search.candidates, search.count) : NO_NODE;
}

NodeId rewrite_node(Function *fn, NodeId id, unsigned phases) { return apply_rules(fn, id, phases); }
