/* The analyses agree with the definitions, as the evaluator runs them: facts are true of random graphs, whatever the
 * inputs; what a comparison teaches is true; and changing what is not demanded of an operand changes nothing that is
 * demanded of the result. */
#include "graphs.h"

#include "analysis/demand.h"
#include "analysis/transfer.h"

enum { FUNCTION_COUNT = 80000, INPUT_COUNT = 6 };

static bool is_true_of(const ValueFacts *facts, Wide bits, Type type)
{
    ValueFacts joined = *facts, exact = lane_facts(bits, type);
    if (!is_float(type))
        exact.float_classes = facts->float_classes;
    join_facts(&joined, &exact);
    return !are_facts_weaker(&joined, facts);
}

static const char *check_facts(Sandbox *sandbox, NodeId id, const Value *value)
{
    ValueFacts facts = facts_of(sandbox->fn, id);
    if (facts.is_never_poison && value->poison)
        return "it is poison";
    for (unsigned lane = 0; lane < lane_count(value->type); lane++) {
        Wide bits = value_lane(value, lane);
        if (value->poison >> lane & 1)
            continue;
        if (!is_true_of(&facts, bits, value->type))
            return "a fact is false";
        unsigned width = lane_bits(value->type);
        SignedWide number = wide_sign_extend(bits, width),
                   top = number >> (width - fact_word(sandbox->fn, id, FACT_SIGN_BITS));
        if (bits & fact_word(sandbox->fn, id, FACT_KNOWN_ZEROS) ||
            ~bits & fact_word(sandbox->fn, id, FACT_KNOWN_ONES) ||
            bits < fact_word(sandbox->fn, id, FACT_UNSIGNED_MIN) ||
            bits > fact_word(sandbox->fn, id, FACT_UNSIGNED_MAX) ||
            number < wide_sign_extend(fact_word(sandbox->fn, id, FACT_SIGNED_MIN), width) ||
            number > wide_sign_extend(fact_word(sandbox->fn, id, FACT_SIGNED_MAX), width) || (top != 0 && top != -1))
            return "a guard would read something false";
    }
    return NULL;
}

static const char *check_lesson(Sandbox *sandbox, NodeId id, const Value *const *operands, const Value *result)
{
    Function *fn = sandbox->fn;
    Opcode op = node_op(fn, id);
    for (unsigned side = 0; side < 2 && is_integer_comparison(op) && !(result->poison & 1); side++) {
        bool is_true = value_lane(result, 0);
        ValueFacts facts = facts_of(fn, operand(fn, id, side)), other = facts_of(fn, operand(fn, id, !side));
        if (!narrow_by_comparison(&facts, is_true ? op : opposite_comparison(op), &other, side == is_true) ||
            !is_true_of(&facts, value_lane(operands[side], 0), operands[side]->type))
            return "the comparison teaches something false";
    }
    return NULL;
}

static uint64_t random_mask(Sandbox *sandbox, uint64_t all)
{
    uint64_t noise = (uint64_t)random_below(sandbox, UINT32_MAX) << 32 | random_below(sandbox, UINT32_MAX);
    uint64_t bit = (uint64_t)1 << random_below(sandbox, bit_length(all));
    const uint64_t choices[] = {all, noise, bit, bit - 1, -bit, noise & -bit};
    return (choices[random_below(sandbox, COUNT_OF(choices))] | bit) & all;
}

static const char *check_demand(Sandbox *sandbox, NodeId id, const Value **operands, const Value *result)
{
    Function *fn = sandbox->fn;
    Demand demand = full_demand(result->type);
    demand.lanes = random_mask(sandbox, demand.lanes);
    demand.bits = lane_bits(result->type) > 64 ? demand.bits : random_mask(sandbox, demand.bits);
    unsigned index = random_below(sandbox, operand_count(fn, id));
    Demand needed = operand_demand(fn, id, demand, index);
    Value changed = *operands[index], after = {.type = result->type};
    changed.is_splat = false;
    for (unsigned lane = 0; lane < lane_count(changed.type); lane++) {
        bool is_needed = needed.lanes >> lane & 1;
        Wide free_bits = !is_needed ? ~(Wide)0 : lane_bits(changed.type) > 64 ? 0 : ~needed.bits;
        changed.lanes[lane] = value_lane(operands[index], lane) ^
                              (random_mask(sandbox, UINT64_MAX) & free_bits & wide_mask(lane_bits(changed.type)));
        changed.poison |= (uint64_t)(!is_needed && !needed.has_idle_reads && needed.lanes) << lane;
    }
    operands[index] = &changed;
    Evaluation outcome = evaluate_operation(sandbox->set, NULL, node_op(fn, id), 0, operands, &after);
    if (outcome != EVALUATED)
        return outcome == EVALUATION_UNKNOWN ? NULL : "it became undefined when what is not demanded changed";
    Wide mask = lane_bits(result->type) > 64 ? ~(Wide)0 : demand.bits;
    for (unsigned lane = 0; lane < lane_count(result->type); lane++)
        if ((demand.lanes & ~result->poison) >> lane & 1 &&
            (after.poison >> lane & 1 || (value_lane(&after, lane) ^ value_lane(result, lane)) & mask))
            return "it depends on what is not demanded";
    return NULL;
}

static const char *check_node(Sandbox *sandbox, NodeId id, uint64_t input)
{
    Function *fn = sandbox->fn;
    Value result, values[MAX_OPERANDS];
    const Value *operands[MAX_OPERANDS];
    if (operand_count(fn, id) == 0 || interpret(sandbox, id, input, &result) != EVALUATED)
        return NULL;
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        interpret(sandbox, operand(fn, id, i), input, &values[i]);
        operands[i] = &values[i];
    }
    const char *fault = check_facts(sandbox, id, &result);
    fault = fault ? fault : check_lesson(sandbox, id, operands, &result);
    return fault ? fault : check_demand(sandbox, id, operands, &result);
}

static const char *check_graph(Sandbox *sandbox, NodeId *culprit)
{
    *culprit = random_graph(sandbox, TYPE_VOID, 1 + random_below(sandbox, 3));
    const char *fault = NULL;
    for (unsigned input = 0; input < INPUT_COUNT && !fault; input++)
        fault = check_node(sandbox, *culprit, sandbox->random + input);
    return fault;
}

int main(int argument_count, char **arguments)
{
    return check_random_functions(argument_count, arguments, FUNCTION_COUNT, check_graph);
}
