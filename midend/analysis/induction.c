/* Evolutions are found by pushing extensions down to the leaves of an expression, which the flags that forbid wrapping
 * allow, and are built without flags, as the expression may be poison in iterations that do not use it. */
#include "analysis/induction.h"

#include "analysis/address.h"
#include "analysis/facts.h"
#include "ir/builder.h"

enum { MAX_EVOLUTION_DEPTH = 10, MAX_GUARD_DISTANCE = 6 };

bool find_loop_shape(Origins *origins, LoopId id, LoopShape *loop)
{
    Function *fn = origins->fn;
    const Loop *range = &origins->flow->loops[id];
    *loop = (LoopShape){
        fn, origins, id, origins->flow->order + range->start, range->end - range->start, range->header, 0, 0, 0, 0};
    uint32_t count = predecessor_count(fn, loop->header), entry_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool is_back = is_in_loop(loop, predecessor(fn, loop->header, i));
        *(is_back ? &loop->back_index : &loop->entry_index) = i;
        entry_count += !is_back;
    }
    if (entry_count != 1 || count == 1)
        return false;
    loop->preheader = predecessor(fn, loop->header, loop->entry_index);
    loop->latch = count == 2 ? predecessor(fn, loop->header, loop->back_index) : NO_BLOCK;
    return successor_count(fn, loop->preheader) == 1;
}

bool leaves_only_at_latch(const LoopShape *loop)
{
    for (uint32_t i = 0; i < loop->block_count; i++)
        for (uint32_t j = 0; loop->blocks[i] != loop->latch && j < successor_count(loop->fn, loop->blocks[i]); j++)
            if (!is_in_loop(loop, successor(loop->fn, loop->blocks[i], j)))
                return false;
    return true;
}

bool has_calls(const LoopShape *loop)
{
    for (uint32_t i = 0; i < loop->block_count; i++)
        FOR_EACH_NODE (loop->fn, loop->blocks[i], id)
            if (node_op(loop->fn, id) == OP_CALL || node_op(loop->fn, id) == OP_ASM)
                return true;
    return false;
}

/* ---- Evolutions ---- */

typedef struct {
    const LoopShape *loop;
    Opcode extension;
    Type type;
    unsigned depth;
} Query;

static Evolution evolve(Query query, NodeId id);

/* Most steps and starts are constants, and the builder would make and drop a node for each sum of them. */
static NodeId build_arithmetic(Function *fn, Opcode op, NodeId left, NodeId right)
{
    if (is_constant(fn, right) && fn->nodes[right].immediate == (op == OP_MUL))
        return left;
    if (!is_constant(fn, left) || op == OP_PTRADD)
        return build_binary(fn, op, left, right);
    uint64_t first = fn->nodes[left].immediate, second = fn->nodes[right].immediate;
    if (is_constant(fn, right))
        return build_constant(fn, node_type(fn, left),
                              op == OP_MUL   ? first * second
                              : op == OP_ADD ? first + second
                                             : first - second);
    return first == 0 && op != OP_SUB ? (op == OP_MUL ? left : right) : build_binary(fn, op, left, right);
}

static NodeId extend(Query query, NodeId id)
{
    Function *fn = query.loop->fn;
    if (is_constant(fn, id) && is_integer(node_type(fn, id)) && query.extension != OP_NONE)
        return build_constant(fn, as_integer(query.type),
                              query.extension == OP_SEXT ? (uint64_t)signed_constant(fn, id) : fn->nodes[id].immediate);
    return is_pointer(node_type(fn, id)) ? id
                                         : build_resize(fn, as_integer(query.type), id, query.extension == OP_SEXT);
}

static NodeId build_sum(Function *fn, NodeId left, NodeId right)
{
    return build_arithmetic(fn, is_pointer(node_type(fn, left)) ? OP_PTRADD : OP_ADD, left, right);
}

