/* Prints a function's instructions in the scheduler's order. Values and blocks are numbered as they come, so the text
 * does not depend on node ids. */
#include "analysis/schedule.h"
#include "ir/builder.h"
#include "ir/printer.h"

#include <stdarg.h>

typedef struct {
    Printer *printer;
    Output *out;
    const Function *fn;
    const Flow *flow;
    uint32_t *numbers; /* by NodeId */
} Body;

static bool is_printed_in_place(Opcode op)
{
    return op == OP_CONSTANT || op == OP_POISON || op == OP_PARAMETER || op == OP_GLOBAL || op == OP_SLOT;
}

static void print_value(const Body *body, NodeId id)
{
    const Node *node = &body->fn->nodes[id];
    switch (node->op) {
    case OP_CONSTANT: print_constant(body->out, body->fn, id); break;
    case OP_POISON: write_text(body->out, "poison"); break;
    case OP_GLOBAL: print_symbol_name(body->out, body->fn->module, (SymbolId)node->immediate); break;
    default:
        write_text(body->out, node->op == OP_PARAMETER ? "%p" : node->op == OP_SLOT ? "%s" : "%v");
        write_unsigned(body->out, is_printed_in_place(node->op) ? node->immediate : body->numbers[id]);
    }
}

/* Writes `format`, in which these take an argument: $v a value, $V a value after its type, $t a type, $u an unsigned,
 * $s a string. */
static void emit(const Body *body, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format != '$') {
            write_char(body->out, *format);
            continue;
        }
        if (*++format == 's') {
            write_text(body->out, va_arg(arguments, const char *));
            continue;
        }
        uint32_t argument = va_arg(arguments, uint32_t);
        switch (*format) {
        case 'u': write_unsigned(body->out, argument); break;
        case 't': print_type(body->out, argument); break;
        case 'V': emit(body, "$t $v", node_type(body->fn, argument), argument); break;
        default: print_value(body, argument);
        }
    }
    va_end(arguments);
}

static void print_operands(const Body *body, NodeId id)
{
    for (uint32_t i = 0; i < operand_count(body->fn, id); i++)
        emit(body, i ? ", $V" : "$V", operand(body->fn, id, i));
}

/* ---- Control flow ---- */

/* LLVM's phis name blocks, not edges. Where one block may reach them twice, the edge gets a block of its own. */
static bool has_own_block(const Function *fn, BlockId from, uint32_t index)
{
    Opcode op = node_op(fn, terminator(fn, from));
    return node_op(fn, fn->blocks[successor(fn, from, index)].first) == OP_PHI &&
           (op == OP_SWITCH || (op == OP_BRANCH && successor(fn, from, 0) == successor(fn, from, 1)));
}

static uint32_t block_number(const Body *body, BlockId block) { return body->flow->blocks[block].order_index; }

static void print_label(const Body *body, BlockId from, uint32_t index)
{
    if (has_own_block(body->fn, from, index))
        emit(body, "label %b$u.$u", block_number(body, from), index);
    else
        emit(body, "label %b$u", block_number(body, successor(body->fn, from, index)));
}

static void print_phi(const Body *body, NodeId id)
{
    const Function *fn = body->fn;
    const char *separator = "";
    emit(body, "phi $t", node_type(fn, id));
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        Edge edge = fn->blocks[fn->nodes[id].block].predecessors.items[i];
        if (!is_reachable(body->flow, edge.block))
            continue;
        emit(body, "$s [ $v, %b$u", separator, operand(fn, id, i), block_number(body, edge.block));
        emit(body, has_own_block(fn, edge.block, edge.index) ? ".$u ]" : " ]", edge.index);
        separator = ",";
    }
}

