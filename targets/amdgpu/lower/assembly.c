/* Inline assembly. One with no text only hides values from the optimiser, which has run by now; any other is refused.
 */
#include "amdgpu/lower/lower.h"

#include <ctype.h>
#include <stdlib.h>

static NodeId resized_bits(Function *fn, Type type, NodeId value)
{
    if (type_bits(type) != type_bits(node_type(fn, value)))
        value = build_resize(fn, integer_type(type_bits(type)), build_integer_bits(fn, value), false);
    return build_reinterpret(fn, type, value);
}

void remove_assembly(Function *fn, NodeId id)
{
    const InlineAssembly *assembly = &fn->module->assemblies.items[fn->nodes[id].immediate];
    if (assembly->text[strspn(assembly->text, " \t\n")])
        report_error(fn->module->diagnostics, fn->nodes[id].position, "inline assembly is not supported on AMDGPU");
    NodeId *outputs = arena_array(&fn->arena, NodeId, assembly->operand_count);
    uint32_t *output_numbers = arena_array(&fn->arena, uint32_t, assembly->operand_count);
    for (uint32_t i = 0, inputs = 0, results = 0; i < assembly->operand_count; i++) {
        const AsmOperand *described = &assembly->operands[i];
        unsigned tie = isdigit((unsigned char)*described->constraint) ? strtoul(described->constraint, NULL, 10) : i;
        if (described->kind == ASM_OUTPUT) {
            output_numbers[i] = results;
            outputs[results++] = build_constant(fn, described->type, 0);
        } else if (inputs++, tie < i) {
            NodeId *output = &outputs[output_numbers[tie]];
            Type type = node_type(fn, *output);
            NodeId input = operand(fn, id, inputs - 1);
            if (type_bits(type) != type_bits(node_type(fn, input)) &&
                (is_vector(type) || is_vector(node_type(fn, input))))
                report_error(fn->module->diagnostics, fn->nodes[id].position,
                             "the tied operands of this asm differ in size");
            else
                *output = resized_bits(fn, type, input);
        }
    }
    while (node_op(fn, fn->nodes[id].next) == OP_RESULT)
        replace_node(fn, fn->nodes[id].next, outputs[fn->nodes[fn->nodes[id].next].immediate]);
    if (fn->nodes[id].use_count)
        replace_node(fn, id, outputs[0]);
    else
        delete_node(fn, id);
}
