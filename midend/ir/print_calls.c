/* Prints what LLVM writes as a call: calls, operations that it has as intrinsics or not at all, and inline assembly. */
#include "ir/printer.h"

static void print_suffix(Output *out, Type type)
{
    write_char(out, '.');
    if (is_vector(type))
        write_format(out, "v%u", lane_count(type));
    write_format(out, "%c%u", "viifpt"[type_kind(type) + (type != TYPE_VOID)],
                 is_pointer(type) ? address_space(type) : lane_bits(type));
}

/* The constant arguments in which LLVM's intrinsics carry what is a flag or an immediate here. Returns their count. */
static unsigned extra_arguments(const Node *node, Type *type, uint32_t values[3])
{
    *type = TYPE_I1;
    switch (node->op) {
    case OP_ABS:
    case OP_CTLZ:
    case OP_CTTZ: values[0] = node->flags != 0; return 1;
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET: values[0] = node->access.is_volatile; return 1;
    case OP_FRAME_ADDRESS:
    case OP_RETURN_ADDRESS:
        *type = TYPE_I32;
        values[0] = 0;
        return 1;
    case OP_PREFETCH:
        *type = TYPE_I32;
        values[0] = node->immediate >> 2 & 1;
        values[1] = node->immediate & 3;
        values[2] = 1; /* the data cache */
        return 3;
    default: return 0;
    }
}

/* Prints a call of an intrinsic, or with `is_call` false its signature. */
static void print_intrinsic_use(const BodyPrinter *body, NodeId id, bool is_call)
{
    const Function *fn = body->fn;
    const Node *node = &fn->nodes[id];
    const Spelling *spelling = spelling_of(node->op);
    if (spelling->form == FORM_OVERFLOW)
        print_pattern(body, "{ $t, $t }", node_type(fn, operand(fn, id, 0)), node->type);
    else
        print_pattern(body, "$t", node->type);
    if (spelling->form == FORM_OWN) {
        print_pattern(body, " @mcc.$s", operation_of(fn->module, node->op)->name);
        print_suffix(body->out, node->type);
        for (uint32_t i = 0; i < node->operand_count; i++)
            print_suffix(body->out, node_type(fn, operand(fn, id, i)));
    } else {
        print_pattern(body, " @llvm.$s", spelling->name);
        for (const char *letter = spelling->suffixes; *letter; letter++)
            print_suffix(body->out, *letter == 'r' ? node->type : node_type(fn, operand(fn, id, *letter - '0')));
    }
    Type extra_type;
    uint32_t extras[3];
    uint32_t count = node->operand_count + extra_arguments(node, &extra_type, extras);
    print_pattern(body, "(");
    for (uint32_t i = 0; i < count; i++) {
        print_pattern(body, i ? ", " : "");
        if (i >= node->operand_count) {
            print_pattern(body, is_call ? "$t $u" : "$t", extra_type, extras[i - node->operand_count]);
            continue;
        }
        NodeId value = operand(fn, id, node->op == OP_MASKED_STORE && i < 2 ? 1 - i : i);
        print_pattern(body, "$t", node_type(fn, value));
        if (is_call && is_bulk_access(node->op) && is_pointer(node_type(fn, value)))
            print_pattern(body, " align $u", 1U << node->access.alignment_log2);
        print_pattern(body, is_call ? " $v" : "", value);
    }
    print_pattern(body, ")");
}

/* LLVM has no high multiply, so it gets a body that says what ours means. */
static void print_high_multiply(const BodyPrinter *body, Type type, const char *extension)
{
    unsigned bits = lane_bits(type);
    Type wide = with_lane_type(type, integer_type(2 * bits));
    print_pattern(body, " alwaysinline {\n  %a = $s $t %0 to $t\n  %b = $s $t %1 to $t\n", extension, type, wide,
                  extension, type, wide);
    print_pattern(body, "  %product = mul $t %a, %b\n  %high = lshr $t %product, ", wide, wide);
    print_pattern(body, is_vector(type) ? "splat (i$u $u)" : "", 2 * bits, bits);
    print_pattern(body, is_vector(type) ? "" : "$u", bits);
    print_pattern(body, "\n  %result = trunc $t %high to $t\n  ret $t %result\n}", wide, type, type);
}

