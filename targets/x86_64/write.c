/* Instructions as text, in the AT&T syntax of GNU as. */
#include "x86_64/instructions.h"

/* The `put` functions write at a cursor and return it moved on. They may write a few bytes too many, and need no test
 * for room: open_line has made enough for any one line, symbols aside. */
static char *open_line(Output *out)
{
    enum { LONGEST_LINE = 512 };
    if (out->capacity - out->length <= LONGEST_LINE)
        output_grow(out, LONGEST_LINE);
    return out->text + out->length;
}

static void close_line(Output *out, const char *at) { out->length = (size_t)(at - out->text); }

static inline char *put_text(char *at, const char *text) { return mempcpy(at, text, strlen(text)); }

/* For a text that is too short to be worth a call. */
static inline char *put_word(char *at, const char *word)
{
    while ((*at = *word++))
        at++;
    return at;
}

static char *put_number(char *at, int64_t number)
{
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    *at = '-';
    at += number < 0;
    for (uint64_t rest = size; rest >= 10; rest /= 10)
        at++;
    for (char *digit = at; *digit-- = (char)('0' + size % 10), size /= 10;)
        continue;
    return at + 1;
}

static inline char *put_general_register(char *at, Register reg, unsigned bytes)
{
    static const char names[4][16][8] = {
        {"%al", "%cl", "%dl", "%bl", "%spl", "%bpl", "%sil", "%dil", "%r8b", "%r9b", "%r10b", "%r11b", "%r12b", "%r13b",
         "%r14b", "%r15b"},
        {"%ax", "%cx", "%dx", "%bx", "%sp", "%bp", "%si", "%di", "%r8w", "%r9w", "%r10w", "%r11w", "%r12w", "%r13w",
         "%r14w", "%r15w"},
        {"%eax", "%ecx", "%edx", "%ebx", "%esp", "%ebp", "%esi", "%edi", "%r8d", "%r9d", "%r10d", "%r11d", "%r12d",
         "%r13d", "%r14d", "%r15d"},
        {"%rax", "%rcx", "%rdx", "%rbx", "%rsp", "%rbp", "%rsi", "%rdi", "%r8", "%r9", "%r10", "%r11", "%r12", "%r13",
         "%r14", "%r15"},
    };
    const char *name = names[bytes >= 8 ? 3 : bytes / 2][reg];
    memcpy(at, name, 8);
    return at + (name[4] ? 5 : name[3] ? 4 : 3);
}

static char *put_register(char *at, Register reg, unsigned bytes)
{
    if (register_bank(reg) == BANK_GENERAL)
        return put_general_register(at, reg, bytes);
    at = put_word(at, register_bank(reg) == BANK_MASK ? "%k" : bytes == 64 ? "%zmm" : bytes == 32 ? "%ymm" : "%xmm");
    return put_number(at, register_index(reg));
}

void write_register(Output *out, Register reg, unsigned bytes)
{
    close_line(out, put_register(open_line(out), reg, bytes));
}

const char *condition_name(Condition condition)
{
    static const char names[][3] = {"o", "no", "b", "ae", "e", "ne", "be", "a",
                                    "s", "ns", "p", "np", "l", "ge", "le", "g"};
    return names[condition];
}

void write_constant_part(MachineFunction *mf, const MachineOperand *operand)
{
    static const char *const suffixes[] = {[AS_ITSELF] = "",
                                           [VIA_GOT] = "@GOTPCREL",
                                           [VIA_PLT] = "@PLT",
                                           [THREAD_OFFSET] = "@tpoff",
                                           [THREAD_OFFSET_VIA_GOT] = "@gottpoff"};
    Output *out = mf->file->out;
    if (operand->kind == OPERAND_IMMEDIATE) {
        write_signed(out, operand->immediate);
        return;
    }
    if (operand->kind == OPERAND_POOLED)
        write_pool_label(mf->file, operand->id);
    else
        write_symbol(mf->file, operand->id);
    if (operand->part)
        write_text(out, suffixes[operand->part]);
    if (operand->displacement > 0)
        write_char(out, '+');
    if (operand->displacement)
        write_signed(out, operand->displacement);
}

static char *put_constant_part(MachineFunction *mf, char *at, const MachineOperand *operand)
{
    if (operand->kind == OPERAND_IMMEDIATE)
        return put_number(at, operand->immediate);
    close_line(mf->file->out, at);
    write_constant_part(mf, operand);
    return open_line(mf->file->out);
}

