/* The translation hooks, and the nodes that need no file of their own. */
#include "amdgpu/translate/translate.h"

enum { THREAD_ID_BITS = 10, MAX_HOISTED = 4, MASK_SEARCH_DEPTH = 3 };

static void note_parameters(MachineFunction *mf)
{
    const Signature *signature = function_signature(mf->fn);
    List(uint8_t) flags = {0};
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        Type part;
        for (uint32_t parts = legal_parts(mf->fn, &amdgpu_backend.legality, signature->parameters[i].type, &part);
             parts > 0; parts--)
            list_push(mf->arena, &flags, signature->parameters[i].flags);
    }
    gpu_of(mf)->operands->parameter_flags = flags.items;
}

void amdgpu_begin_translation(MachineFunction *mf, Arena scratch)
{
    const Function *fn = mf->fn;
    GpuFunction *gpu = gpu_of(mf);
    const Schedule *schedule = schedule_of(mf);
    if (fn->module->options->optimisation_level > 0)
        group_loads(fn, schedule, scratch);
    analyse_divergence(mf, schedule, scratch);
    gpu->operands = arena_new(mf->arena, Translator);
    note_parameters(mf);
    for (uint32_t i = 0; i < schedule->node_count; i++) {
        NodeId id = schedule->nodes[i];
        gpu->has_calls |= node_op(fn, id) == OP_CALL;
        if (node_op(fn, id) == AMDGPU_THREAD_ID && fn->nodes[operand(fn, id, 0)].immediate >= gpu->thread_dimensions)
            gpu->thread_dimensions = fn->nodes[operand(fn, id, 0)].immediate + 1;
    }
    if (gpu->has_calls || !gpu->is_kernel)
        gpu->thread_dimensions = 3;
    for (Register reg = 0; reg <= VCC + 1 && gpu->has_calls; reg++)
        if (!is_preserved(reg))
            add_register(&gpu->operands->clobbered, reg);
}

/* That of the unit which computes the node. */
static RegisterClass natural_class(const MachineFunction *mf, NodeId id)
{
    Type type = node_type(mf->fn, id);
    Opcode op = node_op(mf->fn, id);
    if (type == TYPE_I1)
        return op == OP_PARAMETER || op == OP_CALL || op == OP_RESULT || op == OP_LOAD ? vector_class(1)
                                                                                       : scalar_class(2);
    Form form = op < OP_GENERIC_COUNT ? FORM_PARTS : info_of(op)->form;
    bool is_always_scalar = op == OP_GLOBAL || op == OP_SLOT || form == FORM_WAVE;
    return has_lane_flag(mf, id, IS_VECTOR) && !is_always_scalar ? vector_class(word_count(type))
                                                                 : scalar_class(word_count(type));
}

RegisterClass amdgpu_register_class(MachineFunction *mf, NodeId id)
{
    return has_lane_flag(mf, id, ESCAPES) ? vector_class(word_count(node_type(mf->fn, id))) : natural_class(mf, id);
}

bool amdgpu_is_cheap(MachineFunction *mf, NodeId id)
{
    return is_constant(mf->fn, id) || (node_op(mf->fn, id) == OP_GLOBAL &&
                                       symbol_at(mf->fn->module, (SymbolId)mf->fn->nodes[id].immediate)->is_function);
}

static void translate_constant(MachineFunction *mf, NodeId id, Value result)
{
    if (node_type(mf->fn, id) == TYPE_I1) {
        emit_move(mf, writing(result), read_mask(mf, id));
        return;
    }
    gpu_translate_parts(mf, id, result);
    Value copy = table_get(&gpu_of(mf)->operands->companions, id);
    if (copy && result == value_of(mf, id))
        gpu_translate_parts(mf, id, copy);
}

