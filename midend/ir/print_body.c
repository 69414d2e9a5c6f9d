/* Prints a function's instructions in the scheduler's order. Values and blocks are numbered as they come, so the text
 * does not depend on node ids. */
#include "analysis/schedule.h"
#include "ir/builder.h"
#include "ir/printer.h"

#include <stdarg.h>

static bool is_printed_in_place(Opcode op)
{
    return op == OP_CONSTANT || op == OP_POISON || op == OP_PARAMETER || op == OP_GLOBAL || op == OP_SLOT;
}

static void print_value(const BodyPrinter *body, NodeId id)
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

void print_pattern(const BodyPrinter *body, const char *format, ...)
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
        case 'V': print_pattern(body, "$t $v", node_type(body->fn, argument), argument); break;
        default: print_value(body, argument);
        }
    }
    va_end(arguments);
}

static void print_operands(const BodyPrinter *body, NodeId id)
{
    for (uint32_t i = 0; i < operand_count(body->fn, id); i++)
        print_pattern(body, i ? ", $V" : "$V", operand(body->fn, id, i));
}

/* ---- Control flow ---- */

/* LLVM's phis name blocks, not edges. Where one block may reach them twice, the edge gets a block of its own. */
static bool has_own_block(const Function *fn, BlockId from, uint32_t index)
{
    Opcode op = node_op(fn, terminator(fn, from));
    return node_op(fn, fn->blocks[successor(fn, from, index)].first) == OP_PHI &&
           (op == OP_SWITCH || (op == OP_BRANCH && successor(fn, from, 0) == successor(fn, from, 1)));
}

static uint32_t block_number(const BodyPrinter *body, BlockId block) { return body->flow->blocks[block].order_index; }

static void print_label(const BodyPrinter *body, BlockId from, uint32_t index)
{
    if (has_own_block(body->fn, from, index))
        print_pattern(body, "label %b$u.$u", block_number(body, from), index);
    else
        print_pattern(body, "label %b$u", block_number(body, successor(body->fn, from, index)));
}

static void print_phi(const BodyPrinter *body, NodeId id)
{
    const Function *fn = body->fn;
    const char *separator = "";
    print_pattern(body, "phi $t", node_type(fn, id));
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        Edge edge = fn->blocks[fn->nodes[id].block].predecessors.items[i];
        if (!is_reachable(body->flow, edge.block))
            continue;
        print_pattern(body, "$s [ $v, %b$u", separator, operand(fn, id, i), block_number(body, edge.block));
        print_pattern(body, has_own_block(fn, edge.block, edge.index) ? ".$u ]" : " ]", edge.index);
        separator = ",";
    }
}

static void print_switch(const BodyPrinter *body, NodeId id)
{
    BlockId block = body->fn->nodes[id].block;
    Type type = node_type(body->fn, operand(body->fn, id, 0));
    const SwitchCases *cases = switch_cases(body->fn, id);
    print_pattern(body, "switch $V, ", operand(body->fn, id, 0));
    print_label(body, block, 0);
    print_pattern(body, " [\n");
    for (uint32_t i = 0; i < cases->count; i++) {
        print_pattern(body, "    $t ", type);
        write_signed(body->out, sign_extend(cases->items[i].value, lane_bits(type)));
        print_pattern(body, ", ");
        print_label(body, block, cases->items[i].successor);
        print_pattern(body, "\n");
    }
    print_pattern(body, "  ]");
}

static void print_tuple_type(const BodyPrinter *body, NodeId id)
{
    for (uint32_t i = 0; i < operand_count(body->fn, id); i++)
        print_pattern(body, i ? ", $t" : "{ $t", node_type(body->fn, operand(body->fn, id, i)));
    print_pattern(body, " }");
}

static void print_return(const BodyPrinter *body, NodeId id)
{
    uint32_t count = operand_count(body->fn, id), number = body->numbers[id];
    if (count < 2) {
        print_pattern(body, count ? "ret $V" : "ret void", count ? operand(body->fn, id, 0) : NO_NODE);
        return;
    }
    for (uint32_t i = 0; i <= count; i++) {
        print_pattern(body, i < count ? "%v$u.$u = insertvalue " : "ret ", number, i);
        print_tuple_type(body, id);
        print_pattern(body, i ? " %v$u.$u" : " poison", number, i - 1);
        if (i < count)
            print_pattern(body, ", $V, $u\n  ", operand(body->fn, id, i), i);
    }
}

