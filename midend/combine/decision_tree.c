/* Finds the rules worth trying on a node, by a walk of the decision tree and the screens at its leaves. This is the
 * engine's inner loop: for most nodes it finds none. */
#include "analysis/fact_words.h"
#include "combine/engine.h"

_Static_assert((int)CONSTANT_OPCODE == (int)OP_CONSTANT, "the matcher's tables know this opcode by number");

enum { MAX_CANDIDATES = 1024 };

typedef struct {
    Function *fn;
    const RuleBook *book;
    const Test *tests;
    uint32_t count;
    /* As Screen.reads: what `words` has of each register, and the registers whose lanes are too wide or differ. */
    uint32_t loaded, unscreened;
    NodeId registers[MAX_REGISTERS];
    uint64_t words[SCREEN_WORD_COUNT];
    uint32_t candidates[MAX_CANDIDATES]; /* variants, in order */
} Search;

/* ---- Screens ---- */

__attribute__((noinline)) static void load_words(Search *search, uint32_t reads)
{
    for (uint32_t missing = reads & ~search->loaded; missing; missing &= missing - 1) {
        unsigned place = (unsigned)__builtin_ctz(missing);
        NodeId id = search->registers[place / 2];
        uint64_t *words = &search->words[register_word(place / 2, 0)];
        if (1U << place % 2 == READS_FACTS) {
            ValueFacts facts = facts_of(search->fn, id);
#pragma GCC unroll FACT_COUNT
            for (FactWord word = 0; word < FACT_COUNT; word++)
                words[NODE_FIRST_FACT + word] = narrow_fact_word(&facts, word);
        } else {
            const Node *node = &search->fn->nodes[id];
            words[NODE_WIDTH] = lane_bits(node->type);
            words[NODE_CONSTANT] = node->immediate;
            words[NODE_FLAGS] = node->flags;
            bool is_unscreened = lane_bits(node->type) > 64 || node->flags & FLAG_POOLED;
            search->unscreened = (search->unscreened & ~(1U << place)) | (uint32_t)is_unscreened << place;
        }
    }
    search->loaded |= reads;
}

static inline unsigned width_of_step(const uint64_t *words, const ScreenStep *step)
{
    return (unsigned)words[step->width_word] + step->width_offset;
}

static inline uint64_t value_of_operand(const uint64_t *words, ScreenOperand operand)
{
    return (words[operand.word] + (uint64_t)operand.offset) ^ (uint64_t)operand.inversion;
}

/* The common primitives in one word, which is several times faster than in two. Bits above the width are left over. */
static inline uint64_t run_step(const uint64_t *words, const ScreenStep *step)
{
    unsigned width = width_of_step(words, step);
    uint64_t mask = UINT64_MAX >> (64 - width);
    uint64_t a = value_of_operand(words, step->operands[0]) & mask,
             b = value_of_operand(words, step->operands[1]) & mask;
    switch (step->primitive) {
    case PRIMITIVE_ADD: return a + b;
    case PRIMITIVE_SUB: return a - b;
    case PRIMITIVE_AND: return a & b;
    case PRIMITIVE_OR: return a | b;
    case PRIMITIVE_XOR: return a ^ b;
    case PRIMITIVE_SHL: return b < width ? a << b : 0;
    case PRIMITIVE_LSHR: return b < width ? a >> b : 0;
    case PRIMITIVE_SELECT: return -(a & 1) & b;
    case PRIMITIVE_SEXT: return (uint64_t)sign_extend(a, width);
    default: return (uint64_t)evaluate_primitive(step->primitive, (Wide[]){a, b}, &width, width);
    }
}

/* The last comparison takes no branch: its operands are moved to the top of a word, where signs are easily flipped. */
static inline bool passes_screen(Search *search, const Screen *screen)
{
    uint64_t *words = search->words;
    if (screen->reads & ~search->loaded)
        load_words(search, screen->reads);
    if (screen->reads & search->unscreened)
        return true;
    for (unsigned i = 0; i < screen->step_count; i++)
        words[FIRST_STEP_WORD + i] = run_step(words, &search->book->set->steps.items[screen->first_step + i]);
    const ScreenStep *last = &screen->comparison;
    unsigned spare = 64 - width_of_step(words, last);
    uint64_t sign = (uint64_t)(last->primitive >= PRIMITIVE_SLT) << 63;
    uint64_t a = value_of_operand(words, last->operands[0]) << spare ^ sign;
    uint64_t b = value_of_operand(words, last->operands[1]) << spare ^ sign;
    return screen->accepted_orders & FIRST_IS_LESS << ((a >= b) + (a > b));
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
        return search->book->missed || passes_screen(search, &set->screens.items[test->key]);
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
            if (search->loaded)
                search->loaded &= (uint32_t)low_mask(2 * used);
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
    search.loaded = search.unscreened = 0;
    search.words[ZERO_WORD] = 0;
    search.registers[0] = id;
    for (uint32_t i = 0; i < node->operand_count; i++)
        search.registers[1 + i] = fn->uses[node->operands + i].value;
    for (; trees; trees &= trees - 1)
        run_tests(&search, search.tests + roots->first_tests[__builtin_ctz(trees)], 1 + node->operand_count);
    return search.count ? try_candidates(fn, id, search.candidates, search.count) : NO_NODE;
}

NodeId rewrite_node(Function *fn, NodeId id, unsigned phases) { return apply_rules(fn, id, phases); }