/* A weak symbol may be absent, and null is at no fixed distance from the code. */
static void translate_symbol(MachineFunction *mf, SymbolId id, Value result)
{
    const Symbol *symbol = symbol_at(mf->fn->module, id);
    bool may_be_null = symbol->linkage == LINKAGE_WEAK && !symbol->is_defined;
    Value address = may_be_null ? new_value(mf, SCALAR_BANK, 2) : result;
    EMIT_MASK(mf, GPU_SYMBOL_ADDRESS, writing(address), place(OPERAND_SYMBOL, id, 0))->detail |=
        may_be_null ? IS_TABLE_ENTRY : 0;
    MachineOperand load[MEMORY_OPERANDS] = {writing(result), [MEMORY_BASE] = reading(address), immediate(0)};
    if (may_be_null)
        emit_gpu(mf, GPU_LOAD, TYPE_I64, SPACE_CONSTANT | IN_SCALAR_UNIT, load, MEMORY_OPERANDS);
}

/* Whether the mask comes from a vector comparison in the current block, and so is 0 in the lanes that are not active.
 */
static bool is_fresh_comparison(const MachineFunction *mf, NodeId id)
{
    Opcode op = node_op(mf->fn, id);
    return op >= OP_GENERIC_COUNT && is_foldable(mf, id, op) && has_lane_flag(mf, id, IS_VECTOR) &&
           node_type(mf->fn, operand(mf->fn, id, 0)) != TYPE_I1 && schedule_of(mf)->block_of[id] == mf->block->source;
}

/* Whether it is one, or logic that keeps the zeros of such. */
static bool is_clear_outside_exec(const MachineFunction *mf, NodeId id, unsigned depth)
{
    Opcode op = node_op(mf->fn, id);
    if (op != AMDGPU_AND && op != AMDGPU_OR && op != AMDGPU_XOR)
        return is_fresh_comparison(mf, id);
    if (!depth || !is_foldable(mf, id, op) || schedule_of(mf)->block_of[id] != mf->block->source)
        return false;
    bool first = is_clear_outside_exec(mf, operand(mf->fn, id, 0), depth - 1);
    return first == (op == AMDGPU_AND) ? first : is_clear_outside_exec(mf, operand(mf->fn, id, 1), depth - 1);
}

static void translate_branch(MachineFunction *mf, NodeId id)
{
    NodeId condition = operand(mf->fn, id, 0);
    unsigned is_inverted = 0;
    for (; is_foldable(mf, condition, AMDGPU_NOT); is_inverted ^= 1)
        condition = operand(mf->fn, condition, 0);
    if (has_lane_flag(mf, id, IS_DIVERGENT)) {
        emit_branch(mf, IN_MASK + is_inverted, in_bank(mf, read_mask(mf, condition), 2, SCALAR_BANK));
    } else if (is_fresh_comparison(mf, condition)) {
        emit_branch(mf, IF_VCC + is_inverted, fixed_in(read_mask(mf, condition), VCC));
    } else {
        test_condition(mf, condition);
        emit_branch(mf, IF_SCC + is_inverted, (MachineOperand){0});
    }
}

static void translate_extension(MachineFunction *mf, NodeId id, Value result)
{
    NodeId narrow = operand(mf->fn, id, 0);
    bool is_signed = node_op(mf->fn, id) == AMDGPU_SIGN_EXTEND;
    unsigned width = lane_bits(node_type(mf->fn, narrow));
    Part part = trace_part(mf, (Part){narrow, 0}, width);
    int64_t constant;
    if (is_constant_part(mf, part, width, &constant)) {
        copy_into(mf, result, immediate(is_signed ? constant : constant & (int64_t)low_mask(width)));
        return;
    }
    MachineOperand word = read_words(mf, part.node, part.bit / WORD_BITS, 1);
    unsigned offset = part.bit % WORD_BITS;
    Opcode extract = is_signed ? AMDGPU_SBFE : AMDGPU_UBFE;
    if (is_extended(mf, narrow, is_signed))
        copy_into(mf, result, word);
    else if (!is_signed && offset == 0)
        emit_word_operation(mf, AMDGPU_AND, result, word, immediate((int64_t)low_mask(width)));
    else if (class_of(mf, result).bank == SCALAR_BANK)
        EMIT_SCALAR(mf, is_signed ? GPU_SIGNED_FIELD : GPU_UNSIGNED_FIELD, writing(result), word,
                    immediate(width << 16 | offset));
    else
        EMIT_VECTOR(mf, extract, writing(result), word, immediate(offset), immediate(width));
}

