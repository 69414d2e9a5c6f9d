/* From vector nodes to machine instructions. One form serves nearly all: the operands' types choose the registers, and
 * the traits in the instruction's table entry say the rest. */
#include "x86_64/instructions.h"

static unsigned traits_of(const Function *fn, NodeId id)
{
    return node_op(fn, id) >= OP_GENERIC_COUNT ? info_of(node_op(fn, id))->vector.traits : 0;
}

static bool is_in_vector_register(Type type) { return class_of_type(type).bank == BANK_VECTOR; }

/* Whether the node's register is that of its operand. */
static bool is_alias(const Function *fn, NodeId id)
{
    return node_op(fn, id) == X86_VIEW || node_op(fn, id) == OP_FREEZE ||
           (node_op(fn, id) == OP_BITCAST && is_in_vector_register(node_type(fn, id)) &&
            is_in_vector_register(node_type(fn, operand(fn, id, 0))));
}

static NodeId beneath_aliases(const Function *fn, NodeId id)
{
    while (is_alias(fn, id))
        id = operand(fn, id, 0);
    return id;
}

static bool is_same_register(const Function *fn, NodeId first, NodeId second)
{
    return beneath_aliases(fn, first) == beneath_aliases(fn, second);
}

static unsigned named_bytes(Type type)
{
    return is_mask_vector(type)          ? 8
           : is_in_vector_register(type) ? register_bytes(type)
                                         : type_bytes(widened_type(type));
}

static MachineOperand read_vector(MachineFunction *mf, NodeId id)
{
    return sized(read_node(mf, beneath_aliases(mf->fn, id)), named_bytes(node_type(mf->fn, id)));
}

/* ---- Constants ---- */

static void translate_vector_constant(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Type type = node_type(fn, id);
    uint8_t image[64];
    unsigned size = type_bytes(type), period = 1;
    constant_to_bytes(fn, id, image);
    while (period < size && memcmp(image, image + period, size - period) != 0)
        period *= 2;

    MachineOperand written = sized(writing(result), register_bytes(type));
    Instruction *instruction;
    if (period == 1 && image[0] == 0) {
        instruction = EMIT(mf, X86_FZERO, type, writing(result));
    } else if (period == 1 && image[0] == 0xff && has_integer_forms(features_of(fn), vector_type(TYPE_I8, size))) {
        instruction = EMIT(mf, X86_ALL_ONES, type, written);
    } else if (period <= 8 && size > 16) {
        Type element = vector_type(period == 8 ? TYPE_F64 : TYPE_F32, 2);
        instruction = EMIT(mf, X86_BROADCASTS, element, written, pooled(mf, id, type_bytes(lane_type(element))));
        instruction->detail = element;
    } else {
        instruction = EMIT(mf, X86_SCALAR_MOVUPS, type, written, pooled(mf, id, register_bytes(type)));
    }
    instruction->flags = IS_RECOMPUTABLE | (instruction->op == X86_SCALAR_MOVUPS ? IS_PLAIN_LOAD : 0);
}

/* ---- Sources in memory ---- */

/* How many bytes the instruction would read, if this operand were in memory; 0 if it cannot be. */
static unsigned bytes_read(const Function *fn, NodeId user, NodeId source)
{
    Type type = node_type(fn, source), result = node_type(fn, user);
    unsigned traits = traits_of(fn, user);
    /* Where doubles become dwords, the destination does not tell the assembler how much memory is meant. */
    bool is_ambiguous = is_vector(type) && lane_type(type) == TYPE_F64 && lane_bits(result) == 32;
    if (traits & (ONLY_REGISTERS | SHIFTS_IN_PLACE) || is_mask_vector(type) || is_ambiguous)
        return 0;
    bool is_exact = traits & READS_EXACTLY && (!is_vector(type) || type_bytes(result) >= 16);
    return is_exact ? type_bytes(type) : register_bytes(type);
}

/* Whether that many bytes of the node are those of its operand, or unspecified. Above a scalar, movd makes zeros. */
static bool keeps_low_bytes(const Function *fn, NodeId id, unsigned bytes)
{
    if (node_op(fn, id) == X86_MOVD_IN)
        return bytes <= type_bytes(node_type(fn, operand(fn, id, 0)));
    return is_alias(fn, id) || node_op(fn, id) == OP_BITCAST;
}

