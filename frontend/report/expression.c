/* Prints each side of a rewrite only as deep as the rule's own terms go, and stops at the values that the sides share.
 */
#include "report/expression.h"

#include "ir/printer.h"
#include "support/floats.h"

enum { MAX_SHOWN_NODES = 48, DEPTH_WITHOUT_RULE = 3, MAX_SHOWN_LANES = 8 };
/* A result is folded further as it is built, so it may use values from this far below the pattern. */
enum { FOLDED_DEPTH = 2 };

typedef struct {
    NodeId items[MAX_SHOWN_NODES];
    unsigned count;
} NodeSet;

typedef struct {
    const Function *fn;
    Output *out;
    NodeSet matched, shared, named;
    unsigned budget;
} Description;

static const char operators[OP_GENERIC_COUNT][4] = {
    [OP_ADD] = "+",  [OP_SUB] = "-",   [OP_MUL] = "*",    [OP_UDIV] = "/",  [OP_SDIV] = "/s",
    [OP_UREM] = "%", [OP_SREM] = "%s", [OP_AND] = "&",    [OP_OR] = "|",    [OP_XOR] = "^",
    [OP_SHL] = "<<", [OP_LSHR] = ">>", [OP_ASHR] = ">>s", [OP_EQ] = "==",   [OP_NE] = "!=",
    [OP_ULT] = "<",  [OP_ULE] = "<=",  [OP_SLT] = "<s",   [OP_SLE] = "<=s", [OP_PTRADD] = "+",
};

/* The node's place in the set, counting from 1, or 0. */
static unsigned find_in(const NodeSet *set, NodeId id)
{
    unsigned place = set->count;
    while (place > 0 && set->items[place - 1] != id)
        place--;
    return place;
}

static unsigned add_to(NodeSet *set, NodeId id)
{
    if (!find_in(set, id) && set->count < MAX_SHOWN_NODES)
        set->items[set->count++] = id;
    return find_in(set, id);
}

static bool can_be_opened(const Function *fn, NodeId id)
{
    return operand_count(fn, id) > 0 && node_op(fn, id) != OP_PHI && node_op(fn, id) != OP_CALL &&
           node_op(fn, id) != OP_RESULT;
}

static void collect_matched(Description *description, NodeId id, unsigned depth)
{
    for (uint32_t i = 0; depth > 0 && can_be_opened(description->fn, id) && i < operand_count(description->fn, id); i++)
        if (add_to(&description->matched, operand(description->fn, id, i)))
            collect_matched(description, operand(description->fn, id, i), depth - 1);
}

static void collect_shared(Description *description, NodeId id, unsigned depth)
{
    if (find_in(&description->matched, id)) {
        add_to(&description->shared, id);
        return;
    }
    for (uint32_t i = 0; depth > 0 && can_be_opened(description->fn, id) && i < operand_count(description->fn, id); i++)
        collect_shared(description, operand(description->fn, id, i), depth - 1);
}

static bool leads_to_shared(const Description *description, NodeId id, unsigned depth)
{
    for (uint32_t i = 0; depth > 0 && can_be_opened(description->fn, id) && i < operand_count(description->fn, id);
         i++) {
        NodeId used = operand(description->fn, id, i);
        if ((find_in(&description->shared, used) && !is_constant(description->fn, used)) ||
            leads_to_shared(description, used, depth - 1))
            return true;
    }
    return false;
}

static void write_lane(Output *out, Type type, Wide bits)
{
    SignedWide value = lane_bits(type) > 1 ? wide_sign_extend(bits, lane_bits(type)) : (SignedWide)bits;
    if (is_float(type))
        write_format(out, "%.9Lg", float_from_bits(bits, lane_bits(type)));
    else if (value >= -1024 && value <= 1024)
        write_signed(out, (int64_t)value);
    else if (bits > UINT64_MAX)
        write_format(out, "0x%lx%016lx", (uint64_t)(bits >> 64), (uint64_t)bits);
    else
        write_format(out, "0x%lx", (uint64_t)bits);
}

