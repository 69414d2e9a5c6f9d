/* Prints IR in which each function applies a generic operation to constants and compares the result with what its
 * definition gives. Another compiler's constant folder should turn every one into `ret i1 true`. */
#include "samples.h"

#include "ir/text.h"
#include "support/floats.h"

#include <math.h>
#include <stdio.h>

enum { CLAIMS_PER_OPERATION = 150, MAX_TRIES = 100000 };

static Type random_type(Sandbox *sandbox, unsigned lanes)
{
    static const Type types[] = {TYPE_I1,   TYPE_I8,  TYPE_I16, TYPE_I32, TYPE_I64,
                                 TYPE_I128, TYPE_F16, TYPE_F32, TYPE_F64, TYPE_F80};
    Type lane = types[random_below(sandbox, COUNT_OF(types))];
    return lanes > 1 && lane != TYPE_F80 && random_below(sandbox, 4) ? vector_type(lane, lanes) : lane;
}

/* `types` gets those of the operands and then the result's. */
static bool choose_types(Sandbox *sandbox, const Definition *definition, Type *types)
{
    const Term *parameters = term_at(sandbox->set, definition->scope.first_term);
    unsigned lanes = random_below(sandbox, 2) ? 1 : 4, count = definition->operand_count;
    for (unsigned i = 0; i <= count; i++) {
        types[i] = random_type(sandbox, lanes);
        for (unsigned earlier = 0; earlier < i; earlier++)
            types[i] = parameters[earlier].type == parameters[i].type ? types[earlier] : types[i];
    }
    Frame frame;
    bool is_refused = definition->number == OP_BSWAP
                          ? lane_bits(types[0]) == 8
                          : definition->number >= OP_EQ && definition->number <= OP_SLE && is_float(types[0]);
    return !is_refused && open_operation(&frame, sandbox->set, NULL, definition->number, types, types[count], false) &&
           all_hold(&frame, definition->constraints);
}

static bool add_claim(Sandbox *sandbox, const Definition *definition, unsigned number)
{
    Type types[MAX_OPERANDS + 1];
    NodeId operands[MAX_OPERANDS];
    if (!choose_types(sandbox, definition, types))
        return false;
    Module *module = sandbox->module;
    const char *name = arena_format(&module->arena, "%s.%u", rule_text(sandbox->set, definition->name), number);
    SymbolId symbol = declare_library_function(module, name, plain_signature(module, TYPE_I1, NULL, 0));
    Function *fn = sandbox->fn = create_function(module, symbol);
    for (unsigned i = 0; i < definition->operand_count; i++)
        operands[i] = random_constant(sandbox, types[i]);
    if (definition->number == OP_FCLASS)
        operands[1] = build_integer(fn, TYPE_I32, random_below(sandbox, 1024));
    NodeShape shape = {
        definition->number, definition->flags & random_below(sandbox, 256), types[definition->operand_count], {0}};
    NodeId id = build_node(fn, shape, operands, definition->operand_count);
    Value value;
    if (interpret(sandbox, id, 0, &value) != EVALUATED || value.poison) {
        destroy_function(fn);
        return false;
    }
    unsigned lane = random_below(sandbox, lane_count(shape.type)), width = lane_bits(shape.type);
    id = is_vector(shape.type) ? build_extract(fn, id, lane) : id;
    NodeId expected = build_constant(fn, integer_type(width), value_lane(&value, lane));
    NodeId claim = is_float(shape.type) && isnan(float_from_bits(value_lane(&value, lane), width))
                       ? build_compare(fn, OP_FUNO, id, id)
                       : build_compare(fn, OP_EQ, build_cast(fn, OP_BITCAST, integer_type(width), id), expected);
    build_return(fn, &claim, 1);
    symbol_at(module, symbol)->is_defined = true;
    return true;
}

int main(void)
{
    Sandbox sandbox;
    open_sandbox(&sandbox, NULL);
    for (unsigned op = OP_ADD; op <= OP_SHUFFLE; op++) {
        unsigned count = 0;
        for (unsigned tries = 0; count < CLAIMS_PER_OPERATION && tries < MAX_TRIES; tries++)
            count += add_claim(&sandbox, definition_at(sandbox.set, op), count);
    }
    Output out = {0};
    Arena scratch = arena_create();
    print_module(&out, sandbox.module, scratch);
    bool is_written = fputs(output_text(&out), stdout) >= 0;
    output_free(&out);
    arena_destroy(&scratch);
    close_sandbox(&sandbox);
    return !is_written;
}
