/* Rewrites the test that ends a counted loop. It tests a counter's next value, so that the old one need not be kept, or
 * another counter altogether, so that one that does nothing else can go. Linear in each loop. */
#include "analysis/address.h"
#include "passes/edges.h"
#include "passes/loops.h"
#include "passes/transforms.h"

static bool serves_only_test(const LoopShape *loop, NodeId phi)
{
    const Function *fn = loop->fn;
    return fn->nodes[phi].use_count + fn->nodes[operand(fn, phi, loop->back_index)].use_count <= 3;
}

/* Another counter, which takes no value twice because it steps through memory that the loop is sure to reach. */
static NodeId find_address_counter(const LoopShape *loop, NodeId own)
{
    Function *fn = loop->fn;
    if (!is_innermost(loop) || !leaves_only_at_latch(loop) || has_calls(loop))
        return NO_NODE;
    FOR_EACH_NODE (fn, loop->latch, id) {
        if (node_op(fn, id) != OP_LOAD && node_op(fn, id) != OP_STORE)
            continue;
        Address address = decompose_address(fn, operand(fn, id, 0));
        NodeId phi = address.base;
        for (uint32_t i = 0; i < address.term_count; i++)
            phi = fn->nodes[address.terms[i].value].block == loop->header ? address.terms[i].value : phi;
        if (phi == own || node_op(fn, phi) != OP_PHI || lane_bits(node_type(fn, phi)) != 64)
            continue;
        /* The more low zeros a step has, the sooner it comes round. The counter must not do so before the address. */
        uint64_t step = (uint64_t)constant_step(fn, evolution_of(loop, phi));
        uint64_t address_step = step ? (uint64_t)constant_step(fn, evolution_of(loop, operand(fn, id, 0))) : 0;
        if (address_step && (step & -step) <= (address_step & -address_step))
            return phi;
    }
    return NO_NODE;
}

static bool rewrite_test(const LoopShape *loop, void *context)
{
    (void)context;
    Function *fn = loop->fn;
    LoopTest test;
    if (!find_loop_test(loop, &test))
        return false;
    bool tests_old_value = node_op(fn, test.value) == OP_PHI;
    NodeId own = tests_old_value || operand_count(fn, test.value) == 0 ? test.value : operand(fn, test.value, 0);
    if (node_op(fn, own) != OP_PHI || fn->nodes[own].block != loop->header)
        return false;
    NodeId counter = serves_only_test(loop, own) ? find_address_counter(loop, own) : NO_NODE;
    NodeId repeats = counter || tests_old_value ? build_repeat_count(loop) : NO_NODE;
    if (!repeats)
        return false;
    Evolution evolution = evolution_of(loop, counter ? counter : own);
    int64_t step = constant_step(fn, evolution);
    /* The counter then cannot come round to its last value early. */
    bool is_exact = is_constant(fn, test.bound) || (!test.is_inclusive && (step == 1 || step == -1));
    if (!counter && !is_exact)
        return false;
    counter = counter ? counter : own;
    NodeId next = build_offset(fn, counter, step),
           last = build_offset(fn, build_value_at(fn, evolution, repeats), step);
    replace_node(fn, operand(fn, counter, loop->back_index), next);
    Opcode op = successor(fn, loop->latch, 0) == loop->header ? OP_NE : OP_EQ;
    NodeShape shape = {.op = op, .type = TYPE_I1};
    set_operand(fn, terminator(fn, loop->latch), 0, build_unfolded(fn, shape, (NodeId[]){next, last}, 2));
    return true;
}

bool rewrite_loop_tests(Function *fn, Arena scratch) { return visit_loops(fn, rewrite_test, NULL, &scratch); }