static Evolution invariant_evolution(Query query, NodeId id)
{
    Function *fn = query.loop->fn;
    NodeId zero = build_integer(fn, as_integer(query.type), 0), start = extend(query, id);
    if (is_simple_constant(fn, start) && !is_pointer(node_type(fn, start)))
        return (Evolution){zero, zero, fn->nodes[start].immediate};
    int64_t offset = 0;
    start = strip_constant_offset(fn, start, &offset);
    return (Evolution){start, zero, (uint64_t)offset};
}

static bool is_nonnegative(Function *fn, NodeId id)
{
    ValueFacts facts = facts_of(fn, id);
    return is_known_nonnegative(&facts);
}

/* What is added to `phi` to make `next`, through a few additions. */
static NodeId find_step(Query query, NodeId phi, NodeId next)
{
    Function *fn = query.loop->fn;
    NodeId step = build_integer(fn, as_integer(query.type), 0);
    for (unsigned i = 0; next != phi; i++) {
        Opcode op = node_op(fn, next);
        bool adds =
            op == OP_PTRADD || ((op == OP_ADD || op == OP_SUB) && commutes_with_extension(fn, next, query.extension));
        if (!adds || i == MAX_EVOLUTION_DEPTH)
            return NO_NODE;
        uint32_t amount = op != OP_ADD || is_loop_invariant(query.loop, operand(fn, next, 1));
        if (!is_loop_invariant(query.loop, operand(fn, next, amount)))
            return NO_NODE;
        step = build_arithmetic(fn, op == OP_SUB ? OP_SUB : OP_ADD, step, extend(query, operand(fn, next, amount)));
        next = operand(fn, next, !amount);
    }
    return step;
}

static Evolution evolve_phi(Query query, NodeId phi)
{
    const LoopShape *loop = query.loop;
    Function *fn = loop->fn;
    if (fn->nodes[phi].block != loop->header || !loop->latch)
        return (Evolution){0};
    NodeId first = operand(fn, phi, loop->entry_index), next = operand(fn, phi, loop->back_index);
    Evolution evolution = invariant_evolution(query, first);
    evolution.step = find_step(query, phi, next);
    if (!evolution.step && query.extension == OP_ZEXT && is_nonnegative(fn, first)) {
        query.extension = OP_SEXT; /* the two agree on a value that counts up from zero or more */
        evolution.step = find_step(query, phi, next);
        if (evolution.step && !is_nonnegative(fn, evolution.step))
            evolution.step = NO_NODE;
    }
    return evolution;
}

static Evolution scale_evolution(Function *fn, Evolution evolution, NodeId factor)
{
    bool keeps_offset = is_constant(fn, factor);
    return (Evolution){
        build_arithmetic(fn, OP_MUL, keeps_offset ? evolution.start : build_first_value(fn, evolution), factor),
        build_arithmetic(fn, OP_MUL, evolution.step, factor),
        keeps_offset ? evolution.offset * fn->nodes[factor].immediate : 0};
}

static Evolution evolve_product(Query query, NodeId id)
{
    Function *fn = query.loop->fn;
    bool is_shift = node_op(fn, id) == OP_SHL;
    uint32_t fixed = is_shift || is_loop_invariant(query.loop, operand(fn, id, 1));
    NodeId factor = operand(fn, id, fixed);
    Evolution varying = evolve(query, operand(fn, id, !fixed));
    if (!varying.step || !is_loop_invariant(query.loop, factor) || (is_shift && !is_constant(fn, factor)))
        return (Evolution){0};
    return scale_evolution(fn, varying,
                           is_shift ? build_constant(fn, query.type, (Wide)1 << (fn->nodes[factor].immediate & 63))
                                    : extend(query, factor));
}

