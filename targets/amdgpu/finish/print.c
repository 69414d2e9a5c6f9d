/* Instructions as text. A mnemonic has no suffix for its encoding, so the assembler picks the shortest that fits. */
#include "amdgpu/finish/finish.h"

static const char *special_name(Register reg, unsigned width)
{
    switch (reg) {
    case VCC: return width == 2 ? "vcc" : "vcc_lo";
    case VCC + 1: return "vcc_hi";
    case EXEC: return width == 2 ? "exec" : "exec_lo";
    case LOCAL_APERTURE: return "src_shared_base";
    case PRIVATE_APERTURE: return "src_private_base";
    default: return NULL;
    }
}

static void write_registers(Output *out, Register reg, unsigned width)
{
    if (special_name(reg, width)) {
        write_text(out, special_name(reg, width));
        return;
    }
    write_char(out, register_bank(reg) == VECTOR_BANK ? 'v' : 's');
    if (width > 1)
        write_char(out, '[');
    write_unsigned(out, register_index(reg));
    if (width > 1) {
        write_char(out, ':');
        write_unsigned(out, register_index(reg) + width - 1);
        write_char(out, ']');
    }
}

/* `type` is that of the instruction's first source. The others are as wide, or have 32 bits. */
static void write_constant(Output *out, int64_t value, Type type)
{
    unsigned width = value != (int32_t)value                                   ? 64
                     : lane_bits(type) <= HALF_BITS && value == (int16_t)value ? HALF_BITS
                                                                               : WORD_BITS;
    const char *text =
        width == 64 || (is_float(type) && width == lane_bits(type)) ? inline_float_text(value, width) : NULL;
    if (value >= -16 && value <= 64) {
        write_signed(out, value);
    } else if (text) {
        write_text(out, text);
    } else {
        write_text(out, "0x");
        write_hex(out, value & low_mask(width), 1);
    }
}

static void write_operand(Output *out, const MachineOperand *operand, Type type)
{
    if (operand->kind == OPERAND_REGISTER)
        write_registers(out, operand->reg, operand->width);
    else if (operand->kind == OPERAND_IMMEDIATE)
        write_constant(out, operand->immediate, type);
    else
        write_text(out, "off");
}

static void write_modifier(Output *out, const char *name, int64_t value)
{
    if (value) {
        write_text(out, name);
        write_signed(out, value);
    }
}

/* ---- Arithmetic ---- */

static void write_mnemonic(Output *out, const Instruction *instruction)
{
    const InstructionInfo *info = info_of(instruction->op);
    uint32_t detail = instruction->detail;
    const char *text = detail & IN_SCALAR_UNIT || !info->vector ? info->scalar
                       : detail & IS_PACKED                     ? info->packed
                       : detail & IS_REVERSED                   ? info->reversed
                                                                : info->vector;
    for (; *text; text++) {
        unsigned width = *text == '%' ? lane_bits(instruction->type) : detail & RESULT_WIDTH;
        if (*text == '%' || *text == '@')
            write_unsigned(out, width < HALF_BITS ? HALF_BITS : width);
        else
            write_char(out, *text);
    }
}

static void write_source(Output *out, const Instruction *instruction, const MachineOperand *source)
{
    unsigned modifiers = instruction->detail & IS_PACKED ? 0 : source->modifiers;
    write_text(out, modifiers & SIGN_EXTENDED ? "sext("
                    : modifiers & NEGATED     ? (source->kind == OPERAND_IMMEDIATE ? "neg(" : "-")
                                              : "");
    write_text(out, modifiers & ABSOLUTE ? "|" : "");
    write_operand(out, source, instruction->type);
    write_text(out, modifiers & ABSOLUTE ? "|" : "");
    write_text(out, modifiers & SIGN_EXTENDED || (modifiers & NEGATED && source->kind == OPERAND_IMMEDIATE) ? ")" : "");
}

/* A list with a bit for each source, unless none has the modifier. */
static void write_source_bits(Output *out, const Instruction *instruction, const char *name, unsigned modifier,
                              bool is_inverted)
{
    unsigned found = 0;
    for (unsigned i = 1; i < instruction->operand_count; i++)
        found |= instruction->operands[i].modifiers & modifier;
    if (!found)
        return;
    write_text(out, name);
    for (unsigned i = 1; i < instruction->operand_count; i++) {
        write_char(out, !(instruction->operands[i].modifiers & modifier) == is_inverted ? '1' : '0');
        write_char(out, i + 1 < instruction->operand_count ? ',' : ']');
    }
}

static void write_selected_parts(Output *out, const Instruction *instruction)
{
    static const char parts[][7] = {"DWORD", "BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1"};
    if (register_bank(instruction->operands[0].reg) == VECTOR_BANK)
        write_text(out, " dst_sel:DWORD dst_unused:UNUSED_PAD");
    for (unsigned i = 1; i < instruction->operand_count; i++) {
        write_text(out, i == 1 ? " src0_sel:" : " src1_sel:");
        write_text(out, parts[instruction->operands[i].modifiers >> PART_SHIFT]);
    }
}

