/* The steps that shuffles are made of. Each adds its cost, and builds its node unless the shuffle is only a trial. */
#include "x86_64/vector/shuffle.h"

Source view_as(Shuffler *shuffler, Source source, Type type)
{
    Function *fn = shuffler->fn;
    if (shuffler->is_trial || source.type == type)
        return (Source){source.type == type ? source.node : NO_NODE, type};
    NodeId node = node_op(fn, source.node) == X86_VIEW ? operand(fn, source.node, 0) : source.node;
    if (is_constant(fn, node)) {
        uint8_t bytes[MAX_BYTES] = {0};
        constant_to_bytes(fn, node, bytes);
        return (Source){build_constant_from_bytes(fn, type, bytes), type};
    }
    return (Source){node_type(fn, node) == type ? node : BUILD(fn, X86_VIEW, type, node), type};
}

Source zero_source(const Shuffler *shuffler, Type type)
{
    return (Source){shuffler->is_trial ? NO_NODE : build_constant(shuffler->fn, type, 0), type};
}

Source constant_source(Shuffler *shuffler, Type type, const uint8_t *bytes)
{
    shuffler->cost += CONSTANT_COST;
    return (Source){shuffler->is_trial ? NO_NODE : build_constant_from_bytes(shuffler->fn, type, bytes), type};
}

Source add_step(Shuffler *shuffler, Opcode op, Type type, const Source *operands, unsigned count, int control)
{
    shuffler->cost += INSTRUCTION_COST;
    if (shuffler->is_trial)
        return (Source){NO_NODE, type};
    NodeId nodes[4];
    for (unsigned i = 0; i < count; i++)
        nodes[i] = operands[i].node;
    if (control >= 0)
        nodes[count++] = build_constant(shuffler->fn, TYPE_I32, (unsigned)control);
    return (Source){build_node(shuffler->fn, (NodeShape){.op = op, .type = type}, nodes, count), type};
}

Source add_uniform_step(Shuffler *shuffler, Opcode op, Type type, const Source *sources, unsigned count, int control)
{
    Source viewed[3];
    for (unsigned i = 0; i < count; i++)
        viewed[i] = view_as(shuffler, sources[i], type);
    return add_step(shuffler, op, type, viewed, count, control);
}