static Evolution evolve_sum(Query query, NodeId id)
{
    Function *fn = query.loop->fn;
    Evolution left = evolve(query, operand(fn, id, 0));
    if (node_op(fn, id) == OP_PTRADD)
        query = (Query){query.loop, OP_NONE, as_integer(query.type), query.depth};
    Evolution right = left.step ? evolve(query, operand(fn, id, 1)) : left;
    if (!right.step)
        return right;
    if (node_op(fn, id) == OP_SUB)
        return (Evolution){build_arithmetic(fn, OP_SUB, left.start, right.start),
                           build_arithmetic(fn, OP_SUB, left.step, right.step), left.offset - right.offset};
    return (Evolution){build_sum(fn, left.start, right.start), build_sum(fn, left.step, right.step),
                       left.offset + right.offset};
}

static Evolution evolve_extension(Query query, NodeId id)
{
    Function *fn = query.loop->fn;
    NodeId narrow = operand(fn, id, 0);
    if (node_op(fn, id) == OP_SEXT && query.extension == OP_ZEXT)
        return (Evolution){0};
    query.extension = node_op(fn, id);
    Evolution evolution = evolve(query, narrow);
    if (evolution.step || !is_nonnegative(fn, narrow))
        return evolution;
    query.extension = query.extension == OP_SEXT ? OP_ZEXT : OP_SEXT;
    return evolve(query, narrow);
}

static Evolution evolve(Query query, NodeId id)
{
    Function *fn = query.loop->fn;
    Opcode op = node_op(fn, id);
    if (is_loop_invariant(query.loop, id))
        return invariant_evolution(query, id);
    if (query.depth++ == MAX_EVOLUTION_DEPTH)
        return (Evolution){0};
    if (op == OP_PHI)
        return evolve_phi(query, id);
    if (op == OP_SEXT || op == OP_ZEXT)
        return evolve_extension(query, id);
    if (op == OP_PTRADD)
        return evolve_sum(query, id);
    if (!commutes_with_extension(fn, id, query.extension))
        return (Evolution){0};
    return op == OP_MUL || op == OP_SHL ? evolve_product(query, id) : evolve_sum(query, id);
}

Evolution extended_evolution_of(const LoopShape *loop, NodeId id, Opcode extension, Type type)
{
    if (is_vector(type) || is_float(type) || lane_bits(type) > 64 || type == TYPE_I1)
        return (Evolution){0};
    return evolve((Query){loop, extension, type, 0}, id);
}

Evolution evolution_of(const LoopShape *loop, NodeId id)
{
    return extended_evolution_of(loop, id, OP_NONE, node_type(loop->fn, id));
}

NodeId build_first_value(Function *fn, Evolution evolution)
{
    return build_offset(fn, evolution.start, (int64_t)evolution.offset);
}

NodeId build_value_at(Function *fn, Evolution evolution, NodeId index)
{
    NodeId distance =
        build_arithmetic(fn, OP_MUL, build_resize(fn, node_type(fn, evolution.step), index, false), evolution.step);
    return build_offset(fn, build_sum(fn, evolution.start, distance), (int64_t)evolution.offset);
}

int64_t constant_step(const Function *fn, Evolution evolution)
{
    return evolution.step && is_constant(fn, evolution.step) ? signed_constant(fn, evolution.step) : 0;
}

/* ---- Counting ---- */

/* Reads a branch as a test of its comparison's operand `index`, which holds along the edge from `source`. */
static bool read_test(const Function *fn, Edge source, uint32_t index, LoopTest *test)
{
    NodeId branch = terminator(fn, source.block);
    if (node_op(fn, branch) != OP_BRANCH)
        return false;
    NodeId condition = operand(fn, branch, 0);
    Opcode op = node_op(fn, condition);
    bool holds = source.index == 0, is_equality = op == OP_EQ || op == OP_NE;
    if (is_equality ? holds != (op == OP_NE) : op != OP_ULT && op != OP_ULE && op != OP_SLT && op != OP_SLE)
        return false;
    *test = (LoopTest){operand(fn, condition, index), operand(fn, condition, !index),
                       is_equality             ? STAYS_APART
                       : holds == (index == 0) ? STAYS_BELOW
                                               : STAYS_ABOVE,
                       op == OP_SLT || op == OP_SLE, !is_equality && holds == (op == OP_ULE || op == OP_SLE)};
    return true;
}