/* Leaves the parenthesis open. */
static char *put_slot(const MachineFunction *mf, char *at, uint32_t slot, int64_t displacement)
{
    int64_t offset;
    Register base = locate_slot(mf, slot, &offset);
    if (offset + displacement)
        at = put_number(at, offset + displacement);
    return put_general_register(put_text(at, "("), base, 8);
}

static char *put_address(MachineFunction *mf, char *at, const MachineOperand *address)
{
    const MachineOperand *next = address + 1;
    bool has_registers = address->modifiers & (HAS_BASE | HAS_INDEX);
    if (address->kind == OPERAND_SLOT) {
        at = put_slot(mf, at, address->id, address->displacement);
    } else {
        if (address->part == IN_THREAD_BLOCK)
            at = put_text(at, "%fs:");
        if (address->kind != OPERAND_IMMEDIATE || address->immediate || !has_registers)
            at = put_constant_part(mf, at, address);
        if (!has_registers)
            return address->kind == OPERAND_IMMEDIATE ? at : put_text(at, "(%rip)");
        *at++ = '(';
        if (address->modifiers & HAS_BASE)
            at = put_general_register(at, next++->reg, 8);
    }
    if (address->modifiers & HAS_INDEX) {
        at = put_general_register(put_text(at, ","), next->reg, 8);
        if (address->modifiers & SIZE_FIELD)
            at = mempcpy(at, (char[]){',', '0' + (1 << (address->modifiers & SIZE_FIELD))}, 2);
    }
    return put_text(at, ")");
}

static inline char *put_operand(MachineFunction *mf, char *at, const MachineOperand *operand, unsigned bytes)
{
    if (operand->kind == OPERAND_SPILLED)
        return put_text(put_slot(mf, at, spill_slot(mf, operand->value), 0), ")");
    if (operand->kind != OPERAND_REGISTER)
        return operand->modifiers & IS_ADDRESS ? put_address(mf, at, operand)
                                               : put_constant_part(mf, put_text(at, "$"), operand);
    if (operand->modifiers & SIZE_FIELD)
        bytes = 1U << ((operand->modifiers & SIZE_FIELD) - 1);
    if (register_bank(operand->reg) == BANK_GENERAL)
        return put_general_register(at, operand->reg, bytes);
    if (register_bank(operand->reg) == BANK_X87)
        return put_text(put_slot(mf, at, state_of(mf)->x87_registers[register_index(operand->reg)], 0), ")");
    bool is_sized = operand->modifiers & SIZE_FIELD || !operand->value;
    return put_register(at, operand->reg, is_sized ? bytes : class_of(mf, operand->value).bytes);
}

void write_operand(MachineFunction *mf, const MachineOperand *operand, unsigned bytes)
{
    close_line(mf->file->out, put_operand(mf, open_line(mf->file->out), operand, bytes));
}

/* Ends the line, and closes it. */
static void finish_with_operands(MachineFunction *mf, char *at, const MachineOperand *operands, unsigned count,
                                 unsigned bytes)
{
    const MachineOperand *shown[8];
    unsigned shown_count = 0;
    for (const MachineOperand *operand = operands; operand < operands + count; operand += group_size(operand))
        if (!(operand->modifiers & IS_HIDDEN) && !(operand->flags & IS_TIED))
            shown[shown_count++] = operand;
    if (shown_count) {
        *at++ = '\t';
        while (at = put_operand(mf, at, shown[--shown_count], bytes), shown_count)
            at = put_text(at, ", ");
    }
    close_line(mf->file->out, put_text(at, "\n"));
}

static void write_plain(MachineFunction *mf, const Instruction *instruction)
{
    const InstructionInfo *info = info_of(instruction->op);
    Type type = instruction->type;
    unsigned bytes = type ? type_bytes(type) : 8;
    char *at = put_text(open_line(mf->file->out), "\t");
    if (instruction->detail == IS_LOCKED)
        at = put_text(at, "lock ");
    if (info->is_sse && has_avx(mf))
        *at++ = 'v';
    at = put_word(at, info->text);
    if (info->suffix == SUFFIX_FUSED)
        at = put_number(at, instruction->detail);
    if (info->suffix == SUFFIX_SIZE)
        *at++ = "bwlq"[floor_log2(bytes)];
    else if (info->suffix == SUFFIX_CONDITION)
        at = put_word(at, condition_name(instruction->detail));
    else if (info->suffix != SUFFIX_NONE)
        at = mempcpy(at, (char[]){is_vector(type) ? 'p' : 's', lane_bits(type) == 32 ? 's' : 'd'}, 2);
    finish_with_operands(mf, at, instruction->operands, instruction->operand_count, bytes);
}