/* The load or constant that can stand for an operand, or NO_NODE. */
static NodeId memory_source(const MachineFunction *mf, NodeId user, NodeId source)
{
    const Function *fn = mf->fn;
    Type type = node_type(fn, source);
    unsigned bytes = bytes_read(fn, user, source);
    bool is_shared = false;
    for (; keeps_low_bytes(fn, source, bytes); source = operand(fn, source, 0))
        is_shared |= !has_one_use(fn, source);
    if (bytes && is_constant(fn, source) && type_bytes(node_type(fn, source)) >= type_bytes(type) &&
        is_in_vector_register(node_type(fn, source)))
        return !is_constant_equal_to(fn, source, 0) && has_one_use(fn, source) && is_foldable(mf, source) ? source
                                                                                                          : NO_NODE;
    if (!bytes || is_shared || !is_foldable_load(mf, source) || type_bytes(node_type(fn, source)) < bytes)
        return NO_NODE;
    /* Without VEX, a whole register can only be read from aligned memory. */
    return has_avx(mf) || bytes < 16 || fn->nodes[source].access.alignment_log2 >= 4 ? source : NO_NODE;
}

static MachineOperand move_to_vector(MachineFunction *mf, NodeId scalar)
{
    Type type = widened_type(node_type(mf->fn, scalar));
    Value moved = create_temporary(mf, TYPE_F64);
    EMIT(mf, type == TYPE_I64 ? X86_SCALAR_MOVQ : X86_SCALAR_MOVD, type, writing(moved), read_node(mf, scalar));
    return reading(moved);
}

static void add_last_source(MachineFunction *mf, Operands *operands, NodeId user, NodeId source)
{
    const Function *fn = mf->fn;
    NodeId memory = memory_source(mf, user, source);
    Type type = node_type(fn, source);
    if (memory && is_constant(fn, memory)) {
        add_operand(operands, pooled(mf, memory, register_bytes(type)));
    } else if (memory) {
        add_address(mf, operands, operand(fn, memory, 0), 0);
    } else if (node_op(fn, user) == X86_PBROADCAST && !is_vector(type) &&
               !has_evex_forms(features_of(fn), node_type(fn, user))) {
        add_operand(operands, move_to_vector(mf, source));
    } else if (node_op(fn, user) == X86_CRC32) {
        add_operand(operands, sized(read_node(mf, source), type_bytes(type)));
    } else {
        MachineOperand read = read_vector(mf, source);
        unsigned bytes = bytes_read(fn, user, source);
        add_operand(operands, with_flags(read, bytes && bytes <= class_of(mf, read.value).bytes ? MAY_BE_SPILLED : 0));
    }
}

/* ---- The common form ---- */

/* The mask of an instruction, and what the lanes that it leaves out become, unless it is a comparison. */
typedef struct {
    NodeId mask, old;
} Masking;

static int64_t immediate_operand(const MachineFunction *mf, NodeId id)
{
    NodeId last = operand(mf->fn, id, operand_count(mf->fn, id) - 1);
    if (!is_constant(mf->fn, last))
        report_fatal(mf->fn->module->diagnostics, mf->position, "this intrinsic needs a constant as its last argument");
    return (int64_t)(mf->fn->nodes[last].immediate & 0xff);
}

static bool is_zero(const Function *fn, NodeId id) { return is_constant_equal_to(fn, beneath_aliases(fn, id), 0); }

/* Emits (result, [old], [mask], sources…, [immediate]) with the result tied to `old` or to the first source. */
static void emit_masked(MachineFunction *mf, Opcode op, Type source, Operands *operands, Masking masking, Type type)
{
    const Function *fn = mf->fn;
    uint32_t detail = source;
    if (masking.mask) {
        detail |= masking.old && is_zero(fn, masking.old) ? IS_MASKED | IS_ZERO_MASKED : IS_MASKED;
        if (masking.old && !(detail & IS_ZERO_MASKED) && !(info_of(op)->vector.traits & ACCUMULATES))
            add_operand(operands, with_flags(read_vector(mf, masking.old), IS_TIED));
        add_operand(operands, hidden(read_vector(mf, masking.mask)));
    }
    emit_operands(mf, op, type, operands)->detail = detail;
}

