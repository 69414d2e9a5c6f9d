/* Grows graphs from the top down, by finding an operation that can give the type wanted. */
#include "graphs.h"

#include "targets.h"

#include <stdio.h>
#include <stdlib.h>

int check_random_functions(int argument_count, char **arguments, unsigned count,
                           const char *(*check)(Sandbox *, NodeId *culprit))
{
    enum { MAX_FAILURES = 12 };
    count = argument_count > 1 ? (unsigned)strtoul(arguments[1], NULL, 10) : count;
    uint64_t first_seed = argument_count > 2 ? strtoull(arguments[2], NULL, 10) : 0;
    unsigned failures = 0;
    for (size_t i = 0; i == 0 || all_targets[i - 1]; i++) {
        Sandbox sandbox;
        open_sandbox(&sandbox, i ? all_targets[i - 1] : NULL);
        for (uint64_t seed = first_seed; seed < first_seed + (i ? count / 4 : count) && failures < MAX_FAILURES;
             seed++) {
            NodeId culprit = NO_NODE;
            sandbox.random = seed;
            start_function(&sandbox);
            const char *fault = check(&sandbox, &culprit);
            if (!fault)
                continue;
            printf("%s, seed %llu: %s\n    ", sandbox.module->target->name, (unsigned long long)seed, fault);
            print_expression(&sandbox, culprit);
            printf("\n");
            failures++;
        }
        close_sandbox(&sandbox);
    }
    return failures > 0;
}

bool choose_instance(Sandbox *sandbox, Opcode op, Type result, Frame *frame)
{
    static const uint8_t choices[DIMENSION_COUNT][10] = {
        {KIND_INTEGER, KIND_INTEGER, KIND_INTEGER, KIND_INTEGER, KIND_INTEGER, KIND_INTEGER, KIND_INTEGER, KIND_INTEGER,
         KIND_FLOAT, KIND_FLOAT},
        {1, 8, 8, 16, 32, 32, 64, 64, 80, 128},
        {1, 1, 1, 2, 2, 4, 4, 8, 16, 32},
    };
    const Definition *definition = definition_at(sandbox->set, op);
    open_frame(frame, sandbox->set, &definition->scope, NULL);
    if (result != TYPE_VOID && !bind_type(frame, definition->result_type, result))
        return false;
    for (unsigned i = 0; i < definition->scope.type_count * DIMENSION_COUNT; i++) {
        Size size = sandbox->set->types.items[definition->scope.first_type + i / DIMENSION_COUNT]
                        .dimensions[i % DIMENSION_COUNT];
        int value = choices[i % DIMENSION_COUNT][random_below(sandbox, COUNT_OF(choices[0]))];
        if (frame->sizes[size.variable] == UNBOUND_SIZE)
            frame->sizes[size.variable] = (uint16_t)((value - size.offset) * size.divisor / size.multiplier);
    }
    if (!resolve_types(frame) || !all_hold(frame, definition->constraints))
        return false;
    for (unsigned i = 0; i <= definition->operand_count; i++) {
        Type type = frame->types[term_at(sandbox->set, definition->scope.first_term + i)->type];
        bool is_odd_cast = op == OP_BITCAST && lane_bits(type) == 80;
        if (type == TYPE_VOID || is_pointer(type) || !is_program_type(type) || !is_power_of_two(lane_count(type)) ||
            is_odd_cast)
            return false;
    }
    return true;
}