static void write_line(MachineFunction *mf, const char *mnemonic, const MachineOperand *operands, unsigned count)
{
    finish_with_operands(mf, put_word(open_line(mf->file->out), mnemonic), operands, count, 8);
}

/* Between registers, or a register and its spill slot. */
static void write_move(MachineFunction *mf, MachineOperand to, MachineOperand from)
{
    RegisterClass moved = class_of(mf, from.value);
    MachineOperand pair[] = {to, from};
    pair[0].flags = pair[1].flags = pair[0].modifiers = pair[1].modifiers = 0;
    if (moved.bank == BANK_X87) {
        write_line(mf, "\tfldt", &pair[1], 1);
        write_line(mf, "\tfstpt", &pair[0], 1);
    } else if (moved.bank == BANK_VECTOR) {
        bool is_spill = to.kind != from.kind;
        write_text(mf->file->out, has_avx(mf) ? "\tv" : "\t");
        write_line(mf,
                   !is_spill          ? "movaps"
                   : moved.bytes == 8 ? "movsd"
                                      : "movups",
                   (MachineOperand[]){sized(pair[0], moved.bytes), sized(pair[1], moved.bytes)}, 2);
    } else if (moved.bank == BANK_GENERAL) {
        char *at = mempcpy(open_line(mf->file->out), moved.bytes == 4 ? "\tmovl" : "\tmovq", 5);
        finish_with_operands(mf, at, pair, 2, moved.bytes);
    } else {
        write_line(mf, has_features(mf->fn, FEATURE(AVX512BW)) ? "\tkmovq" : "\tkmovw", pair, 2);
    }
}

static void write_swap(MachineFunction *mf, const MachineOperand *pair)
{
    RegisterClass first = class_of(mf, pair[0].value), second = class_of(mf, pair[1].value);
    if (first.bank == BANK_GENERAL) {
        write_line(mf, "\txchgq", pair, 2);
    } else if (first.bank == BANK_X87) {
        for (unsigned i = 0; i < 4; i++)
            write_line(mf, i < 2 ? "\tfldt" : "\tfstpt", &pair[i % 2], 1);
    } else {
        unsigned bytes = first.bytes > second.bytes ? first.bytes : second.bytes;
        const char *mask_xor = has_features(mf->fn, FEATURE(AVX512BW)) ? "\tkxorq" : "\tkxorw";
        for (unsigned i = 0; i < 3; i++) {
            MachineOperand changed = sized(pair[i % 2], bytes), other = sized(pair[!(i % 2)], bytes);
            write_line(mf,
                       first.bank == BANK_MASK ? mask_xor
                       : !has_avx(mf)          ? "\txorps"
                       : bytes == 64           ? "\tvpxorq"
                                               : "\tvxorps",
                       (MachineOperand[]){changed, other, changed}, has_avx(mf) ? 3 : 2);
        }
    }
}

static void write_jump(MachineFunction *mf, const char *condition, const MachineBlock *to)
{
    close_line(mf->file->out, put_text(put_word(put_text(open_line(mf->file->out), "\tj"), condition), "\t"));
    write_block_label(mf, to);
    write_char(mf->file->out, '\n');
}

void write_x86_instruction(MachineFunction *mf, const Instruction *instruction)
{
    if (instruction->op == MACHINE_JUMP)
        write_jump(mf, "mp", list_last(&mf->block->successors));
    else if (instruction->op == MACHINE_SWAP)
        write_swap(mf, instruction->operands);
    else if (instruction->op >= MACHINE_COPY)
        write_move(mf, instruction->operands[0], instruction->operands[1]);
    else if (info_of(instruction->op)->vector.text)
        write_vector_instruction(mf, instruction);
    else
        (info_of(instruction->op)->write ? info_of(instruction->op)->write : write_plain)(mf, instruction);
}

/* ---- Instructions with a text of their own ---- */

void write_nothing(MachineFunction *mf, const Instruction *instruction) { (void)mf, (void)instruction; }

void write_zeroing(MachineFunction *mf, const Instruction *instruction)
{
    MachineOperand reg = sized(instruction->operands[0], 16);
    write_line(mf, has_avx(mf) ? "\tvxorps" : "\txorps", (MachineOperand[]){reg, reg, reg}, has_avx(mf) ? 3 : 2);
}

