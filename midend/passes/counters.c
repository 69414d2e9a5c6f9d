/* Loop counters. One that cannot wrap is marked so, and a narrow one that is extended for use as an index is replaced
 * by a wide one. Constant work for each use of a counter. */
#include "analysis/address.h"
#include "analysis/facts.h"
#include "passes/cost.h"
#include "passes/edges.h"
#include "passes/loops.h"
#include "passes/transforms.h"

enum { MAX_WIDENED_NODES = 64 };

/* ---- Flags ---- */

/* A counter that steps by one while it is below a bound does not wrap. */
static unsigned flags_from_test(const LoopShape *loop, NodeId next, NodeId first)
{
    Function *fn = loop->fn;
    LoopTest test;
    if (!find_loop_test(loop, &test) || test.value != next || test.relation != STAYS_BELOW || test.is_inclusive ||
        !is_constant_equal_to(fn, operand(fn, next, 1), 1))
        return 0;
    ValueFacts facts = facts_of(fn, first);
    bool starts_low =
        facts.unsigned_max < low_mask(facts.width - test.is_signed) || is_tested_on_entry(loop, test, first);
    return !starts_low ? 0 : test.is_signed ? FLAG_NSW : FLAG_NUW;
}

/* The flags outlast the knowledge of where the counter started, which later passes may lose. */
static bool flag_counter(const LoopShape *loop, void *context)
{
    (void)context;
    Function *fn = loop->fn;
    bool has_changed = false;
    FOR_EACH_PHI (fn, loop->header, phi) {
        NodeId next = operand(fn, phi, loop->back_index);
        if (!loop->latch || node_op(fn, next) != OP_ADD || operand(fn, next, 0) != phi)
            continue;
        unsigned flags = flags_from_test(loop, next, operand(fn, phi, loop->entry_index));
        if (extended_evolution_of(loop, phi, OP_ZEXT, node_type(fn, phi)).step)
            flags |= FLAG_NUW;
        if (flags & ~fn->nodes[next].flags) {
            NodeShape shape = shape_of(fn, next);
            shape.flags |= flags;
            replace_node(fn, next, build_unfolded(fn, shape, (NodeId[]){phi, operand(fn, next, 1)}, 2));
            has_changed = true;
        }
    }
    return has_changed;
}

bool flag_counters(Function *fn, Arena scratch) { return visit_loops(fn, flag_counter, NULL, &scratch); }

/* ---- Widening ---- */

/* A narrow node that depends on the counter, with a wide one that equals its extensions of either kind where known. */
typedef struct {
    NodeId narrow, wide;
    bool is_signed, is_unsigned;
} Widened;

typedef struct {
    Widened nodes[MAX_WIDENED_NODES];
    uint32_t count;
} Widening;

static bool extends_by(const Widened *node, Opcode extension)
{
    return extension == OP_SEXT ? node->is_signed : node->is_unsigned;
}

static void add_widened(Function *fn, Widening *widening, NodeId narrow, NodeId wide, Opcode extension)
{
    ValueFacts facts = facts_of(fn, narrow);
    bool is_both = is_known_nonnegative(&facts);
    widening->nodes[widening->count++] =
        (Widened){narrow, wide, is_both || extension == OP_SEXT, is_both || extension == OP_ZEXT};
}

/* The user of a widened node done at 64 bits, if its other operand is invariant; else NO_NODE. */
static NodeId build_wide_user(const LoopShape *loop, const Widened *node, NodeId user, Opcode extension)
{
    Function *fn = loop->fn;
    uint32_t own = operand(fn, user, 0) != node->narrow;
    NodeId other = operand(fn, user, !own), operands[2];
    if (!extends_by(node, extension) || !is_loop_invariant(loop, other) || (node_op(fn, user) == OP_SHL && own == 1))
        return NO_NODE;
    operands[own] = node->wide;
    operands[!own] = build_cast(fn, extension, TYPE_I64, other);
    Type type = node_type(fn, user) == TYPE_I1 ? TYPE_I1 : TYPE_I64;
    return build_node(fn, (NodeShape){.op = node_op(fn, user), .type = type}, operands, 2);
}

/* Lists the arithmetic on the counter that can be done wide, and returns whether any of it is extended. */
static bool find_widened(const LoopShape *loop, Widening *widening)
{
    Function *fn = loop->fn;
    bool is_extended = false;
    for (uint32_t i = 0; i < widening->count; i++) {
        const Widened *node = &widening->nodes[i];
        FOR_EACH_USE (fn, node->narrow, use) {
            NodeId user = fn->uses[use].user;
            Opcode op = node_op(fn, user),
                   extension = node->is_signed && commutes_with_extension(fn, user, OP_SEXT) ? OP_SEXT : OP_ZEXT;
            is_extended |= (op == OP_SEXT || op == OP_ZEXT) && node_type(fn, user) == TYPE_I64 && extends_by(node, op);
            bool can_widen = widening->count < MAX_WIDENED_NODES && commutes_with_extension(fn, user, extension);
            NodeId wide = can_widen ? build_wide_user(loop, node, user, extension) : NO_NODE;
            if (wide)
                add_widened(fn, widening, user, wide, extension);
        }
    }
    return is_extended;
}

