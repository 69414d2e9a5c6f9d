/* The table of instructions, the constants that they hold for free, and the ways of emitting them that all steps use.
 */
#include "amdgpu/instructions.h"

#define AT(op) [(op) - OP_GENERIC_COUNT]

const InstructionInfo amdgpu_instructions[] = {
#include "amdgpu/attributes.inc"
    AT(GPU_MOVE) = {.vector = "v_mov_b%", .scalar = "s_mov_b%"},
    AT(GPU_SWAP) = {.vector = "v_swap_b32"},
    AT(GPU_WRITELANE) = {.vector = "v_writelane_b32", .form = FORM_WAVE},
    AT(GPU_ADD_LOW) = {.scalar = "s_add_u32"},
    AT(GPU_ADD_HIGH) = {.scalar = "s_addc_u32"},
    AT(GPU_SUB_LOW) = {.vector = "v_sub_co_u32", .scalar = "s_sub_u32"},
    AT(GPU_SUB_HIGH) = {.vector = "v_subb_co_u32", .scalar = "s_subb_u32"},
    AT(GPU_FMA_LITERAL_FACTOR) = {.vector = "v_fmamk_f32"},
    AT(GPU_FMA_LITERAL_ADDEND) = {.vector = "v_fmaak_f32"},
    AT(GPU_PACK_LOW_LOW) = {.scalar = "s_pack_ll_b32_b16"},
    AT(GPU_PACK_LOW_HIGH) = {.scalar = "s_pack_lh_b32_b16"},
    AT(GPU_PACK_HIGH_HIGH) = {.scalar = "s_pack_hh_b32_b16"},
    AT(GPU_SIGNED_FIELD) = {.scalar = "s_bfe_i32"},
    AT(GPU_UNSIGNED_FIELD) = {.scalar = "s_bfe_u32"},
    AT(GPU_TEST_BIT) = {.scalar = "s_bitcmp1_b32"},
    AT(GPU_CLEAR_BIT) = {.scalar = "s_bitset0_b32"},
    AT(GPU_AND_SAVE_EXEC) = {.scalar = "s_and_saveexec_b64"},
    AT(GPU_AND_NOT_SAVE_EXEC) = {.scalar = "s_andn1_saveexec_b64"},
    AT(GPU_OR_SAVE_EXEC) = {.scalar = "s_or_saveexec_b64"},
    AT(GPU_SYMBOL_ADDRESS) = {.scalar = "s_getpc_b64"},
    AT(GPU_LOAD) = {.vector = "load", .form = FORM_MEMORY},
    AT(GPU_STORE) = {.vector = "store", .form = FORM_MEMORY},
    AT(GPU_ATOMIC) = {.vector = "atomic", .form = FORM_MEMORY},
    AT(GPU_WRITE_BACK) = {.scalar = "buffer_wbl2 sc0 sc1", .form = FORM_CONTROL},
    AT(GPU_INVALIDATE) = {.scalar = "buffer_inv sc0 sc1", .form = FORM_CONTROL},
    AT(GPU_ENTRY) = {.scalar = "entry", .form = FORM_CONTROL},
    AT(GPU_CALL) = {.scalar = "s_swappc_b64 s[30:31],", .form = FORM_CONTROL},
    AT(GPU_RETURN) = {.scalar = "s_setpc_b64 s[30:31]", .form = FORM_CONTROL},
    AT(GPU_BRANCH) = {.scalar = "s_cbranch", .form = FORM_CONTROL},
    AT(GPU_TRAP) = {.scalar = "s_trap 2", .form = FORM_CONTROL},
    AT(GPU_WAIT) = {.scalar = "s_waitcnt", .form = FORM_CONTROL},
    AT(GPU_NOP) = {.scalar = "s_nop", .form = FORM_CONTROL},
};

/* From v40 and s48 on, every second group of eight. */
bool is_preserved(Register reg)
{
    unsigned index = register_index(reg);
    if (register_bank(reg) == VECTOR_BANK)
        return index >= 40 && index / 8 % 2 == 1;
    return (index >= 30 && index < 40) || (index >= 48 && index < SCALAR_REGISTERS && index / 8 % 2 == 0);
}

bool is_vector_arithmetic(const Instruction *instruction)
{
    if (!is_gpu_opcode(instruction->op) || instruction->detail & IN_SCALAR_UNIT)
        return false;
    Form form = info_of(instruction->op)->form;
    return form != FORM_MEMORY && form != FORM_CONTROL && form != FORM_EXCHANGE;
}

const char *inline_float_text(int64_t bits, unsigned width)
{
    static const char texts[][5] = {"0.5", "1.0", "2.0", "4.0", "-0.5", "-1.0", "-2.0", "-4.0"};
    unsigned fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
    uint64_t magnitude = bits & low_mask(width - 1), one_half = (low_mask(width - 2) >> fraction_bits) - 1;
    uint64_t exponent = (magnitude >> fraction_bits) - one_half;
    if (magnitude & low_mask(fraction_bits) || exponent >= 4)
        return NULL;
    return texts[(bits >> (width - 1) & 1) * 4 + exponent];
}

bool is_inline_constant(int64_t bits, Type type)
{
    return (bits >= -16 && bits <= 64) ||
           ((type == TYPE_F16 || type_bits(type) >= WORD_BITS) && inline_float_text(bits, type_bits(type)));
}

Instruction *emit_gpu(MachineFunction *mf, Opcode op, Type type, uint32_t detail, const MachineOperand *operands,
                      uint32_t count)
{
    Instruction *instruction = emit(mf, op, type, operands, count);
    instruction->detail = detail;
    return instruction;
}

void emit_move(MachineFunction *mf, MachineOperand to, MachineOperand from)
{
    Type type = integer_type(operand_width(mf, &to) * WORD_BITS);
    Instruction *move = EMIT_GPU(mf, GPU_MOVE, type, is_vector_operand(mf, &to) ? 0 : IN_SCALAR_UNIT, to, from);
    move->flags = from.kind == OPERAND_IMMEDIATE ? IS_RECOMPUTABLE : 0;
}

void emit_branch(MachineFunction *mf, BranchTest test, MachineOperand mask)
{
    EMIT_GPU(mf, GPU_BRANCH, TYPE_VOID, test, mask)->flags = IS_BRANCH;
}

void emit_full_wait(MachineFunction *mf) { EMIT_GPU(mf, GPU_WAIT, TYPE_VOID, 0, immediate(0), immediate(0)); }

void emit_stack_access(MachineFunction *mf, Opcode op, MachineOperand registers, Register base, MachineOperand offset)
{
    MachineOperand operands[MEMORY_OPERANDS] = {[MEMORY_BASE] = physical(base, 1, READS), [MEMORY_OFFSET] = offset};
    operands[op == GPU_LOAD ? MEMORY_RESULT : MEMORY_DATA] = registers;
    Type type = vector_type(TYPE_I32, operand_width(mf, &registers));
    emit_gpu(mf, op, type, SPACE_PRIVATE, operands, MEMORY_OPERANDS);
}