void write_division(MachineFunction *mf, const Instruction *instruction)
{
    write_text(mf->file->out, instruction->op == X86_DIV      ? "\txorl\t%edx, %edx\n"
                              : instruction->type == TYPE_I64 ? "\tcqto\n"
                                                              : "\tcltd\n");
    write_plain(mf, instruction);
}

/* The number of the label for a short skip: one that inline assembly is unlikely to have open. */
#define SKIP "8086"

void write_branch(MachineFunction *mf, const Instruction *instruction)
{
    const MachineBlock *taken = mf->block->successors.items[0];
    if (instruction->detail == IF_E_AND_NP) {
        write_text(mf->file->out, "\tjne\t" SKIP "f\n");
        write_jump(mf, "np", taken);
        write_text(mf->file->out, SKIP ":\n");
    } else if (instruction->detail == IF_NE_OR_P) {
        write_jump(mf, "ne", taken);
        write_jump(mf, "p", taken);
    } else {
        write_jump(mf, condition_name(instruction->detail), taken);
    }
}

void write_move_if(MachineFunction *mf, const Instruction *instruction)
{
    write_text(mf->file->out, "\tj");
    write_text(mf->file->out, condition_name(instruction->detail ^ 1));
    write_text(mf->file->out, "\t" SKIP "f\n");
    write_move(mf, instruction->operands[0], instruction->operands[2]);
    write_text(mf->file->out, SKIP ":\n");
}

static void write_callee(MachineFunction *mf, const char *mnemonic, const MachineOperand *callee)
{
    write_text(mf->file->out, mnemonic);
    if (callee->kind == OPERAND_SYMBOL && !(callee->modifiers & IS_ADDRESS)) {
        write_constant_part(mf, callee);
    } else {
        write_char(mf->file->out, '*');
        write_operand(mf, callee, 8);
    }
    write_char(mf->file->out, '\n');
}

void write_call(MachineFunction *mf, const Instruction *instruction)
{
    write_callee(mf, "\tcall\t", instruction->operands);
    if (instruction->flags & RETURNS_TWICE && protects_branches(mf))
        write_text(mf->file->out, "\tendbr64\n"); /* longjmp comes back by an indirect jump */
}

void write_tail_call(MachineFunction *mf, const Instruction *instruction)
{
    write_callee(mf, "\tjmp\t", instruction->operands);
}

static void write_table_label(MachineFunction *mf, const char *before, uint32_t number, const char *after)
{
    write_text(mf->file->out, before);
    write_block_label(mf, mf->blocks.items[0]);
    write_text(mf->file->out, "_table");
    write_unsigned(mf->file->out, number);
    write_text(mf->file->out, after);
}

void write_table_address(MachineFunction *mf, const Instruction *instruction)
{
    write_table_label(mf, "\tleaq\t", instruction->detail, "(%rip), ");
    write_register(mf->file->out, instruction->operands[0].reg, 8);
    write_char(mf->file->out, '\n');
}

void write_table_jump(MachineFunction *mf, const Instruction *instruction)
{
    Output *out = mf->file->out;
    uint32_t number = instruction->detail;
    bool holds_addresses = instruction->operands[0].modifiers & IS_ADDRESS;
    write_callee(mf, protects_branches(mf) ? "\tnotrack jmp\t" : "\tjmp\t", instruction->operands);
    if (state_of(mf)->is_table_written[number])
        return;
    state_of(mf)->is_table_written[number] = true;
    write_table_label(mf,
                      holds_addresses ? "\t.pushsection\t.data.rel.ro,\"aw\"\n\t.p2align\t3\n"
                                      : "\t.pushsection\t.rodata\n\t.p2align\t2\n",
                      number, ":\n");
    const SwitchCases *cases = &mf->fn->switches.items[number];
    for (uint32_t i = 0; i < cases->count; i++) {
        write_text(out, holds_addresses ? "\t.quad\t" : "\t.long\t");
        write_block_label(mf, mf->block->successors.items[cases->items[i].successor]);
        if (!holds_addresses)
            write_table_label(mf, "-", number, "");
        write_char(out, '\n');
    }
    write_text(out, "\t.popsection\n");
}

/* The prefixes pad it to the length that the linker expects to rewrite. */
void write_thread_call(MachineFunction *mf, const Instruction *instruction)
{
    write_text(mf->file->out, "\tdata16 leaq\t");
    write_symbol(mf->file, instruction->operands[1].id);
    write_text(mf->file->out, "@tlsgd(%rip), %rdi\n\t.value\t0x6666\n\trex64 call\t__tls_get_addr@PLT\n");
}