static MachineOperand write_vector(const Function *fn, NodeId id, Value result)
{
    Type type = node_type(fn, id), source = node_type(fn, operand(fn, id, 0));
    if (node_op(fn, id) == X86_ZERO_UPPER)
        type = source;
    bool is_dword = traits_of(fn, id) & WRITES_DWORD &&
                    (node_op(fn, id) == X86_MOVMSK ? lane_count(source) <= 32 : lane_bits(source) < 64);
    return sized(writing(result), is_dword ? 4 : named_bytes(type));
}

static void translate_instruction(MachineFunction *mf, NodeId id, Value result, Masking masking)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    unsigned traits = traits_of(fn, id), count = operand_count(fn, id) - !!(traits & HAS_IMMEDIATE);
    unsigned in_memory = count - 1 - !!(traits & MASK_IN_XMM0);
    NodeId sources[3] = {0};
    for (unsigned i = 0; i < count; i++)
        sources[i] = operand(fn, id, i);
    bool commutes = operation_of(fn->module, op)->is_commutative && !(masking.mask && traits & ACCUMULATES);
    bool keeps_second = traits & ACCUMULATES && masking.old && !is_zero(fn, masking.old) &&
                        !is_same_register(fn, masking.old, sources[0]);
    if (keeps_second ||
        (commutes && count == 2 && memory_source(mf, id, sources[0]) && !memory_source(mf, id, sources[1]))) {
        sources[0] = sources[1];
        sources[1] = operand(fn, id, 0);
    }

    Operands operands = {{write_vector(fn, id, result)}, 1};
    for (unsigned i = 0; i < count; i++) {
        if (i == in_memory)
            add_last_source(mf, &operands, id, sources[i]);
        else if (i > in_memory && !has_avx(mf))
            add_operand(&operands, fixed_in(read_vector(mf, sources[i]), XMM0));
        else
            add_operand(&operands, read_vector(mf, sources[i]));
    }
    if (traits & ACCUMULATES || (!has_avx(mf) && (count > 1 || traits & SHIFTS_IN_PLACE)))
        operands.items[1].flags |=
            commutes && operands.items[2].kind == OPERAND_REGISTER ? IS_TIED | COMMUTES : IS_TIED;
    if (traits & HAS_IMMEDIATE)
        add_operand(&operands, immediate(immediate_operand(mf, id)));
    emit_masked(mf, op, node_type(fn, sources[0]), &operands, masking, node_type(fn, id));
}

/* ---- Masked moves, and memory ---- */

/* Whether the instruction that makes `value` can write under the mask itself. */
static bool takes_mask(const MachineFunction *mf, NodeId merge, NodeId value, NodeId old)
{
    const Function *fn = mf->fn;
    unsigned traits = traits_of(fn, value);
    Type type = node_type(fn, value);
    if (!(traits & (node_op(fn, merge) == X86_MERGE ? IS_MASKABLE : IS_MASKABLE_IN_LANE_0)) ||
        !has_one_use(fn, value) || !is_foldable(mf, value) || as_integer(type) != as_integer(node_type(fn, merge)))
        return false;
    if (traits & ACCUMULATES && !is_zero(fn, old) && !is_same_register(fn, old, operand(fn, value, 0)) &&
        !(operation_of(fn->module, node_op(fn, value))->is_commutative &&
          is_same_register(fn, old, operand(fn, value, 1))))
        return false;
    for (uint32_t i = 0; i < operand_count(fn, value); i++)
        if (lane_bits(node_type(fn, operand(fn, value, i))) < 32 && !has_features(fn, FEATURE(AVX512BW)))
            return false;
    return !(traits & IS_BITWISE) || lane_bits(type) >= 32;
}

static void translate_merge(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Masking masking = {operand(fn, id, 0), operand(fn, id, 2)};
    NodeId value = operand(fn, id, 1);
    Type type = node_type(fn, id);
    while ((node_op(fn, value) == OP_BITCAST || node_op(fn, value) == X86_VIEW) && has_one_use(fn, value))
        value = operand(fn, value, 0);
    if (takes_mask(mf, id, value, masking.old)) {
        translate_instruction(mf, value, result, masking);
        return;
    }
    Operands operands = {{write_vector(fn, id, result), read_vector(mf, operand(fn, id, 1))}, 2};
    if (node_op(fn, id) == X86_MERGE_S)
        add_operand(&operands, operands.items[1]);
    emit_masked(mf, node_op(fn, id), type, &operands, masking, type);
}