/* What can stand for a user of the node that extends it or, if `takes_tests`, compares it; else NO_NODE. */
static NodeId wide_replacement(const LoopShape *loop, const Widened *node, NodeId user, bool takes_tests)
{
    Opcode op = node_op(loop->fn, user);
    if (op == OP_SEXT || op == OP_ZEXT)
        return node_type(loop->fn, user) == TYPE_I64 && extends_by(node, op) ? node->wide : NO_NODE;
    bool is_signed = op == OP_SLT || op == OP_SLE || ((op == OP_EQ || op == OP_NE) && node->is_signed);
    if (takes_tests && (is_signed || op == OP_ULT || op == OP_ULE || op == OP_EQ || op == OP_NE))
        return build_wide_user(loop, node, user, is_signed ? OP_SEXT : OP_ZEXT);
    return NO_NODE;
}

static void replace_narrow_users(const LoopShape *loop, Widened node, NodeId test)
{
    Function *fn = loop->fn;
    NodeList users = {0};
    FOR_EACH_USE (fn, node.narrow, use)
        list_push(loop->origins->arena, &users, fn->uses[use].user);
    for (uint32_t i = 0; i < users.count; i++) {
        NodeId wide = wide_replacement(loop, &node, users.items[i], users.items[i] == test);
        if (wide)
            replace_node(fn, users.items[i], wide);
    }
}

/* Whether the value, or arithmetic on it, is extended. This builds nothing. */
static bool may_be_index(const Function *fn, NodeId id, int *budget)
{
    FOR_EACH_USE (fn, id, use) {
        NodeId user = fn->uses[use].user;
        if (--*budget < 0 || node_op(fn, user) == OP_SEXT || node_op(fn, user) == OP_ZEXT ||
            (commutes_with_extension(fn, user, OP_NONE) && may_be_index(fn, user, budget)))
            return true;
    }
    return false;
}

static bool widen_counter(const LoopShape *loop, NodeId phi, Opcode extension)
{
    Function *fn = loop->fn;
    Evolution evolution = extended_evolution_of(loop, phi, extension, TYPE_I64);
    if (!evolution.step || operand(fn, phi, loop->back_index) == phi) /* `loads` may leave a phi that never changes */
        return false;
    NodeId next = operand(fn, phi, loop->back_index), first = build_first_value(fn, evolution);
    NodeId wide = build_counter(loop, first, evolution.step, 0);
    Widening widening;
    widening.count = 0;
    add_widened(fn, &widening, phi, wide, extension);
    /* A counter that wraps in neither sense may still be negative throughout, and then its extensions differ. */
    Evolution as_unsigned = extended_evolution_of(loop, phi, OP_ZEXT, TYPE_I64);
    widening.nodes[0].is_unsigned |= as_unsigned.step == evolution.step && build_first_value(fn, as_unsigned) == first;
    if (!find_widened(loop, &widening))
        return false;
    NodeId test = ends_in(fn, loop->latch, OP_BRANCH) ? operand(fn, terminator(fn, loop->latch), 0) : NO_NODE;
    for (uint32_t i = 0; i < widening.count; i++)
        if (node_op(fn, widening.nodes[i].narrow) != OP_NONE)
            replace_narrow_users(loop, widening.nodes[i], test);
    replace_node(fn, resolve(fn, next), build_cast(fn, OP_TRUNC, TYPE_I32, operand(fn, wide, loop->back_index)));
    replace_node(fn, phi, build_cast(fn, OP_TRUNC, TYPE_I32, wide));
    return true;
}

static bool widen_in_loop(const LoopShape *loop, void *context)
{
    (void)context;
    bool has_changed = false;
    FOR_EACH_PHI (loop->fn, loop->header, phi)
        has_changed |= node_type(loop->fn, phi) == TYPE_I32 && may_be_index(loop->fn, phi, &(int){MAX_WIDENED_NODES}) &&
                       (widen_counter(loop, phi, OP_SEXT) || widen_counter(loop, phi, OP_ZEXT));
    return has_changed;
}

bool widen_counters(Function *fn, Arena scratch)
{
    return has_cheap_wide_counters(fn) && visit_loops(fn, widen_in_loop, NULL, &scratch);
}
