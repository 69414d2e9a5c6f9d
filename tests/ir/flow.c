/* On random control flow, irreducible and unreachable parts included: dominators and loops match their definitions,
 * and variables put into SSA form hold, along random paths, the value last written. */
#include "analysis/flow.h"
#include "harness/check.h"
#include "ir/builder.h"
#include "ir/variables.h"

enum { ROUNDS = 3000, MOST_BLOCKS = 14, VARIABLES = 3, PATH_LENGTH = 60 };

typedef struct {
    Function *fn;
    unsigned seed;
    NodeId written[MOST_BLOCKS + 1][VARIABLES];
    NodeId readers[MOST_BLOCKS + 1][VARIABLES]; /* stores of each variable's value on entry */
} Sample;

static void build_sample(Sample *sample, uint64_t *random, Arena scratch)
{
    Function *fn = sample->fn;
    Variables *variables = create_variables(fn, &scratch);
    uint32_t count = 2 + random_below(random, MOST_BLOCKS - 1);
    for (uint32_t i = 0; i < VARIABLES; i++)
        create_variable(variables, TYPE_I32);
    while (fn->block_count <= count)
        open_block(variables, create_block(fn));
    for (BlockId block = ENTRY_BLOCK; block <= count; block++) {
        fn->cursor = at_end(block);
        for (uint32_t i = 0; i < VARIABLES; i++) {
            NodeId value = read_variable(variables, i + 1, block);
            sample->readers[block][i] = build_store(fn, build_constant(fn, TYPE_POINTER, 0), value, (Access){0});
            if (random_below(random, 4) == 0)
                write_variable(variables, i + 1, block,
                               sample->written[block][i] = build_constant(fn, TYPE_I32, block));
        }
        NodeId choice = build_switch(fn, build_constant(fn, TYPE_I32, 0), 2 + random_below(random, count - 1));
        for (uint32_t i = random_below(random, 3); i > 0; i--)
            add_switch_case(fn, choice, i, 2 + random_below(random, count - 1));
    }
    for (BlockId block = 2; block <= count; block++)
        seal_block(variables, block);
}

/* The blocks that paths from `block` reach without passing `avoided`, as a bit set. */
static uint32_t reach(const Function *fn, BlockId block, BlockId avoided, uint32_t seen)
{
    if (block == avoided || seen >> block & 1)
        return seen;
    seen |= 1U << block;
    for (uint32_t i = 0; i < successor_count(fn, block); i++)
        seen = reach(fn, successor(fn, block, i), avoided, seen);
    return seen;
}

static bool is_in_natural_loop(const Function *fn, const Flow *flow, BlockId header, BlockId block)
{
    for (uint32_t i = 0; i < predecessor_count(fn, header); i++) {
        BlockId latch = predecessor(fn, header, i);
        if (dominates(flow, header, latch) && (block == header || reach(fn, block, header, 0) >> latch & 1))
            return true;
    }
    return false;
}

static void check_flow(const Sample *sample, Arena scratch)
{
    Function *fn = sample->fn;
    const Flow *flow = flow_of(fn, scratch);
    uint32_t reachable = reach(fn, ENTRY_BLOCK, NO_BLOCK, 0);
    FOR_EACH_BLOCK (fn, block)
        CHECK(is_reachable(flow, block) == (reachable >> block & 1), "seed %u", sample->seed);
    for (uint32_t i = 0; i < flow->order_count; i++) {
        BlockId above = flow->order[i];
        LoopId loop = flow->blocks[above].loop;
        uint32_t bypassing = reach(fn, ENTRY_BLOCK, above, 0);
        for (uint32_t j = 0; j < flow->order_count; j++) {
            BlockId block = flow->order[j];
            bool is_in_loop = loop && flow->loops[loop].header == above && loop_contains(flow, loop, block);
            CHECK(dominates(flow, above, block) == !(bypassing >> block & 1), "seed %u", sample->seed);
            CHECK(!dominates(flow, above, block) || i <= j, "seed %u", sample->seed);
            CHECK(is_in_loop == is_in_natural_loop(fn, flow, above, block), "seed %u", sample->seed);
        }
    }
}

static uint64_t value_of(const Function *fn, const uint64_t *phi_values, NodeId id)
{
    return is_constant(fn, id) ? fn->nodes[id].immediate : phi_values[id];
}

static void check_path(const Sample *sample, uint64_t *random, Arena scratch)
{
    const Function *fn = sample->fn;
    uint64_t *phi_values = arena_array(&scratch, uint64_t, fn->node_count), expected[VARIABLES] = {0};
    BlockId block = ENTRY_BLOCK;
    for (int step = 0; step < PATH_LENGTH; step++) {
        for (uint32_t i = 0; i < VARIABLES; i++) {
            NodeId read = operand(fn, sample->readers[block][i], 1);
            CHECK(value_of(fn, phi_values, read) == expected[i], "seed %u, block %u", sample->seed, block);
            expected[i] = sample->written[block][i] ? block : expected[i];
        }
        Edge edge = fn->blocks[block].successors.items[random_below(random, successor_count(fn, block))];
        const uint64_t *before = arena_copy(&scratch, phi_values, fn->node_count * sizeof *phi_values);
        block = edge.block;
        FOR_EACH_PHI (fn, block, phi)
            phi_values[phi] = value_of(fn, before, operand(fn, phi, edge.index));
    }
}

int main(void)
{
    Names names = names_create();
    Arena scratch = arena_create();
    const Target target = {0};
    const Options options = {0};
    Module *module = create_module(&target, &options, NULL, &names);
    SymbolId symbol = declare_symbol(module, intern_text(&names, "sample"));
    for (unsigned seed = 0; seed < ROUNDS; seed++) {
        uint64_t random = seed;
        Sample sample = {.fn = create_function(module, symbol), .seed = seed};
        build_sample(&sample, &random, scratch);
        check_flow(&sample, scratch);
        remove_unreachable_blocks(sample.fn, scratch);
        const char *fault = verify_function(sample.fn, scratch);
        CHECK(!fault, "seed %u: %s", seed, fault);
        check_path(&sample, &random, scratch);
        destroy_function(sample.fn);
    }
    destroy_module(module);
    arena_destroy(&scratch);
    names_destroy(&names);
    return 0;
}