/* The operands are the address, then perhaps a mask, then perhaps a value to store or to merge with. */
static void translate_access(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    NodeId last = operand(fn, id, operand_count(fn, id) - 1), mask = op == X86_MOVNT ? NO_NODE : operand(fn, id, 1);
    bool is_load = node_type(fn, id) != TYPE_VOID, has_mask_register = mask && is_mask_vector(node_type(fn, mask));
    Operands operands = {.count = 0};
    if (is_load)
        add_operand(&operands, write_vector(fn, id, result));
    else
        add_address(mf, &operands, operand(fn, id, 0), 0);
    if (mask && !has_mask_register)
        add_operand(&operands, read_vector(mf, mask));
    if (is_load)
        add_address(mf, &operands, operand(fn, id, 0), 0);
    else
        add_operand(&operands, read_vector(mf, last));
    Type type = node_type(fn, last);
    if (has_mask_register && !is_load) {
        add_operand(&operands, hidden(read_vector(mf, mask)));
        emit_operands(mf, op, type, &operands)->detail = type | IS_MASKED;
    } else {
        emit_masked(mf, op, type, &operands, (Masking){has_mask_register ? mask : NO_NODE, last}, type);
    }
}

static void translate_plain_access(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Type type = node_type(fn, result ? id : operand(fn, id, 1));
    Operands address = {.count = 0};
    add_address(mf, &address, operand(fn, id, 0), 0);
    if (result) {
        emit_load(mf, type, result, &address);
    } else if (type_bytes(type) >= 16) {
        add_operand(&address, read_vector(mf, operand(fn, id, 1)));
        emit_operands(mf, X86_SCALAR_MOVUPS, type, &address);
    } else {
        emit_store_value(mf, type, &address, value_of(mf, operand(fn, id, 1)));
    }
}

/* The instruction that gives exactly the bytes that a store writes, or NO_NODE. */
static NodeId stored_extraction(const Function *fn, NodeId store)
{
    NodeId value = operand(fn, store, 1);
    unsigned bytes = type_bytes(node_type(fn, value));
    while (has_one_use(fn, value) && (is_alias(fn, value) || node_op(fn, value) == OP_TRUNC))
        value = operand(fn, value, 0);
    Opcode op = node_op(fn, value);
    if (!has_one_use(fn, value) || fn->nodes[store].access.ordering || node_type(fn, operand(fn, store, 1)) == TYPE_I1)
        return NO_NODE;
    if (op == X86_MOVD_OUT || (op == X86_PEXTR && has_features(fn, FEATURE(SSE4_1))))
        return 8 * bytes == lane_bits(node_type(fn, operand(fn, value, 0))) ? value : NO_NODE;
    bool is_part = op == X86_EXTRACT128 || op == X86_EXTRACT32X4 || op == X86_EXTRACT64X4;
    return is_part && bytes == type_bytes(node_type(fn, value)) ? value : NO_NODE;
}

bool stores_extracted_part(const Function *fn, NodeId id) { return stored_extraction(fn, id) != NO_NODE; }

static void translate_extracting_store(MachineFunction *mf, NodeId id)
{
    const Function *fn = mf->fn;
    NodeId extraction = stored_extraction(fn, id), whole = operand(fn, extraction, 0);
    Operands operands = {.count = 0};
    add_address(mf, &operands, operand(fn, id, 0), 0);
    add_operand(&operands, read_vector(mf, whole));
    if (traits_of(fn, extraction) & HAS_IMMEDIATE)
        add_operand(&operands, immediate(immediate_operand(mf, extraction)));
    emit_operands(mf, node_op(fn, extraction), node_type(fn, extraction), &operands)->detail = node_type(fn, whole);
}

/* No instruction takes a lane's number from a register, so the lane is read back from the frame. */
static void translate_variable_extract(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Type type = node_type(fn, operand(fn, id, 0));
    X86Function *state = state_of(mf);
    if (!state->lanes)
        state->lanes = create_frame_slot(mf, widest_register_bytes(features_of(fn)), 16);
    MachineOperand memory = memory_at(place(OPERAND_SLOT, state->lanes, 0));
    EMIT(mf, X86_SCALAR_MOVUPS, type, memory, read_vector(mf, operand(fn, id, 0)));
    Value index = create_temporary(mf, TYPE_I32);
    EMIT(mf, X86_AND, TYPE_I32, writing(index), with_flags(read_node(mf, operand(fn, id, 1)), IS_TIED),
         immediate(lane_count(type) - 1));
    memory.modifiers |= HAS_INDEX | floor_log2(type_bytes(lane_type(type)));
    emit_load(mf, lane_type(type), result, &(Operands){{memory, reading(index)}, 2});
}