static void print_switch(const Body *body, NodeId id)
{
    BlockId block = body->fn->nodes[id].block;
    Type type = node_type(body->fn, operand(body->fn, id, 0));
    const SwitchCases *cases = switch_cases(body->fn, id);
    emit(body, "switch $V, ", operand(body->fn, id, 0));
    print_label(body, block, 0);
    emit(body, " [\n");
    for (uint32_t i = 0; i < cases->count; i++) {
        emit(body, "    $t ", type);
        write_signed(body->out, sign_extend(cases->items[i].value, lane_bits(type)));
        emit(body, ", ");
        print_label(body, block, cases->items[i].successor);
        emit(body, "\n");
    }
    emit(body, "  ]");
}

static void print_tuple_type(const Body *body, NodeId id)
{
    for (uint32_t i = 0; i < operand_count(body->fn, id); i++)
        emit(body, i ? ", $t" : "{ $t", node_type(body->fn, operand(body->fn, id, i)));
    emit(body, " }");
}

static void print_return(const Body *body, NodeId id)
{
    uint32_t count = operand_count(body->fn, id), number = body->numbers[id];
    if (count < 2) {
        emit(body, count ? "ret $V" : "ret void", count ? operand(body->fn, id, 0) : NO_NODE);
        return;
    }
    for (uint32_t i = 0; i <= count; i++) {
        emit(body, i < count ? "%v$u.$u = insertvalue " : "ret ", number, i);
        print_tuple_type(body, id);
        emit(body, i ? " %v$u.$u" : " poison", number, i - 1);
        if (i < count)
            emit(body, ", $V, $u\n  ", operand(body->fn, id, i), i);
    }
}

/* ---- Calls ---- */

static void print_suffix(Output *out, Type type)
{
    write_char(out, '.');
    if (is_vector(type))
        write_format(out, "v%u", lane_count(type));
    write_format(out, "%c%u", "viifpt"[type_kind(type) + (type != TYPE_VOID)],
                 is_pointer(type) ? address_space(type) : lane_bits(type));
}

static bool has_access(Opcode op)
{
    return op == OP_MASKED_LOAD || op == OP_MASKED_STORE || op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET;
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
static void print_intrinsic_use(const Body *body, NodeId id, bool is_call)
{
    const Function *fn = body->fn;
    const Node *node = &fn->nodes[id];
    const Spelling *spelling = spelling_of(node->op);
    if (spelling->form == FORM_OVERFLOW)
        emit(body, "{ $t, $t }", node_type(fn, operand(fn, id, 0)), node->type);
    else
        emit(body, "$t", node->type);
    if (spelling->form == FORM_OWN) {
        emit(body, " @mcc.$s", operation_of(fn->module, node->op)->name);
        print_suffix(body->out, node->type);
        for (uint32_t i = 0; i < node->operand_count; i++)
            print_suffix(body->out, node_type(fn, operand(fn, id, i)));
    } else {
        emit(body, " @llvm.$s", spelling->name);
        for (const char *letter = spelling->suffixes; *letter; letter++)
            print_suffix(body->out, *letter == 'r' ? node->type : node_type(fn, operand(fn, id, *letter - '0')));
    }
    Type extra_type;
    uint32_t extras[3];
    uint32_t count = node->operand_count + extra_arguments(node, &extra_type, extras);
    emit(body, "(");
    for (uint32_t i = 0; i < count; i++) {
        emit(body, i ? ", " : "");
        if (i >= node->operand_count) {
            emit(body, is_call ? "$t $u" : "$t", extra_type, extras[i - node->operand_count]);
            continue;
        }
        NodeId value = operand(fn, id, node->op == OP_MASKED_STORE && i < 2 ? 1 - i : i);
        emit(body, "$t", node_type(fn, value));
        if (is_call && has_access(node->op) && is_pointer(node_type(fn, value)))
            emit(body, " align $u", 1U << node->access.alignment_log2);
        emit(body, is_call ? " $v" : "", value);
    }
    emit(body, ")");
}

/* LLVM has no high multiply, so it gets a body that says what ours means. */
static void print_high_multiply(const Body *body, Type type, const char *extension)
{
    unsigned bits = lane_bits(type);
    Type wide = with_lane_type(type, integer_type(2 * bits));
    emit(body, " alwaysinline {\n  %a = $s $t %0 to $t\n  %b = $s $t %1 to $t\n", extension, type, wide, extension,
         type, wide);
    emit(body, "  %product = mul $t %a, %b\n  %high = lshr $t %product, ", wide, wide);
    emit(body, is_vector(type) ? "splat (i$u $u)" : "", 2 * bits, bits);
    emit(body, is_vector(type) ? "" : "$u", bits);
    emit(body, "\n  %result = trunc $t %high to $t\n  ret $t %result\n}", wide, type, type);
}

static void print_intrinsic(const Body *body, NodeId id)
{
    const Node *node = &body->fn->nodes[id];
    emit(body, "call ");
    print_intrinsic_use(body, id, true);
    if (spelling_of(node->op)->form == FORM_OWN && (node->immediate || node->flags))
        write_format(body->out, ", !shape !{i64 %ld, i8 %u}", (int64_t)node->immediate, node->flags);

    Printer *printer = body->printer;
    Body declaration = *body;
    declaration.out = &printer->declarations;
    size_t start = declaration.out->length;
    bool is_high_multiply = (node->op == OP_UMULH || node->op == OP_SMULH) && lane_bits(node->type) <= 64;
    emit(&declaration, is_high_multiply ? "define internal " : "declare ");
    print_intrinsic_use(&declaration, id, false);
    if (is_high_multiply)
        print_high_multiply(&declaration, node->type, node->op == OP_UMULH ? "zext" : "sext");
    emit(&declaration, "\n");
    Name next_new = printer->declared.entries.count;
    if (intern(&printer->declared, declaration.out->text + start, declaration.out->length - start) != next_new)
        declaration.out->length = start;
}

static void print_result_types(const Body *body, NodeId id, bool with_flags)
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
                emit(body, count++ ? ", $t" : "{ $t", assembly->operands[i].type);
        emit(body, " }");
    }
}

