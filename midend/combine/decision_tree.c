/* Finds the rules worth trying on a node, by a walk of the decision tree and the screens at its leaves. This is the
 * engine's inner loop: for most nodes it finds none. */
#include "analysis/fact_words.h"
#include "combine/engine.h"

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

/* The common primitives in one word, which is several times faster than in two. */
static inline uint64_t compute(const Search *search, const ScreenStep *step, uint64_t a, uint64_t b, unsigned width)
{
    uint64_t mask = UINT64_MAX >> (64 - width), sign = mask ^ mask >> 1;
    b &= mask;
    switch (step->primitive) {
    case PRIMITIVE_ADD: return (a + b) & mask;
    case PRIMITIVE_SUB: return (a - b) & mask;
    case PRIMITIVE_AND: return a & b;
    case PRIMITIVE_OR: return a | b;
    case PRIMITIVE_XOR: return a ^ b;
    case PRIMITIVE_SHL: return b < width ? a << b & mask : 0;
    case PRIMITIVE_LSHR: return b < width ? a >> b : 0;
    case PRIMITIVE_EQ: return a == b;
    case PRIMITIVE_NE: return a != b;
    case PRIMITIVE_ULT: return a < b;
    case PRIMITIVE_ULE: return a <= b;
    case PRIMITIVE_SLT: return (a ^ sign) < (b ^ sign);
    case PRIMITIVE_SLE: return (a ^ sign) <= (b ^ sign);
    default:
        return (uint64_t)evaluate_primitive(step->primitive, (Wide[]){a, b}, (unsigned[]){width},
                                            size_from(search, step->width));
    }
}

static inline uint64_t load(Search *search, const ScreenStep *step, unsigned width)
{
    if (step->kind == STEP_FACT)
        return read_fact(search, step->subject, (FactWord)step->value);
    if (step->kind == STEP_FLAG)
        return (search->fn->nodes[search->registers[step->subject]].flags & step->value) != 0;
    return (step->kind == STEP_SIZE ? size_from(search, step->subject) : (uint64_t)step->value) & low_mask(width);
}

/* Lanes of over 64 bits, and constants whose lanes differ, are let through. */
static bool passes_screen(Search *search, const ScreenStep *step)
{
    uint64_t stack[MAX_SCREEN_LENGTH], *below = stack, top = 0;
    for (;; step++) {
        if (step->kind >= STEP_UNARY) {
            unsigned width = size_from(search, step->subject);
            if (width > 64 || (step->kind == STEP_UNARY && size_from(search, step->width) > 64))
                return true;
            uint64_t second = step->kind == STEP_BINARY ? top : (uint64_t)step->value;
            top = compute(search, step, step->kind == STEP_BINARY ? *--below : top, second, width);
        } else if (step->kind == STEP_CONSTANT) {
            const Node *node = &search->fn->nodes[search->registers[step->subject]];
            if (node->flags & FLAG_POOLED)
                return true;
            *below++ = top;
            top = node->immediate;
        } else if (step->kind > STEP_CONSTANT) {
            *below++ = top;
            top = load(search, step, size_from(search, step->width));
        } else if (step->kind == STEP_END) {
            return top;
        } else if (step->kind == STEP_SKIP) {
            step += step->value;
        } else {
            step += top ? 0 : step->value;
            top = *--below;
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
    if (key <= test->key || key > test[test->skip].key) /* as for constants, and most pinned nodes */
        return test->key == key ? test : NULL;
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
