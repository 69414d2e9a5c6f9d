/* Chooses the width of each value's lanes. C widens everything to int, which would waste most of each register, so an
 * extension is put off for as long as narrower lanes hold the whole value, or all the bits that its users look at. A
 * value never gets narrower lanes than its operands, since packing costs more than it saves. Two sweeps of the plan. */
#include "analysis/facts.h"
#include "ir/builder.h"
#include "passes/vector_plan.h"

enum { LEAST_BITS = 8, LEAST_PRODUCT_BITS = 16 };

static unsigned own_bits(const Function *fn, NodeId id) { return lane_bits(node_type(fn, id)); }
static unsigned larger(unsigned first, unsigned second) { return first > second ? first : second; }
static unsigned smaller(unsigned first, unsigned second) { return first < second ? first : second; }

unsigned fitting_bits(Function *fn, NodeId id, bool is_signed)
{
    ValueFacts facts = facts_of(fn, id);
    unsigned length = is_signed ? facts.width + 1 - known_sign_bits(&facts) : floor_log2(facts.unsigned_max | 1) + 1;
    unsigned bits = LEAST_BITS;
    while (bits < length)
        bits *= 2;
    return bits;
}

/* The low bits of the result depend only on the low bits of the operands. */
static bool works_upward(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_AND || op == OP_OR || op == OP_XOR ||
           op == OP_SELECT || op == OP_ZEXT || op == OP_SEXT || op == OP_TRUNC;
}

/* The distance of a shift, or -1 if the node is none or that varies. */
static int shift_distance(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    bool is_fixed = (op == OP_SHL || op == OP_LSHR || op == OP_ASHR) && is_constant(fn, operand(fn, id, 1));
    return is_fixed && fn->nodes[operand(fn, id, 1)].immediate < own_bits(fn, id)
               ? (int)fn->nodes[operand(fn, id, 1)].immediate
               : -1;
}

static void demand(VectorPlan *plan, NodeId id, unsigned bits)
{
    VectorValue *value = find_vector_value(plan, id);
    if (value)
        value->needed_bits = larger(value->needed_bits, smaller(bits, own_bits(plan->loop->fn, id)));
}

static void find_demands(VectorPlan *plan)
{
    const Function *fn = plan->loop->fn;
    for (uint32_t i = plan->value_count; i-- > 0;) {
        const VectorValue *value = &plan->values[i];
        NodeId id = value->node;
        int distance = shift_distance(fn, id);
        unsigned bits = UINT8_MAX;
        if (distance >= 0)
            bits = value->needed_bits + (node_op(fn, id) == OP_SHL ? 0 : (unsigned)distance);
        else if (works_upward(fn, id))
            bits = value->needed_bits;
        for (uint32_t j = 0; !is_pinned(fn, id) && j < operand_count(fn, id); j++)
            demand(plan, operand(fn, id, j), bits);
    }
}

/* What does an operation's work on numbers that are not negative, without needing a bit for the sign. */
static Opcode unsigned_form(Opcode op)
{
    switch (op) {
    case OP_EQ:
    case OP_NE: return op;
    case OP_ULT:
    case OP_SLT: return OP_ULT;
    case OP_ULE:
    case OP_SLE: return OP_ULE;
    case OP_UMIN:
    case OP_SMIN: return OP_UMIN;
    case OP_UMAX:
    case OP_SMAX: return OP_UMAX;
    case OP_UDIV:
    case OP_SDIV: return OP_UDIV;
    case OP_UREM:
    case OP_SREM: return OP_UREM;
    case OP_LSHR:
    case OP_ASHR: return OP_LSHR;
    case OP_USUBSAT: return op;
    default: return OP_NONE;
    }
}

static bool survives_sign_extension(Opcode op)
{
    return op == OP_ASHR || op == OP_SMIN || op == OP_SMAX || op == OP_UMIN || op == OP_UMAX || op == OP_ABS ||
           (op >= OP_EQ && op <= OP_SLE);
}