static void translate_sign(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Type type = node_type(fn, id);
    NodeId source = operand(fn, id, 0);
    Opcode op = node_op(fn, id) == AMDGPU_FABS         ? AMDGPU_AND
                : is_foldable(mf, source, AMDGPU_FABS) ? AMDGPU_OR
                                                       : AMDGPU_XOR;
    if (op == AMDGPU_OR)
        source = operand(fn, source, 0);
    uint32_t signs = type == TYPE_F16 ? 0x8000 : lane_type(type) == TYPE_F16 ? 0x80008000 : 0x80000000;
    MachineOperand words[2];
    for (unsigned i = 0; i < word_count(type); i++) {
        words[i] = read_words(mf, source, i, 1);
        if (type == TYPE_F64 && i == 0)
            continue;
        Value changed = new_value(mf, class_of(mf, result).bank, 1);
        emit_word_operation(mf, op, changed, words[i], immediate((int32_t)(op == AMDGPU_AND ? ~signs : signs)));
        words[i] = reading(changed);
    }
    collect(mf, result, words, word_count(type));
}

/* An empty word gives -1, which the other word's count undercuts. */
static void find_bit_by_halves(MachineFunction *mf, NodeId searched, bool is_from_top, Value result)
{
    Value counts[2], moved = new_value(mf, VECTOR_BANK, 1);
    for (unsigned i = 0; i < 2; i++) {
        MachineOperand word = read_in_bank(mf, searched, i ^ is_from_top, 1, VECTOR_BANK);
        counts[i] = new_value(mf, VECTOR_BANK, 1);
        EMIT_VECTOR(mf, is_from_top ? AMDGPU_FFBH : AMDGPU_FFBL, writing(counts[i]), word);
    }
    EMIT_VECTOR(mf, AMDGPU_OR, writing(moved), immediate(WORD_BITS), reading(counts[1]));
    EMIT_VECTOR(mf, AMDGPU_UMIN, writing(result), reading(counts[0]), reading(moved));
}

static void translate_count(MachineFunction *mf, NodeId id, Value result)
{
    NodeId counted = operand(mf->fn, id, 0);
    Type type = node_type(mf->fn, counted);
    if (class_of(mf, result).bank == SCALAR_BANK) {
        MachineOperand source = read_in_bank(mf, counted, 0, word_count(type), SCALAR_BANK);
        EMIT_GPU(mf, node_op(mf->fn, id), type, IN_SCALAR_UNIT, writing(result), source);
        return;
    }
    if (node_op(mf->fn, id) != AMDGPU_COUNT_ONES) {
        find_bit_by_halves(mf, counted, node_op(mf->fn, id) == AMDGPU_FFBH64, result);
        return;
    }
    MachineOperand total = immediate(0);
    for (unsigned left = word_count(type); left-- > 0;) {
        Value sum = left ? new_value(mf, VECTOR_BANK, 1) : result;
        MachineOperand word = read_in_bank(mf, counted, left, 1, VECTOR_BANK);
        EMIT_VECTOR(mf, AMDGPU_BCNT, writing(sum), word, total);
        total = reading(sum);
    }
}

/* The three thread ids share a register. In a kernel, those that it has not asked for are zero. */
static void translate_input(MachineFunction *mf, NodeId id, Value result)
{
    unsigned which = mf->fn->nodes[operand(mf->fn, id, 0)].immediate;
    if (node_op(mf->fn, id) == AMDGPU_INPUT) {
        copy_into(mf, result, reading(input_value(mf, which == INPUT_KERNEL_ARGUMENTS ? INPUT_ARGUMENTS : which)));
        return;
    }
    MachineOperand ids = reading(input_value(mf, INPUT_THREAD_IDS));
    if (gpu_of(mf)->thread_dimensions == 1)
        copy_into(mf, result, ids);
    else
        EMIT_VECTOR(mf, AMDGPU_UBFE, writing(result), ids, immediate(which * THREAD_ID_BITS),
                    immediate(THREAD_ID_BITS));
}