/* ---- Memory ---- */

static void print_access(const BodyPrinter *body, NodeId id)
{
    const Function *fn = body->fn;
    const Node *node = &fn->nodes[id];
    Access access = node->access;
    const char *atomic = access.ordering ? "atomic " : "", *volatility = access.is_volatile ? "volatile " : "";
    NodeId address = operand(fn, id, 0);
    if (node->op == OP_LOAD) {
        print_pattern(body, "load $s$s$t, $V ", atomic, volatility, node->type, address);
    } else if (node->op == OP_STORE) {
        print_pattern(body, "store $s$s$V, $V ", atomic, volatility, operand(fn, id, 1), address);
    } else {
        print_pattern(body, node->op == OP_ATOMIC_UPDATE ? "atomicrmw $s" : "cmpxchg $s", volatility);
        if (node->op == OP_ATOMIC_UPDATE)
            print_keyword(body->out, update_words, access.update);
        print_operands(body, id);
        print_pattern(body, " ");
    }
    print_keyword(body->out, ordering_words, access.ordering);
    if (node->op == OP_COMPARE_EXCHANGE) { /* a failure stores nothing, so it releases nothing */
        Ordering failure = access.ordering == ORDER_RELEASE ? ORDER_RELAXED : access.ordering;
        print_keyword(body->out, ordering_words, failure == ORDER_ACQUIRE_RELEASE ? ORDER_ACQUIRE : failure);
    }
    body->out->length--;
    print_pattern(body, ", align $u", 1U << access.alignment_log2);
    if (access.alias_class)
        print_pattern(body, ", !alias !{i32 $u}", access.alias_class);
}

static void print_allocation_tail(const BodyPrinter *body, Type pointer, uint32_t alignment)
{
    print_pattern(body, address_space(pointer) ? ", align $u, addrspace($u)" : ", align $u", alignment ? alignment : 1,
                  address_space(pointer));
}

/* ---- Instructions ---- */

static void print_own_form(const BodyPrinter *body, NodeId id)
{
    const Function *fn = body->fn;
    const Node *node = &fn->nodes[id];
    NodeId first = node->operand_count ? operand(fn, id, 0) : NO_NODE;
    switch (node->op) {
    case OP_PHI: print_phi(body, id); break;
    case OP_CALL: print_call(body, id); break;
    case OP_ASM: print_inline_assembly(body, id); break;
    case OP_SWITCH: print_switch(body, id); break;
    case OP_RETURN: print_return(body, id); break;
    case OP_UNREACHABLE: print_pattern(body, "unreachable"); break;
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC_UPDATE:
    case OP_COMPARE_EXCHANGE: print_access(body, id); break;
    case OP_PTRADD:
        print_pattern(body, "getelementptr $si8, $V, $V", node->flags & FLAG_NUW ? "nuw " : "", first,
                      operand(fn, id, 1));
        break;
    case OP_SPLAT: print_pattern(body, "insertelement $t poison, $V, i32 0", node->type, first); break;
    case OP_FENCE:
        print_pattern(body,
                      node->access.ordering > ORDER_RELAXED ? "fence " : "fence syncscope(\"singlethread\") seq_cst ");
        print_keyword(body->out, ordering_words,
                      node->access.ordering > ORDER_RELAXED ? node->access.ordering : ORDER_NONE);
        body->out->length--;
        break;
    case OP_ALLOCA:
        print_pattern(body, "alloca i8, $V", first);
        print_allocation_tail(body, node->type, (uint32_t)node->immediate);
        break;
    case OP_RESULT:
        print_pattern(body, "extractvalue ");
        print_result_types(body, first, false);
        print_pattern(body, " $v, $u", first, (uint32_t)node->immediate);
        break;
    case OP_JUMP:
        print_pattern(body, "br ");
        print_label(body, node->block, 0);
        break;
    case OP_BRANCH:
        print_pattern(body, "br $V, ", first);
        print_label(body, node->block, 0);
        print_pattern(body, ", ");
        print_label(body, node->block, 1);
        if (node->immediate != HINT_NONE)
            print_pattern(body, ", !prof !{!\"branch_weights\", $s}",
                          node->immediate == HINT_LIKELY ? "i32 2000, i32 1" : "i32 1, i32 2000");
        break;
    default: print_intrinsic(body, id);
    }
}