/* The least width, from `bits` up, that holds the whole operands. It may change the operation. */
static unsigned hold_operands(Function *fn, VectorValue *value, unsigned bits)
{
    NodeId id = value->node;
    unsigned full = own_bits(fn, operand(fn, id, 0));
    unsigned as_unsigned = unsigned_form(value->op) ? bits : full;
    unsigned as_signed = survives_sign_extension(value->op) ? bits : full;
    if (value->op == OP_ABS) /* the least number has no opposite */
        as_signed = larger(as_signed, fitting_bits(fn, id, true));
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        as_unsigned = larger(as_unsigned, fitting_bits(fn, operand(fn, id, i), false));
        as_signed = larger(as_signed, fitting_bits(fn, operand(fn, id, i), true));
    }
    value->is_signed = as_signed <= as_unsigned;
    if (!value->is_signed && as_unsigned < full)
        value->op = unsigned_form(value->op);
    return smaller(smaller(as_unsigned, as_signed), full);
}

/* `bits` is the width that the operands come in. */
static unsigned choose_bits(Function *fn, VectorValue *value, unsigned bits)
{
    NodeId id = value->node;
    int distance = shift_distance(fn, id);
    /* Bytes are multiplied and divided as words in any case. */
    if (value->op == OP_MUL || (value->op >= OP_UDIV && value->op <= OP_SREM))
        bits = larger(bits, LEAST_PRODUCT_BITS);
    while ((int)bits <= distance)
        bits *= 2;
    if (works_upward(fn, id) || (value->op == OP_SHL && distance >= 0)) {
        unsigned as_unsigned = fitting_bits(fn, id, false), whole = smaller(as_unsigned, fitting_bits(fn, id, true));
        while (bits < smaller(whole, value->needed_bits))
            bits *= 2;
        value->is_signed = bits < as_unsigned;
        return smaller(bits, own_bits(fn, id));
    }
    bool is_variable_shift = distance < 0 && (value->op == OP_LSHR || value->op == OP_ASHR);
    return hold_operands(fn, value, is_variable_shift ? own_bits(fn, id) : bits);
}

static void choose_width(VectorPlan *plan, VectorValue *value)
{
    Function *fn = plan->loop->fn;
    NodeId id = value->node;
    value->op = node_op(fn, id);
    value->bits = own_bits(fn, id);
    if (is_pinned(fn, id)) {
        value->spread = larger(value->spread, value->bits);
        return;
    }
    unsigned spread = LEAST_BITS;
    bool has_integers = is_integer(node_type(fn, id));
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        const VectorValue *used = find_vector_value(plan, operand(fn, id, i));
        spread = larger(spread, used ? used->spread : 0);
        has_integers &= is_integer(node_type(fn, operand(fn, id, i)));
    }
    bool compares = value->op >= OP_EQ && value->op <= OP_SLE && own_bits(fn, operand(fn, id, 0)) > 1;
    bool may_shrink = works_upward(fn, id) || value->op == OP_SHL || unsigned_form(value->op) || value->op == OP_ABS;
    value->is_resized = has_integers && may_shrink && (compares || value->bits > 1) && !value->keeps_width;
    if (value->is_resized)
        value->bits = choose_bits(fn, value, spread);
    value->spread = value->op == OP_TRUNC && value->bits > 1 ? value->bits : larger(spread, value->bits);
}

void choose_widths(VectorPlan *plan)
{
    const Function *fn = plan->loop->fn;
    for (const VectorAccess *access = plan->accesses; access < plan->accesses + plan->access_count; access++) {
        demand(plan, access->mask, 1);
        if (node_op(fn, access->node) == OP_STORE)
            demand(plan, operand(fn, access->node, 1), UINT8_MAX);
        else if (access->is_packed)
            find_vector_value(plan, access->node)->spread = access->size * access->stride * 8;
    }
    for (uint32_t i = 0; i < plan->reduction_count; i++)
        for (uint32_t j = 0; j < plan->reductions[i].term_count; j++) {
            const ReductionTerm *term = &plan->reductions[i].terms[j];
            demand(plan, term->value, UINT8_MAX);
            demand(plan, term->choice ? operand(fn, term->choice, 0) : NO_NODE, 1);
        }
    for (uint32_t i = 0; i < plan->value_count; i++)
        if (plan->values[i].is_recurrence)
            demand(plan, operand(fn, plan->values[i].node, plan->loop->back_index), UINT8_MAX);
    find_demands(plan);
    for (uint32_t i = 0; i < plan->value_count; i++)
        choose_width(plan, &plan->values[i]);
}