static void translate_lane_read(MachineFunction *mf, NodeId id, Value result)
{
    MachineOperand source = read_node(mf, operand(mf->fn, id, 0));
    if (node_op(mf->fn, id) == AMDGPU_READFIRSTLANE || !is_vector_operand(mf, &source)) {
        copy_into(mf, result, source);
        return;
    }
    MachineOperand lane = read_node(mf, operand(mf->fn, id, 1));
    lane = lane.kind == OPERAND_IMMEDIATE ? immediate(lane.immediate & (WAVE_SIZE - 1))
                                          : in_bank(mf, lane, 1, SCALAR_BANK);
    EMIT_VECTOR(mf, AMDGPU_READLANE, writing(result), source, lane);
}

static void translate_wave_operation(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    NodeId first = operand_count(fn, id) ? operand(fn, id, 0) : NO_NODE;
    switch (node_op(fn, id)) {
    case AMDGPU_EXEC: emit_move(mf, writing(result), exec_mask(READS)); break;
    case AMDGPU_BALLOT:
        if (is_clear_outside_exec(mf, first, MASK_SEARCH_DEPTH)) {
            copy_into(mf, result, read_mask(mf, first));
        } else {
            MachineOperand mask = read_mask(mf, first);
            EMIT_MASK(mf, AMDGPU_AND, writing(result), exec_mask(READS), mask);
        }
        break;
    case AMDGPU_APERTURE:
        emit_move(mf, writing(result),
                  physical(fn->nodes[first].immediate == SPACE_LOCAL ? LOCAL_APERTURE : PRIVATE_APERTURE, 2, READS));
        break;
    case AMDGPU_STACK_POINTER: emit_move(mf, writing(result), physical(STACK_POINTER, 1, READS)); break;
    case AMDGPU_SET_STACK_POINTER:
        emit_move(mf, physical(STACK_POINTER, 1, WRITES), read_in_bank(mf, first, 0, 1, SCALAR_BANK));
        break;
    default: translate_lane_read(mf, id, result);
    }
}

static void translate_exchange(MachineFunction *mf, NodeId id, Value result)
{
    MachineOperand address = read_in_bank(mf, operand(mf->fn, id, 0), 0, 1, VECTOR_BANK);
    MachineOperand data = read_in_bank(mf, operand(mf->fn, id, 1), 0, 1, VECTOR_BANK);
    EMIT_VECTOR(mf, AMDGPU_BPERMUTE, writing(result), address, data);
}

static void translate_control(MachineFunction *mf, NodeId id)
{
    Opcode op = node_op(mf->fn, id);
    if (op == AMDGPU_WAIT_FOR_MEMORY)
        emit_full_wait(mf);
    else if (op == AMDGPU_SLEEP)
        EMIT_GPU(mf, op, TYPE_VOID, 0, immediate(read_node(mf, operand(mf->fn, id, 0)).immediate & 127));
    else
        emit_gpu(mf, op == OP_TRAP ? GPU_TRAP : op, TYPE_VOID, 0, NULL, 0);
}

static void translate_target_operation(MachineFunction *mf, NodeId id, Value result)
{
    switch (info_of(node_op(mf->fn, id))->form) {
    case FORM_ARITHMETIC: gpu_translate_arithmetic(mf, id, result); break;
    case FORM_PARTS: gpu_translate_parts(mf, id, result); break;
    case FORM_EXTENSION: translate_extension(mf, id, result); break;
    case FORM_CARRY_CHAIN: gpu_translate_carry_chain(mf, id, result); break;
    case FORM_COUNT: translate_count(mf, id, result); break;
    case FORM_SIGN: translate_sign(mf, id, result); break;
    case FORM_CLAMP: gpu_translate_clamp(mf, id, result); break;
    case FORM_INPUT: translate_input(mf, id, result); break;
    case FORM_WAVE: translate_wave_operation(mf, id, result); break;
    case FORM_EXCHANGE: translate_exchange(mf, id, result); break;
    case FORM_MATRIX: gpu_translate_matrix_product(mf, id, result); break;
    default: translate_control(mf, id);
    }
}