static void print_call(const Body *body, NodeId id)
{
    const Function *fn = body->fn;
    const Signature *signature = signature_at(fn->module, (SignatureId)fn->nodes[id].immediate);
    emit(body, fn->nodes[id].flags & FLAG_TAIL ? "tail call " : "call ");
    print_result_types(body, id, true);
    if (signature->is_variadic) {
        emit(body, " (");
        for (uint32_t i = 0; i < signature->fixed_count; i++)
            emit(body, "$t, ", signature->parameters[i].type);
        emit(body, "...)");
    }
    emit(body, " $v(", operand(fn, id, 0));
    for (uint32_t i = 0; i + 1 < operand_count(fn, id); i++) {
        NodeId argument = operand(fn, id, i + 1);
        /* After legalisation the arguments are parts, and may no longer follow the signature. */
        Parameter parameter = i < signature->parameter_count ? signature->parameters[i] : (Parameter){0};
        parameter.type = node_type(fn, argument);
        emit(body, i ? ", " : "");
        print_parameter(body->out, &parameter);
        print_value(body, argument);
    }
    emit(body, ")");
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

static void print_assembly(const Body *body, NodeId id)
{
    const Function *fn = body->fn;
    const InlineAssembly *assembly = &fn->module->assemblies.items[fn->nodes[id].immediate];
    Output text = {0};
    emit(body, "call ");
    print_result_types(body, id, false);
    emit(body, " asm sideeffect ");
    translate_gnu_template(&text, assembly->text);
    print_quoted(body->out, text.text, text.length);
    emit(body, ", ");
    text.length = 0;
    print_constraints(&text, assembly);
    print_quoted(body->out, text.text, text.length);
    output_free(&text);
    emit(body, "(");
    for (uint32_t i = 0, count = 0; i < assembly->operand_count; i++) {
        if (assembly->operands[i].kind == ASM_OUTPUT)
            continue;
        NodeId value = operand(fn, id, count++);
        emit(body, "$s$t $s$v", count > 1 ? ", " : "", node_type(fn, value),
             assembly->operands[i].kind == ASM_MEMORY ? "elementtype(i8) " : "", value);
    }
    emit(body, ")");
}

/* ---- Memory ---- */

static void print_access(const Body *body, NodeId id)
{
    const Function *fn = body->fn;
    const Node *node = &fn->nodes[id];
    Access access = node->access;
    const char *atomic = access.ordering ? "atomic " : "", *volatility = access.is_volatile ? "volatile " : "";
    NodeId address = operand(fn, id, 0);
    if (node->op == OP_LOAD) {
        emit(body, "load $s$s$t, $V ", atomic, volatility, node->type, address);
    } else if (node->op == OP_STORE) {
        emit(body, "store $s$s$V, $V ", atomic, volatility, operand(fn, id, 1), address);
    } else {
        emit(body, node->op == OP_ATOMIC_UPDATE ? "atomicrmw $s" : "cmpxchg $s", volatility);
        if (node->op == OP_ATOMIC_UPDATE)
            print_keyword(body->out, update_words, access.update);
        print_operands(body, id);
        emit(body, " ");
    }
    print_keyword(body->out, ordering_words, access.ordering);
    if (node->op == OP_COMPARE_EXCHANGE) { /* a failure stores nothing, so it releases nothing */
        Ordering failure = access.ordering == ORDER_RELEASE ? ORDER_RELAXED : access.ordering;
        print_keyword(body->out, ordering_words, failure == ORDER_ACQUIRE_RELEASE ? ORDER_ACQUIRE : failure);
    }
    body->out->length--;
    emit(body, ", align $u", 1U << access.alignment_log2);
    if (access.alias_class || access.alias_scope)
        emit(body, ", !alias !{i32 $u, i32 $u}", access.alias_class, access.alias_scope);
}

static void print_allocation_tail(const Body *body, Type pointer, uint32_t alignment)
{
    emit(body, address_space(pointer) ? ", align $u, addrspace($u)" : ", align $u", alignment ? alignment : 1,
         address_space(pointer));
}

/* ---- Instructions ---- */

static void print_own_form(const Body *body, NodeId id)
{
    const Function *fn = body->fn;
    const Node *node = &fn->nodes[id];
    NodeId first = node->operand_count ? operand(fn, id, 0) : NO_NODE;
    switch (node->op) {
    case OP_PHI: print_phi(body, id); break;
    case OP_CALL: print_call(body, id); break;
    case OP_ASM: print_assembly(body, id); break;
    case OP_SWITCH: print_switch(body, id); break;
    case OP_RETURN: print_return(body, id); break;
    case OP_UNREACHABLE: emit(body, "unreachable"); break;
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC_UPDATE:
    case OP_COMPARE_EXCHANGE: print_access(body, id); break;
    case OP_PTRADD:
        emit(body, "getelementptr $si8, $V, $V", node->flags & FLAG_NUW ? "nuw " : "", first, operand(fn, id, 1));
        break;
    case OP_SPLAT: emit(body, "insertelement $t poison, $V, i32 0", node->type, first); break;
    case OP_FENCE:
        emit(body, node->access.ordering > ORDER_RELAXED ? "fence " : "fence syncscope(\"singlethread\") seq_cst ");
        print_keyword(body->out, ordering_words,
                      node->access.ordering > ORDER_RELAXED ? node->access.ordering : ORDER_NONE);
        body->out->length--;
        break;
    case OP_ALLOCA:
        emit(body, "alloca i8, $V", first);
        print_allocation_tail(body, node->type, (uint32_t)node->immediate);
        break;
    case OP_RESULT:
        emit(body, "extractvalue ");
        print_result_types(body, first, false);
        emit(body, " $v, $u", first, (uint32_t)node->immediate);
        break;
    case OP_JUMP:
        emit(body, "br ");
        print_label(body, node->block, 0);
        break;
    case OP_BRANCH:
        emit(body, "br $V, ", first);
        print_label(body, node->block, 0);
        emit(body, ", ");
        print_label(body, node->block, 1);
        if (node->immediate != HINT_NONE)
            emit(body, ", !prof !{!\"branch_weights\", $s}",
                 node->immediate == HINT_LIKELY ? "i32 2000, i32 1" : "i32 1, i32 2000");
        break;
    default: print_intrinsic(body, id);
    }
}

static void print_instruction(const Body *body, NodeId id)
{
    const Function *fn = body->fn;
    const Node *node = &fn->nodes[id];
    const Spelling *spelling = spelling_of(node->op);
    bool takes_two_lines = spelling->form == FORM_OVERFLOW || node->op == OP_COMPARE_EXCHANGE || node->op == OP_SPLAT;
    emit(body, node->type == TYPE_VOID ? "  " : takes_two_lines ? "  $v.0 = " : "  $v = ", id);
    switch ((Form)spelling->form) {
    case FORM_OWN: print_own_form(body, id); break;
    case FORM_INTRINSIC:
    case FORM_OVERFLOW: print_intrinsic(body, id); break;
    case FORM_CAST: emit(body, "$s $V to $t", spelling->name, operand(fn, id, 0), node->type); break;
    case FORM_TYPED:
        emit(body, "$s ", spelling->name);
        print_operands(body, id);
        break;
    case FORM_BINARY:
    case FORM_COMPARE:
        emit(body, "$s ", spelling->name);
        print_flags(body->out, node_flag_words, node->flags);
        emit(body, "$V, $v", operand(fn, id, 0), operand(fn, id, 1));
        break;
    }
    if (node->op == OP_SPLAT)
        emit(body, "\n  $v = shufflevector $V.0, $t poison, $t zeroinitializer", id, id, node->type,
             with_lane_type(node->type, TYPE_I32));
    else if (node->op == OP_COMPARE_EXCHANGE)
        emit(body, "\n  $v = extractvalue { $t, i1 } $v.0, 0", id, node->type, id);
    else if (takes_two_lines)
        emit(body, "\n  $v = extractvalue { $t, $t } $v.0, 1", id, node_type(fn, operand(fn, id, 0)), node->type, id);
    emit(body, "\n");
}

static void print_slots(const Body *body, const Schedule *schedule)
{
    for (uint32_t i = 0; i < schedule->node_count; i++) {
        const Node *node = &body->fn->nodes[schedule->nodes[i]];
        if (node->op != OP_SLOT)
            continue;
        const Slot *slot = &body->fn->slots.items[node->immediate];
        write_format(body->out, "  %%s%lu = alloca [%lu x i8]", node->immediate, slot->size);
        print_allocation_tail(body, node->type, slot->alignment);
        emit(body, "\n");
    }
}

void print_body(Printer *printer, Function *fn, Arena scratch)
{
    Schedule schedule = schedule_function(fn, &scratch, (ScheduleOptions){0});
    Body body = {printer, printer->out, fn, flow_of(fn, scratch), NULL};
    body.numbers = arena_array(&scratch, uint32_t, fn->node_count);
    for (uint32_t i = 0, count = 0; i < schedule.node_count; i++) {
        const Node *node = &fn->nodes[schedule.nodes[i]];
        if (!is_printed_in_place(node->op) && (node->type != TYPE_VOID || node->op == OP_RETURN))
            body.numbers[schedule.nodes[i]] = ++count;
    }
    for (uint32_t i = 0; i < body.flow->order_count; i++) {
        BlockId block = body.flow->order[i];
        emit(&body, "b$u:\n", i);
        if (block == ENTRY_BLOCK)
            print_slots(&body, &schedule);
        for (uint32_t j = schedule.start[block]; j < schedule.end[block]; j++)
            if (!is_printed_in_place(node_op(fn, schedule.nodes[j])))
                print_instruction(&body, schedule.nodes[j]);
        for (uint32_t j = 0; j < successor_count(fn, block); j++)
            if (has_own_block(fn, block, j))
                emit(&body, "b$u.$u:\n  br label %b$u\n", i, j, block_number(&body, successor(fn, block, j)));
    }
}