static void write_constant(Output *out, const Function *fn, NodeId id)
{
    Type type = node_type(fn, id);
    unsigned count = is_simple_constant(fn, id) ? 1 : lane_count(type);
    for (unsigned i = 0; i < count && i < MAX_SHOWN_LANES; i++) {
        write_text(out, i ? ", " : count > 1 ? "{" : "");
        write_lane(out, type, constant_lane(fn, id, i));
    }
    write_text(out, count > MAX_SHOWN_LANES ? ", ...}" : count > 1 ? "}" : "");
}

static void write_leaf(Description *description, NodeId id)
{
    const Function *fn = description->fn;
    const Node *node = &fn->nodes[id];
    if (node->op == OP_CONSTANT)
        write_constant(description->out, fn, id);
    else if (node->op == OP_GLOBAL)
        write_format(description->out, "&%s", symbol_name(fn->module, (SymbolId)node->immediate));
    else if (node->op == OP_PARAMETER && !fn->has_split_parameters && node->immediate < fn->parameter_names.count)
        write_text(description->out, name_text(fn->module->names, fn->parameter_names.items[node->immediate]));
    else if (node->op == OP_POISON)
        write_text(description->out, "poison");
    else
        write_format(description->out, "t%u", add_to(&description->named, id));
}

static void write_node(Description *description, NodeId id, unsigned depth, bool is_operand)
{
    const Function *fn = description->fn;
    Output *out = description->out;
    Opcode op = node_op(fn, id);
    /* Every intrinsic is wrapped in bitcasts, which would only hide the names. */
    if (op == OP_BITCAST && find_in(&description->shared, id) && !can_be_opened(fn, operand(fn, id, 0)))
        id = operand(fn, id, 0);
    depth += depth == 0 && leads_to_shared(description, id, FOLDED_DEPTH);
    if (depth == 0 || description->budget == 0 || !can_be_opened(fn, id) || find_in(&description->shared, id)) {
        write_leaf(description, id);
        return;
    }
    description->budget--;
    bool is_infix = op == OP_SELECT || (op < OP_GENERIC_COUNT && operators[op][0]);
    write_text(out, is_infix ? "" : operation_of(fn->module, op)->name);
    if (op >= OP_TRUNC && op <= OP_SITOFP) {
        write_char(out, '.');
        print_type(out, lane_type(node_type(fn, id)));
    }
    write_text(out, !is_infix || is_operand ? "(" : "");
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        if (i > 0)
            write_format(out, is_infix ? " %s " : "%s ",
                         !is_infix         ? ","
                         : op != OP_SELECT ? operators[op]
                         : i == 1          ? "?"
                                           : ":");
        write_node(description, operand(fn, id, i), depth - 1, is_infix);
    }
    write_text(out, !is_infix || is_operand ? ")" : "");
}

static unsigned term_depth(const RuleSet *set, TermId id)
{
    const Term *term = term_at(set, id);
    unsigned depth = 0;
    for (unsigned i = 0; !(term->traits & TERM_IS_CONSTANT) && i < term->operand_count; i++) {
        unsigned below = term_depth(set, term_operand(set, term, i)) + 1;
        depth = below > depth ? below : depth;
    }
    return depth;
}

void describe_rewrite(Output *before, Output *after, const Function *fn, const RuleSet *set, const Rewrite *rewrite)
{
    Description description = {.fn = fn, .out = before, .budget = MAX_SHOWN_NODES};
    unsigned old_depth = rewrite->rule ? term_depth(set, rewrite->rule->pattern) : DEPTH_WITHOUT_RULE;
    unsigned new_depth = rewrite->rule ? term_depth(set, rewrite->rule->result) : DEPTH_WITHOUT_RULE;
    old_depth += old_depth == 0;
    collect_matched(&description, rewrite->old, old_depth + FOLDED_DEPTH);
    if (rewrite->new)
        collect_shared(&description, rewrite->new, new_depth);
    write_node(&description, rewrite->old, old_depth, false);
    description.out = after;
    description.budget = MAX_SHOWN_NODES;
    if (rewrite->new)
        write_node(&description, rewrite->new, new_depth, false);
}