void print_intrinsic(const BodyPrinter *body, NodeId id)
{
    const Node *node = &body->fn->nodes[id];
    print_pattern(body, "call ");
    print_intrinsic_use(body, id, true);
    if (spelling_of(node->op)->form == FORM_OWN && (node->immediate || node->flags))
        write_format(body->out, ", !shape !{i64 %ld, i8 %u}", (int64_t)node->immediate, node->flags);

    Printer *printer = body->printer;
    BodyPrinter declaration = *body;
    declaration.out = &printer->declarations;
    size_t start = declaration.out->length;
    bool is_high_multiply = (node->op == OP_UMULH || node->op == OP_SMULH) && lane_bits(node->type) <= 64;
    print_pattern(&declaration, is_high_multiply ? "define internal " : "declare ");
    print_intrinsic_use(&declaration, id, false);
    if (is_high_multiply)
        print_high_multiply(&declaration, node->type, node->op == OP_UMULH ? "zext" : "sext");
    print_pattern(&declaration, "\n");
    Name next_new = printer->declared.entries.count;
    if (intern(&printer->declared, declaration.out->text + start, declaration.out->length - start) != next_new)
        declaration.out->length = start;
}

void print_result_types(const BodyPrinter *body, NodeId id, bool with_flags)
{
    const Node *node = &body->fn->nodes[id];
    if (node->op == OP_CALL) {
        const Signature *signature = signature_at(body->fn->module, (SignatureId)node->immediate);
        print_results(body->out, signature->results, signature->result_count, with_flags);
    } else if (node->op != OP_ASM || node->type != TYPE_TUPLE) {
        print_type(body->out, node->type);
    } else {
        const InlineAssembly *assembly = &body->fn->module->assemblies.items[node->immediate];
        for (uint32_t i = 0, count = 0; i < assembly->operand_count; i++)
            if (assembly->operands[i].kind == ASM_OUTPUT)
                print_pattern(body, count++ ? ", $t" : "{ $t", assembly->operands[i].type);
        print_pattern(body, " }");
    }
}

void print_call(const BodyPrinter *body, NodeId id)
{
    const Function *fn = body->fn;
    const Signature *signature = signature_at(fn->module, (SignatureId)fn->nodes[id].immediate);
    print_pattern(body, fn->nodes[id].flags & FLAG_TAIL ? "tail call " : "call ");
    print_result_types(body, id, true);
    if (signature->is_variadic) {
        print_pattern(body, " (");
        for (uint32_t i = 0; i < signature->fixed_count; i++)
            print_pattern(body, "$t, ", signature->parameters[i].type);
        print_pattern(body, "...)");
    }
    print_pattern(body, " $v(", operand(fn, id, 0));
    for (uint32_t i = 0; i + 1 < operand_count(fn, id); i++) {
        NodeId argument = operand(fn, id, i + 1);
        /* After legalisation the arguments are parts, and may no longer follow the signature. */
        Parameter parameter = i < signature->parameter_count ? signature->parameters[i] : (Parameter){0};
        parameter.type = node_type(fn, argument);
        print_pattern(body, i ? ", " : "");
        print_parameter(body->out, &parameter);
        print_pattern(body, "$v", argument);
    }
    print_pattern(body, ")");
}

static void print_constraints(Output *out, const InlineAssembly *assembly)
{
    uint32_t outputs_end = assembly->operand_count;
    while (outputs_end > 0 && assembly->operands[outputs_end - 1].kind != ASM_OUTPUT)
        outputs_end--;
    for (uint32_t i = 0; i < assembly->operand_count; i++) {
        /* LLVM wants no input before an output. */
        write_format(out, "%s%s%s", i ? "," : "", i < outputs_end ? "=" : "",
                     assembly->operands[i].kind == ASM_MEMORY ? "*" : "");
        for (const char *letter = assembly->operands[i].constraint; *letter; letter++)
            write_char(out, *letter == ',' ? '|' : *letter);
    }
    for (uint32_t i = 0; i < assembly->clobber_count; i++)
        write_format(out, "%s~{%s}", out->length ? "," : "", assembly->clobbers[i]);
}

void print_inline_assembly(const BodyPrinter *body, NodeId id)
{
    const Function *fn = body->fn;
    const InlineAssembly *assembly = &fn->module->assemblies.items[fn->nodes[id].immediate];
    Output text = {0};
    print_pattern(body, "call ");
    print_result_types(body, id, false);
    print_pattern(body, " asm sideeffect ");
    translate_gnu_template(&text, assembly->text);
    print_quoted(body->out, text.text, text.length);
    print_pattern(body, ", ");
    text.length = 0;
    print_constraints(&text, assembly);
    print_quoted(body->out, text.text, text.length);
    output_free(&text);
    print_pattern(body, "(");
    for (uint32_t i = 0, count = 0; i < assembly->operand_count; i++) {
        if (assembly->operands[i].kind == ASM_OUTPUT)
            continue;
        NodeId value = operand(fn, id, count++);
        print_pattern(body, "$s$t $s$v", count > 1 ? ", " : "", node_type(fn, value),
                      assembly->operands[i].kind == ASM_MEMORY ? "elementtype(i8) " : "", value);
    }
    print_pattern(body, ")");
}