/* ---- Mask registers and flags ---- */

static bool is_mask_comparison(Opcode op) { return op >= X86_KPCMP && op <= X86_PTESTNM; }

static void translate_mask_constant(MachineFunction *mf, NodeId id, Value result)
{
    Type type = node_type(mf->fn, id);
    uint64_t bits = 0;
    for (unsigned lane = 0; lane < lane_count(type); lane++)
        bits |= (uint64_t)constant_lane(mf->fn, id, lane) << lane;
    Value general = create_temporary(mf, TYPE_I64);
    EMIT(mf, X86_MOV, bits >> 32 ? TYPE_I64 : TYPE_I32, writing(general), immediate((int64_t)bits));
    EMIT(mf, X86_KMASK, type, writing(result), sized(reading(general), lane_count(type) == 64 ? 8 : 4));
}

static void translate_mask_bits(MachineFunction *mf, NodeId id, Value result)
{
    NodeId mask = operand(mf->fn, id, 0);
    unsigned lanes = lane_count(node_type(mf->fn, mask));
    Opcode maker = node_op(mf->fn, mask);
    bool is_clean =
        lanes >= 16 || (is_mask_comparison(maker) && type_bytes(node_type(mf->fn, operand(mf->fn, mask, 0))) >= 16);
    Value bits = is_clean ? result : create_temporary(mf, TYPE_I32);
    EMIT(mf, X86_KBITS, TYPE_VOID, sized(writing(bits), lanes == 64 ? 8 : 4), read_vector(mf, mask))->detail =
        node_type(mf->fn, mask);
    if (!is_clean)
        EMIT(mf, X86_AND, TYPE_I32, writing(result), with_flags(reading(bits), IS_TIED),
             immediate((int64_t)low_mask(lanes)));
}

/* A comparison under a mask clears the bits that the mask leaves out. */
static void translate_mask_and(MachineFunction *mf, NodeId id, Value result)
{
    for (unsigned side = 0; side < 2; side++) {
        NodeId test = operand(mf->fn, id, side);
        if (is_mask_comparison(node_op(mf->fn, test)) && has_one_use(mf->fn, test) && is_foldable(mf, test)) {
            translate_instruction(mf, test, result, (Masking){operand(mf->fn, id, !side), NO_NODE});
            return;
        }
    }
    translate_instruction(mf, id, result, (Masking){NO_NODE, NO_NODE});
}

void emit_vector_test(MachineFunction *mf, NodeId id)
{
    Operands operands = {{read_vector(mf, operand(mf->fn, id, 0))}, 1};
    add_last_source(mf, &operands, id, operand(mf->fn, id, 1));
    Type type = node_type(mf->fn, operand(mf->fn, id, 0));
    emit_operands(mf, node_op(mf->fn, id), type, &operands)->detail = type;
}

void translate_vector(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, op == OP_STORE ? operand(fn, id, 1) : id);
    if (is_alias(fn, id))
        EMIT(mf, MACHINE_COPY, TYPE_VOID, writing(result), read_node(mf, beneath_aliases(fn, id)));
    else if (op == OP_CONSTANT)
        (is_mask_vector(type) ? translate_mask_constant : translate_vector_constant)(mf, id, result);
    else if (op == OP_STORE && stores_extracted_part(fn, id))
        translate_extracting_store(mf, id);
    else if ((op == OP_LOAD || op == OP_STORE) && !is_mask_vector(type))
        translate_plain_access(mf, id, result);
    else if (op == OP_EXTRACT && type != TYPE_I1)
        translate_variable_extract(mf, id, result);
    else if (op < OP_GENERIC_COUNT)
        refuse_node(fn, id);
    else if (op == X86_MERGE || op == X86_MERGE_S)
        translate_merge(mf, id, result);
    else if (op == X86_KAND)
        translate_mask_and(mf, id, result);
    else if (op == X86_KBITS)
        translate_mask_bits(mf, id, result);
    else if (traits_of(fn, id) & HAS_ADDRESS)
        translate_access(mf, id, result);
    else
        translate_instruction(mf, id, result, (Masking){NO_NODE, NO_NODE});
}