static void translate_node(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    const Node *node = &fn->nodes[id];
    switch (node->op) {
    case OP_CONSTANT: translate_constant(mf, id, result); break;
    case OP_GLOBAL: translate_symbol(mf, (SymbolId)node->immediate, result); break;
    case OP_SLOT:
        EMIT_SCALAR(mf, AMDGPU_ADD, writing(result), physical(frame_register(mf), 1, READS),
                    place(OPERAND_SLOT, (uint32_t)node->immediate, 0));
        break;
    case OP_FREEZE:
        copy_into(mf, result,
                  node->type == TYPE_I1 ? read_mask(mf, operand(fn, id, 0)) : read_node(mf, operand(fn, id, 0)));
        break;
    case OP_TRUNC:
    case OP_BITCAST:
    case OP_EXTRACT:
    case OP_INSERT:
    case OP_SPLAT:
    case OP_SHUFFLE: gpu_translate_parts(mf, id, result); break;
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC_UPDATE:
    case OP_COMPARE_EXCHANGE: gpu_translate_access(mf, id, result); break;
    case OP_FENCE: gpu_translate_fence(mf, node->access.ordering); break;
    case OP_TRAP: translate_control(mf, id); break;
    case OP_CALL: gpu_translate_call(mf, id); break;
    case OP_RETURN: gpu_translate_return(mf, id); break;
    case OP_BRANCH: translate_branch(mf, id); break;
    default:
        if (node->op < OP_GENERIC_COUNT)
            report_fatal(fn->module->diagnostics, node->position, "AMDGPU has no instruction for '%s' on %u bits",
                         operation_of(fn->module, node->op)->name, type_bits(node->type));
        translate_target_operation(mf, id, result);
    }
}

void amdgpu_translate(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Type type = node_type(fn, id);
    bool is_natural = result ? class_of(mf, result).bank == natural_class(mf, id).bank || is_constant(fn, id)
                             : node_op(fn, id) < OP_GENERIC_COUNT || type == TYPE_VOID;
    Value natural = is_natural ? result : create_value(mf, natural_class(mf, id));
    translate_node(mf, id, natural);
    if (is_natural || !result)
        return;
    if (type == TYPE_I1)
        EMIT_VECTOR(mf, AMDGPU_CNDMASK, writing(result), immediate(0), immediate(1), reading(natural));
    else
        copy_into(mf, result, reading(natural));
}

/* ---- Afterwards ---- */

static bool is_removable(const Instruction *instruction)
{
    return instruction->op == GPU_MOVE || instruction->op == MACHINE_COLLECT || instruction->op == MACHINE_COPY;
}

/* A block on one side of a divergent branch costs a mask, even if it only gives a phi a uniform value. Done before the
 * branch, that harms no lane: a phi is not live outside the blocks that its own dominates. */
static void hoist_phi_values(MachineFunction *mf, const Route *route, const Stop *stop)
{
    MachineBlock *block = machine_block_of(mf, stop->block);
    for (unsigned i = 0; i < 2; i++) {
        const Stop *side = &route->stops[stop->successors[i]];
        MachineBlock *edge = machine_block_of(mf, side->block);
        if (side->successor_count != 1 || route->stops[side->successors[0]].loop == side->successors[0] || !edge->first)
            continue;
        unsigned count = 0;
        FOR_EACH_INSTRUCTION (edge, instruction) {
            bool is_move = instruction->op == GPU_MOVE || instruction->op == MACHINE_COPY;
            bool writes_vector =
                (is_move || instruction->op == MACHINE_UNDEFINED) && is_vector_operand(mf, &instruction->operands[0]);
            count += !writes_vector ? MAX_HOISTED + 1 : is_move && !is_vector_operand(mf, &instruction->operands[1]);
        }
        if (count == 0 || count > MAX_HOISTED)
            continue;
        insert_at(mf, block, block->last);
        for (Instruction *instruction = edge->first, *next; instruction; instruction = next) {
            next = instruction->next;
            if (instruction->op != MACHINE_UNDEFINED && !is_vector_operand(mf, &instruction->operands[1])) {
                unlink_instruction(edge, instruction);
                link_instruction(mf, instruction);
            }
        }
        return;
    }
}

void amdgpu_end_translation(MachineFunction *mf, Arena scratch)
{
    const Route *route = &gpu_of(mf)->lanes->route;
    remove_unread_instructions(mf, is_removable, scratch);
    for (Position here = 0; here < route->count; here++)
        if (route->stops[here].is_divergent)
            hoist_phi_values(mf, route, &route->stops[here]);
}