Opcode random_operation(Sandbox *sandbox)
{
    /* The operations that demand passes through, and that move lanes, get extra turns. */
    static const Opcode favourites[] = {
        OP_AND,  OP_AND,     OP_OR,      OP_XOR,     OP_ADD,     OP_SHL,    OP_LSHR,   OP_ASHR,    OP_TRUNC, OP_SEXT,
        OP_ZEXT, OP_BITCAST, OP_BITCAST, OP_SHUFFLE, OP_SHUFFLE, OP_INSERT, OP_INSERT, OP_EXTRACT, OP_SELECT};
    uint32_t own_count = sandbox->set->operations.count - OP_GENERIC_COUNT;
    for (;;) {
        Opcode op = own_count && random_below(sandbox, 2) ? OP_GENERIC_COUNT + random_below(sandbox, own_count)
                    : random_below(sandbox, 2)            ? favourites[random_below(sandbox, COUNT_OF(favourites))]
                                                          : OP_ADD + random_below(sandbox, OP_PHI - OP_ADD);
        const Definition *definition = definition_at(sandbox->set, op);
        if ((definition->value || definition->primitive) && definition->class <= CLASS_TRAPPING &&
            definition->operand_count > 0)
            return op;
    }
}

/* Masks in runs, as programs have them. */
static NodeId random_mask(Sandbox *sandbox, Type type, unsigned source_count)
{
    Wide lanes[MAX_LANES];
    unsigned run = 1U << random_below(sandbox, 4), limit = source_count << random_below(sandbox, 2);
    for (unsigned lane = 0; lane < lane_count(type); lane++)
        lanes[lane] = (lane % run                 ? lanes[lane - 1] + 1
                       : random_below(sandbox, 3) ? random_below(sandbox, limit) / run * run
                                                  : lane) %
                      limit;
    return build_constant_lanes(sandbox->fn, type, lanes);
}

static NodeId random_operand(Sandbox *sandbox, const Definition *definition, const Frame *frame, unsigned index,
                             unsigned depth)
{
    const Term *parameter = term_at(sandbox->set, definition->scope.first_term + index);
    Type type = frame->types[parameter->type],
         first = frame->types[term_at(sandbox->set, definition->scope.first_term)->type];
    Opcode op = definition->number;
    bool is_last = index + 1 == definition->operand_count;
    if (op == OP_SHUFFLE && is_last)
        return random_mask(sandbox, type, lane_count(first));
    if (is_last && op >= OP_SHL && op <= OP_FSHR && random_below(sandbox, 4))
        return build_integer(sandbox->fn, type, random_below(sandbox, lane_bits(type)));
    if (is_last && (op == OP_EXTRACT || op == OP_INSERT) && random_below(sandbox, 8))
        return build_integer(sandbox->fn, type, random_below(sandbox, lane_count(first)));
    if (parameter->traits & TERM_IS_CONSTANT || random_below(sandbox, index ? 3 : 12) == 0)
        return random_constant(sandbox, type);
    return random_graph(sandbox, type, depth);
}

NodeId random_graph(Sandbox *sandbox, Type type, unsigned depth)
{
    enum { MAX_TRIES = 200 };
    Function *fn = sandbox->fn;
    for (unsigned i = 0; i < 3 && sandbox->reusable.count > 0; i++) {
        NodeId old = sandbox->reusable.items[random_below(sandbox, sandbox->reusable.count)];
        if (node_type(fn, old) == type && random_below(sandbox, 4) == 0)
            return old;
    }
    NodeId id = NO_NODE;
    for (unsigned tries = 0; !id && (type == TYPE_VOID || (depth > 0 && tries < MAX_TRIES)); tries++) {
        const Definition *definition = definition_at(sandbox->set, random_operation(sandbox));
        Frame frame;
        if (!choose_instance(sandbox, definition->number, type, &frame))
            continue;
        NodeId operands[MAX_OPERANDS];
        for (unsigned i = 0; i < definition->operand_count; i++)
            operands[i] = random_operand(sandbox, definition, &frame, i,
                                         depth - 1 - (depth > 1 && random_below(sandbox, 3) == 0));
        unsigned flags = random_below(sandbox, 3) ? 0 : random_below(sandbox, 256) & definition->flags & POISON_FLAGS;
        id = build_unfolded(fn,
                            (NodeShape){definition->number, (uint8_t)flags, frame.types[definition->result_type], {0}},
                            operands, definition->operand_count);
    }
    id = id ? id : build_leaf(fn, OP_PARAMETER, type, sandbox->parameter_count++);
    list_push(&fn->arena, &sandbox->reusable, id);
    return id;
}