bool find_loop_test(const LoopShape *loop, LoopTest *test)
{
    const Function *fn = loop->fn;
    if (!loop->latch)
        return false;
    Edge back = fn->blocks[loop->header].predecessors.items[loop->back_index];
    if (!read_test(fn, back, 0, test) || is_in_loop(loop, successor(fn, back.block, !back.index)))
        return false;
    if (!is_loop_invariant(loop, test->bound))
        read_test(fn, back, 1, test);
    return is_loop_invariant(loop, test->bound) && lane_bits(node_type(fn, test->bound)) <= 64;
}

static bool implies(const Function *fn, LoopTest known, LoopTest wanted)
{
    if (known.bound != wanted.bound)
        return false;
    if (known.relation == STAYS_APART) /* which is how `0 < bound` is spelled without a sign */
        return known.value == wanted.value &&
               (wanted.relation == STAYS_APART ||
                (wanted.relation == STAYS_BELOW && !wanted.is_signed && is_constant_equal_to(fn, known.value, 0)));
    if (known.relation != wanted.relation || known.is_signed != wanted.is_signed)
        return false;
    if (known.value == wanted.value)
        return wanted.is_inclusive || !known.is_inclusive;
    /* `1 <= bound` for `0 < bound` */
    return known.relation == STAYS_BELOW && known.is_inclusive && is_constant_equal_to(fn, known.value, 1) &&
           is_constant_equal_to(fn, wanted.value, 0);
}

bool is_tested_on_entry(const LoopShape *loop, LoopTest test, NodeId value)
{
    const Function *fn = loop->fn;
    test.value = value;
    BlockId block = loop->preheader;
    for (unsigned i = 0; i < MAX_GUARD_DISTANCE && predecessor_count(fn, block) == 1; i++) {
        Edge source = fn->blocks[block].predecessors.items[0];
        LoopTest known;
        for (uint32_t index = 0; index < 2; index++)
            if (read_test(fn, source, index, &known) && implies(fn, known, test))
                return true;
        block = source.block;
    }
    return false;
}

/* Whether the bound is far enough from the end of its type for the value to step past it without wrapping. */
static bool leaves_room(Function *fn, LoopTest test, uint64_t stride)
{
    ValueFacts facts = facts_of(fn, test.bound);
    uint64_t mask = low_mask(facts.width), sign = test.is_signed ? mask / 2 + 1 : 0;
    uint64_t lowest = test.is_signed ? (uint64_t)facts.signed_min + sign : facts.unsigned_min;
    uint64_t highest = test.is_signed ? (uint64_t)facts.signed_max + sign : facts.unsigned_max;
    return (test.relation == STAYS_BELOW ? mask - highest : lowest) >= stride - !test.is_inclusive;
}

/* Whether the test must end the loop before the value wraps, since that would be undefined and nothing else can end it.
 * A call can, by not returning, and so can an inner loop. */
static bool ends_before_wrapping(const LoopShape *loop, LoopTest test, Opcode extension)
{
    Type type = node_type(loop->fn, test.value);
    bool cannot_wrap =
        is_pointer(type) ? extension == OP_ZEXT : extended_evolution_of(loop, test.value, extension, type).step;
    return cannot_wrap && is_innermost(loop) && leaves_only_at_latch(loop) && !has_calls(loop);
}