static void print_instruction(const BodyPrinter *body, NodeId id)
{
    const Function *fn = body->fn;
    const Node *node = &fn->nodes[id];
    const Spelling *spelling = spelling_of(node->op);
    bool takes_two_lines = spelling->form == FORM_OVERFLOW || node->op == OP_COMPARE_EXCHANGE || node->op == OP_SPLAT;
    print_pattern(body, node->type == TYPE_VOID ? "  " : takes_two_lines ? "  $v.0 = " : "  $v = ", id);
    switch ((Form)spelling->form) {
    case FORM_OWN: print_own_form(body, id); break;
    case FORM_INTRINSIC:
    case FORM_OVERFLOW: print_intrinsic(body, id); break;
    case FORM_CAST: print_pattern(body, "$s $V to $t", spelling->name, operand(fn, id, 0), node->type); break;
    case FORM_TYPED:
        print_pattern(body, "$s ", spelling->name);
        print_operands(body, id);
        break;
    case FORM_BINARY:
    case FORM_COMPARE:
        print_pattern(body, "$s ", spelling->name);
        print_flags(body->out, node_flag_words, node->flags);
        print_pattern(body, "$V, $v", operand(fn, id, 0), operand(fn, id, 1));
        break;
    }
    if (node->op == OP_SPLAT)
        print_pattern(body, "\n  $v = shufflevector $V.0, $t poison, $t zeroinitializer", id, id, node->type,
                      with_lane_type(node->type, TYPE_I32));
    else if (node->op == OP_COMPARE_EXCHANGE)
        print_pattern(body, "\n  $v = extractvalue { $t, i1 } $v.0, 0", id, node->type, id);
    else if (takes_two_lines)
        print_pattern(body, "\n  $v = extractvalue { $t, $t } $v.0, 1", id, node_type(fn, operand(fn, id, 0)),
                      node->type, id);
    print_pattern(body, "\n");
}

static void print_slots(const BodyPrinter *body, const Schedule *schedule)
{
    for (uint32_t i = 0; i < schedule->node_count; i++) {
        const Node *node = &body->fn->nodes[schedule->nodes[i]];
        if (node->op != OP_SLOT)
            continue;
        const Slot *slot = &body->fn->slots.items[node->immediate];
        write_format(body->out, "  %%s%lu = alloca [%lu x i8]", node->immediate, slot->size);
        print_allocation_tail(body, node->type, slot->alignment);
        print_pattern(body, "\n");
    }
}

void print_body(Printer *printer, Function *fn, Arena scratch)
{
    Schedule schedule = schedule_function(fn, &scratch, (ScheduleOptions){0});
    BodyPrinter body = {printer, printer->out, fn, flow_of(fn, scratch), NULL};
    body.numbers = arena_array(&scratch, uint32_t, fn->node_count);
    for (uint32_t i = 0, count = 0; i < schedule.node_count; i++) {
        const Node *node = &fn->nodes[schedule.nodes[i]];
        if (!is_printed_in_place(node->op) && (node->type != TYPE_VOID || node->op == OP_RETURN))
            body.numbers[schedule.nodes[i]] = ++count;
    }
    for (uint32_t i = 0; i < body.flow->order_count; i++) {
        BlockId block = body.flow->order[i];
        print_pattern(&body, "b$u:\n", i);
        if (block == ENTRY_BLOCK)
            print_slots(&body, &schedule);
        for (uint32_t j = schedule.start[block]; j < schedule.end[block]; j++)
            if (!is_printed_in_place(node_op(fn, schedule.nodes[j])))
                print_instruction(&body, schedule.nodes[j]);
        for (uint32_t j = 0; j < successor_count(fn, block); j++)
            if (has_own_block(fn, block, j))
                print_pattern(&body, "b$u.$u:\n  br label %b$u\n", i, j, block_number(&body, successor(fn, block, j)));
    }
}