static void write_operands(Output *out, const Instruction *instruction, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        write_text(out, i ? ", " : " ");
        write_source(out, instruction, &instruction->operands[i]);
    }
}

static void write_arithmetic(Output *out, const Instruction *instruction)
{
    unsigned traits = info_of(instruction->op)->traits, count = instruction->operand_count;
    write_mnemonic(out, instruction);
    write_text(out, instruction->detail & SELECTS_PARTS ? "_sdwa" : "");
    write_operands(out, instruction, traits & (READS_FLAG | ENDS_WITH_TABLE) ? count - 1 : count);
    if (traits & ENDS_WITH_TABLE) {
        write_text(out, " bitop3:0x");
        write_hex(out, instruction->operands[count - 1].immediate, 2);
    }
    if (mixes_precisions(instruction->op))
        write_text(out, instruction->op == AMDGPU_FMA_OF_HALVES ? " op_sel_hi:[1,1,0]" : " op_sel_hi:[1,0,0]");
    if (instruction->detail & IS_PACKED) {
        write_source_bits(out, instruction, " op_sel:[", LOW_FROM_HIGH, false);
        write_source_bits(out, instruction, " op_sel_hi:[", HIGH_FROM_LOW, true);
        write_source_bits(out, instruction, " neg_lo:[", NEGATED, false);
        write_source_bits(out, instruction, " neg_hi:[", NEGATED, false);
    }
    write_text(out, instruction->detail & IS_CLAMPED ? " clamp" : "");
    if (instruction->detail & SELECTS_PARTS)
        write_selected_parts(out, instruction);
}

static void write_matrix_product(Output *out, const Instruction *instruction)
{
    bool is_scaled = is_scaled_product(instruction->op);
    const MachineOperand *constants = instruction->operands + (is_scaled ? 6 : 4);
    write_mnemonic(out, instruction);
    write_operands(out, instruction, constants - instruction->operands);
    if (is_scaled) {
        int first = (int)constants[2].immediate, second = (int)constants[3].immediate;
        write_format(out, " op_sel:[%d,%d,0] op_sel_hi:[%d,%d,0]", first & 1, second & 1, first >> 1 & 1,
                     second >> 1 & 1);
    }
    write_modifier(out, " cbsz:", constants[0].immediate);
    write_modifier(out, " abid:", is_scaled ? 0 : constants[1].immediate);
    write_modifier(out, " blgp:", constants[is_scaled ? 1 : 2].immediate);
}

/* ---- Memory ---- */

static void write_atomic_name(Output *out, const Instruction *atomic, bool is_local)
{
    static const struct {
        const char *name, *local_name;
        char kind;
    } names[] = {
        [UPDATE_EXCHANGE] = {"swap", "wrxchg", 'b'},
        [UPDATE_ADD] = {"add", "add", 'u'},
        [UPDATE_SUB] = {"sub", "sub", 'u'},
        [UPDATE_AND] = {"and", "and", 'b'},
        [UPDATE_OR] = {"or", "or", 'b'},
        [UPDATE_XOR] = {"xor", "xor", 'b'},
        [UPDATE_SMIN] = {"smin", "min", 'i'},
        [UPDATE_SMAX] = {"smax", "max", 'i'},
        [UPDATE_UMIN] = {"umin", "min", 'u'},
        [UPDATE_UMAX] = {"umax", "max", 'u'},
        [UPDATE_FADD] = {NULL, "add", 'f'},
        [UPDATE_COMPARE_EXCHANGE] = {"cmpswap", "cmpst", 'b'},
    };
    unsigned update = atomic->detail >> UPDATE_SHIFT, bits = type_bits(atomic->type);
    if (is_local)
        write_format(out, "%s%s_%c%u", names[update].local_name, atomic->operands[MEMORY_RESULT].kind ? "_rtn" : "",
                     names[update].kind, bits);
    else
        write_format(out, "atomic_%s%s", names[update].name, bits == 64 ? "_x2" : "");
}

static void write_access_name(Output *out, const Instruction *access, bool is_local)
{
    unsigned bits = type_bits(access->type) < 8 ? 8 : type_bits(access->type);
    bool is_load = access->op == GPU_LOAD, is_signed = access->detail & EXTENDS_SIGN;
    if (is_local) {
        write_text(out, !is_load ? "write_b" : bits >= WORD_BITS ? "read_b" : is_signed ? "read_i" : "read_u");
        write_unsigned(out, bits);
        return;
    }
    write_text(out, !is_load ? "store_" : bits >= WORD_BITS ? "load_" : is_signed ? "load_s" : "load_u");
    write_text(out, bits == 8 ? "byte" : bits == HALF_BITS ? "short" : "dword");
    write_modifier(out, "x", bits > WORD_BITS ? bits / WORD_BITS : 0);
}