static NodeId count_until_equal(const LoopShape *loop, LoopTest test, NodeId distance, uint64_t stride)
{
    Function *fn = loop->fn;
    bool arrives = is_constant(fn, distance) ? fn->nodes[distance].immediate % stride == 0
                                             : stride == 1 || ends_before_wrapping(loop, test, OP_SEXT) ||
                                                   ends_before_wrapping(loop, test, OP_ZEXT);
    return arrives ? build_with_integer(fn, OP_UDIV, distance, (int64_t)stride) : NO_NODE;
}

static bool can_add(Function *fn, NodeId id, uint64_t amount)
{
    ValueFacts facts = facts_of(fn, id);
    return facts.unsigned_max <= low_mask(facts.width) - amount;
}

/* Divides, rounding up. The distance to the last value fits, so with a power of two for a stride the sum does too. */
static NodeId count_until_past(Function *fn, LoopTest test, NodeId distance, uint64_t stride)
{
    if (is_power_of_two(stride) || leaves_room(fn, test, stride) || can_add(fn, distance, stride - 1))
        return build_with_integer(fn, OP_UDIV, build_offset(fn, distance, (int64_t)stride - 1), (int64_t)stride);
    NodeId one = build_with_integer(fn, OP_UMIN, distance, 1);
    NodeId rest = build_with_integer(fn, OP_UDIV, build_binary(fn, OP_SUB, distance, one), (int64_t)stride);
    return build_binary(fn, OP_ADD, rest, one);
}

/* Sets `*has_room` if the count is not the largest number of its type. */
static NodeId count_repeats(const LoopShape *loop, bool *has_room)
{
    Function *fn = loop->fn;
    LoopTest test;
    if (!find_loop_test(loop, &test))
        return NO_NODE;
    Evolution evolution = evolution_of(loop, test.value);
    int64_t step = constant_step(fn, evolution);
    if (step == 0 || test.relation == (step > 0 ? STAYS_ABOVE : STAYS_BELOW))
        return NO_NODE;
    uint64_t stride = step > 0 ? (uint64_t)step : -(uint64_t)step;
    Type type = as_integer(node_type(fn, test.value));
    NodeId first = build_reinterpret(fn, type, build_first_value(fn, evolution)),
           bound = build_reinterpret(fn, type, test.bound);
    if (test.relation != STAYS_APART) {
        bool is_fixed = is_constant(fn, bound);
        if (!leaves_room(fn, test, stride) &&
            (is_fixed || !ends_before_wrapping(loop, test, test.is_signed ? OP_SEXT : OP_ZEXT)))
            return NO_NODE;
        bound = build_offset(fn, bound, !test.is_inclusive ? 0 : step > 0 ? 1 : -1);
        /* Unless the test held one step before the first, the value may start far past the bound. */
        evolution.offset -= (uint64_t)step;
        *has_room = stride == 1 && !is_fixed && is_tested_on_entry(loop, test, build_first_value(fn, evolution));
        LoopTest reaches = {NO_NODE, test.bound, test.relation, test.is_signed, true};
        if (!*has_room && !is_tested_on_entry(loop, reaches, first))
            bound =
                build_binary(fn, step > 0 ? (test.is_signed ? OP_SMAX : OP_UMAX) : (test.is_signed ? OP_SMIN : OP_UMIN),
                             bound, first);
    }
    NodeId distance = step > 0 ? build_binary(fn, OP_SUB, bound, first) : build_binary(fn, OP_SUB, first, bound);
    return test.relation == STAYS_APART ? count_until_equal(loop, test, distance, stride)
                                        : count_until_past(fn, test, distance, stride);
}

NodeId build_repeat_count(const LoopShape *loop)
{
    bool has_room;
    return count_repeats(loop, &has_room);
}

NodeId build_iteration_count(const LoopShape *loop)
{
    Function *fn = loop->fn;
    bool has_room = false;
    NodeId repeats = count_repeats(loop, &has_room);
    if (!repeats)
        return NO_NODE;
    return build_offset(fn, build_resize(fn, TYPE_I64, build_offset(fn, repeats, has_room), false), !has_room);
}
