/* Each circuit has the value and the poison of its operation's definition, at every width and with every set of flags.
 * Operands are variables, so this tests the decision diagrams too. */
#include "search/circuits.h"

#include "analysis/transfer.h"
#include "rules/samples.h"

#include <stdio.h>

enum { INPUT_COUNT = 150, VARIABLE_BITS = 4, OPERAND_COUNT = 3 };

static Diagrams diagrams;

typedef struct {
    Opcode op;
    unsigned flags, count;
    Type result, types[OPERAND_COUNT];
} Instance;

static unsigned allowed_flags(Opcode op)
{
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL: return FLAG_NSW | FLAG_NUW;
    case OP_UDIV:
    case OP_SDIV:
    case OP_LSHR:
    case OP_ASHR: return FLAG_EXACT;
    case OP_OR: return FLAG_DISJOINT;
    case OP_ABS: return FLAG_NSW;
    default: return op == OP_CTLZ || op == OP_CTTZ ? FLAG_NONZERO : 0;
    }
}

/* False if the operation does not exist at this width. */
static bool shape_instance(const RuleSet *set, Instance *instance, unsigned width)
{
    Opcode op = instance->op;
    bool takes_floats = op >= OP_FNEG && op <= OP_FUNO;
    Type type = takes_floats ? float_type(width) : integer_type(width);
    instance->count = definition_at(set, op)->operand_count;
    instance->types[0] = op == OP_SELECT ? TYPE_I1 : type;
    instance->types[1] = instance->types[2] = type;
    instance->result = (op >= OP_UADDO && op <= OP_SLE) || compares_floats(op) ? TYPE_I1
                       : op == OP_TRUNC                 ? integer_type(width == 8 ? 1 : width / 2)
                       : op == OP_ZEXT || op == OP_SEXT ? TYPE_I64
                       : op == OP_BITCAST               ? float_type(width)
                                                        : type;
    return takes_floats || op == OP_BITCAST   ? width >= 16
           : op == OP_TRUNC || op == OP_BSWAP ? width > 1
           : op == OP_ZEXT || op == OP_SEXT   ? width < 64
                                              : true;
}

static uint64_t draw_operand(Sandbox *sandbox, Type type, uint64_t previous)
{
    unsigned width = lane_bits(type);
    uint64_t any = (uint64_t)random_below(sandbox, UINT32_MAX) << 32 | random_below(sandbox, UINT32_MAX);
    uint64_t small = (uint64_t)random_below(sandbox, 5) - 2, top = top_bit(width);
    uint64_t edge = is_float(type) ? infinity_bits(width) | (any & top) : width;
    const uint64_t kinds[] = {any,         any >> any % 64, ~(any >> any % 64), small,
                              top + small, edge + small,    any % width,        previous};
    return kinds[random_below(sandbox, COUNT_OF(kinds))] & low_mask(width);
}

static bool read_bit(Diagram bit, const bool *variables)
{
    while (bit > ALWAYS)
        bit = diagram_branch(&diagrams, bit, diagram_level(&diagrams, bit), variables[diagram_level(&diagrams, bit)]);
    return bit;
}

static bool agrees_once(Sandbox *sandbox, const Instance *instance, Arena scratch)
{
    Number numbers[OPERAND_COUNT];
    Value values[OPERAND_COUNT], wanted = {.type = instance->result};
    const Number *circuit_operands[OPERAND_COUNT] = {NULL};
    const Value *operands[OPERAND_COUNT];
    bool variables[(VARIABLE_BITS + 1) * OPERAND_COUNT];
    bool needs_constant = instance->op >= OP_MUL && instance->op <= OP_SREM;
    diagrams = create_diagrams(&scratch, INT32_MAX);
    for (unsigned i = 0, variable = 0; i < instance->count; i++) {
        Type type = instance->types[i];
        uint64_t bits = draw_operand(sandbox, type, i ? (uint64_t)values[i - 1].lanes[0] : 0);
        bool is_variable = i != 1 || !needs_constant, is_poison = is_variable && random_below(sandbox, 16) == 0;
        values[i] = (Value){.type = type, .poison = is_poison, .is_splat = true, .lanes = {bits}};
        numbers[i] = constant_number(bits, lane_bits(type));
        for (unsigned k = 0; k < VARIABLE_BITS && is_variable; k++) {
            unsigned place = random_below(sandbox, lane_bits(type));
            variables[variable] = bits >> place & 1;
            numbers[i].bits[place] = diagram_variable(&diagrams, variable++);
        }
        variables[variable] = is_poison;
        numbers[i].poison = diagram_variable(&diagrams, variable++);
        circuit_operands[i] = &numbers[i];
        operands[i] = &values[i];
    }
    if (evaluate_operation(sandbox->set, NULL, instance->op, instance->flags, operands, &wanted) != EVALUATED)
        return needs_constant; /* a division that is undefined */
    Number got = apply_circuit(&diagrams, instance->op, instance->flags, lane_bits(instance->result), circuit_operands);
    uint64_t bits = 0;
    for (unsigned i = 0; i < got.width; i++)
        bits |= (uint64_t)read_bit(got.bits[i], variables) << i;
    return !is_spent(&diagrams) && read_bit(got.poison, variables) == (wanted.poison != 0) &&
           (wanted.poison || bits == wanted.lanes[0]);
}

int main(void)
{
    Sandbox sandbox;
    open_sandbox(&sandbox, NULL);
    unsigned checked = 0, failures = 0;
    for (int op = OP_ADD; op < OP_GENERIC_COUNT; op++) {
        for (unsigned width = 1; has_circuit(op) && width <= 64; width = width == 1 ? 8 : 2 * width) {
            for (unsigned flags = 0; flags <= POISON_FLAGS; flags++) {
                Instance instance = {.op = op, .flags = flags};
                if (flags & ~allowed_flags(op) || !shape_instance(sandbox.set, &instance, width))
                    continue;
                bool agrees = true;
                for (unsigned i = 0; i < INPUT_COUNT && agrees; i++)
                    agrees = agrees_once(&sandbox, &instance, sandbox.module->arena);
                if (!agrees)
                    printf("%s differs at %u bits with flags %u\n", operation_of(sandbox.module, op)->name, width,
                           flags);
                checked++;
                failures += !agrees;
            }
        }
    }
    close_sandbox(&sandbox);
    printf("%u circuits, %u failures\n", checked, failures);
    return failures || !checked;
}