static void write_access(Output *out, const Instruction *access)
{
    unsigned space = access->detail & MEMORY_SPACE;
    bool is_scalar = access->detail & IN_SCALAR_UNIT, is_local = space == SPACE_LOCAL;
    write_text(out, is_scalar                ? "s_"
                    : is_local               ? "ds_"
                    : space == SPACE_FLAT    ? "flat_"
                    : space == SPACE_PRIVATE ? "scratch_"
                                             : "global_");
    if (access->op == GPU_ATOMIC)
        write_atomic_name(out, access, is_local);
    else
        write_access_name(out, access, is_local);
    const char *separator = " ";
    for (unsigned i = 0; i < MEMORY_OFFSET; i++) {
        bool can_be_off = (i == MEMORY_ADDRESS || i == MEMORY_BASE) && !is_scalar && !is_local && space != SPACE_FLAT;
        if (access->operands[i].kind || can_be_off) {
            write_text(out, separator);
            write_operand(out, &access->operands[i], TYPE_I32);
            separator = ", ";
        }
    }
    if (is_scalar) {
        write_text(out, ", 0x");
        write_hex(out, access->operands[MEMORY_OFFSET].immediate, 1);
        return;
    }
    write_modifier(out, " offset:", access->operands[MEMORY_OFFSET].immediate);
    /* On an atomic, sc0 asks for the old value. */
    if (!is_local && (access->op == GPU_ATOMIC ? access->operands[MEMORY_RESULT].kind : access->detail & IS_COHERENT))
        write_text(out, " sc0");
    write_text(out, access->detail & IS_COHERENT ? " sc1" : "");
}

/* ---- Control ---- */

/* The offsets are those of the two literals from the end of s_getpc_b64. */
static void write_address_of(MachineFunction *mf, Register pair, const Instruction *instruction,
                             const MachineBlock *block)
{
    Output *out = mf->file->out;
    write_text(out, "s_getpc_b64 ");
    write_registers(out, pair, 2);
    for (unsigned i = 0; i < 2; i++) {
        write_text(out, i ? "\n\ts_addc_u32 " : "\n\ts_add_u32 ");
        for (unsigned copies = 0; copies < 2; copies++) {
            write_registers(out, pair + i, 1);
            write_text(out, ", ");
        }
        if (block)
            write_block_label(mf, block);
        else
            write_symbol(mf->file, instruction->operands[1].id);
        write_text(out, instruction->detail & IS_TABLE_ENTRY ? "@gotpcrel32" : "@rel32");
        write_text(out, i ? "@hi+12" : "@lo+4");
    }
}

static void write_branch(MachineFunction *mf, const Instruction *branch)
{
    static const char tests[][7] = {"scc1", "scc0", "vccnz", "vccz", "execnz", "execz"};
    Output *out = mf->file->out;
    bool is_jump = branch->op == MACHINE_JUMP, is_far = branch->detail & IS_FAR;
    const MachineBlock *target = is_jump ? list_last(&mf->block->successors) : mf->block->successors.items[0];
    if (!is_jump) {
        write_text(out, "s_cbranch_");
        write_text(out, tests[(branch->detail & BRANCH_TEST) ^ is_far]);
    }
    if (!is_far) {
        write_text(out, is_jump ? "s_branch " : " ");
        write_block_label(mf, target);
        return;
    }
    unsigned label = mf->file->label_base + mf->block->index;
    if (!is_jump)
        write_format(out, " .Lnear%u\n\t", label);
    write_address_of(mf, TEMPORARY, branch, target);
    write_text(out, "\n\ts_setpc_b64 ");
    write_registers(out, TEMPORARY, 2);
    if (!is_jump)
        write_format(out, "\n.Lnear%u:", label);
}

static void write_wait(Output *out, const Instruction *wait)
{
    write_text(out, "s_waitcnt");
    for (unsigned i = 0; i < 2; i++)
        if (wait->operands[i].immediate < (i ? MAX_SCALAR_COUNT : MAX_VECTOR_COUNT)) {
            write_text(out, i ? " lgkmcnt(" : " vmcnt(");
            write_signed(out, wait->operands[i].immediate);
            write_char(out, ')');
        }
}

void amdgpu_write_instruction(MachineFunction *mf, const Instruction *instruction)
{
    Output *out = mf->file->out;
    Opcode op = instruction->op;
    write_char(out, '\t');
    if (op == MACHINE_JUMP || op == GPU_BRANCH) {
        write_branch(mf, instruction);
    } else if (op == GPU_SYMBOL_ADDRESS) {
        write_address_of(mf, instruction->operands[0].reg, instruction, NULL);
    } else if (op == GPU_WAIT) {
        write_wait(out, instruction);
    } else if (info_of(op)->form == FORM_MEMORY) {
        write_access(out, instruction);
    } else if (info_of(op)->form == FORM_MATRIX) {
        write_matrix_product(out, instruction);
    } else if (op == GPU_CALL || op == GPU_RETURN) {
        write_mnemonic(out, instruction);
        write_operands(out, instruction, op == GPU_CALL);
    } else {
        write_arithmetic(out, instruction);
    }
    write_char(out, '\n');
}
