/* Vector instructions as text. */
#include "x86_64/instructions.h"

static unsigned size_number(Type type) { return lane_bits(type) < 8 ? 0 : floor_log2(lane_bits(type) / 8); }

static void write_lane_suffix(Output *out, Type type, bool is_packed)
{
    if (is_float(type))
        write_bytes(out, (char[]){is_packed ? 'p' : 's', lane_bits(type) == 32 ? 's' : 'd'}, 2);
    else
        write_char(out, "bwdq"[size_number(type)]);
}

static void write_escape(Output *out, char escape, const Instruction *instruction)
{
    static const char pairs[][4] = {"bw", "wd", "dq", "qdq"};
    Type source = instruction->detail & DETAIL_TYPE, result = instruction->type;
    unsigned mask_lanes = lane_count(is_mask_vector(source) ? source : result);
    switch (escape) {
    case '%': write_lane_suffix(out, source, is_vector(source)); break;
    case '@':
    case '!': write_lane_suffix(out, result, escape == '@'); break;
    case '^': write_text(out, pairs[size_number(source)]); break;
    case '?': write_char(out, mask_lanes <= 16 ? 'w' : mask_lanes == 32 ? 'd' : 'q'); break;
    case '&':
        if (instruction->detail & IS_MASKED || type_bytes(result) == 64 || instruction->op == X86_PTERNLOG)
            write_char(out, lane_bits(result) == 64 ? 'q' : 'd');
        break;
    default: write_char(out, escape);
    }
}

static void write_vector_mnemonic(MachineFunction *mf, const Instruction *instruction)
{
    const VectorInstruction *info = &info_of(instruction->op)->vector;
    Output *out = mf->file->out;
    const char *text = info->text;
    for (unsigned i = size_number(instruction->detail & DETAIL_TYPE); i && strchr(text, '|'); i--)
        text = strchr(text, '|') + 1;
    write_text(out, has_avx(mf) && !(info->traits & HAS_NO_PREFIX) ? "\tv" : "\t");
    /* AVX alone has 256-bit logic only among its instructions on floats. */
    if (info->traits & IS_BITWISE && type_bytes(instruction->type) == 32 && !has_features(mf->fn, FEATURE(AVX2))) {
        write_bytes(out, text + 1, strlen(text) - 2);
        text = "ps";
    }
    for (; *text && *text != '|'; text++)
        write_escape(out, *text, instruction);
    write_char(out, '\t');
}

static void write_all_ones(MachineFunction *mf, const Instruction *instruction)
{
    Output *out = mf->file->out;
    write_text(out, type_bytes(instruction->type) == 64 ? "\tvpternlogd\t$255, "
                    : has_avx(mf)                       ? "\tvpcmpeqd\t"
                                                        : "\tpcmpeqd\t");
    for (unsigned left = has_avx(mf) ? 3 : 2; left--;) {
        write_operand(mf, instruction->operands, 16);
        write_text(out, left ? ", " : "\n");
    }
}

void write_vector_instruction(MachineFunction *mf, const Instruction *instruction)
{
    static const char roundings[][12] = {"{rn-sae}, ", "{rd-sae}, ", "{ru-sae}, ", "{rz-sae}, "};
    enum { CURRENT_DIRECTION = 4 };
    if (instruction->op == X86_ALL_ONES) {
        write_all_ones(mf, instruction);
        return;
    }
    Output *out = mf->file->out;
    const MachineOperand *shown[8], *end = instruction->operands + instruction->operand_count;
    unsigned count = 0;
    for (const MachineOperand *operand = instruction->operands; operand < end; operand += group_size(operand))
        if (!(operand->modifiers & IS_HIDDEN) && !(operand->flags & IS_TIED))
            shown[count++] = operand;

    write_vector_mnemonic(mf, instruction);
    if (count && info_of(instruction->op)->vector.traits & HAS_ROUNDING) {
        int64_t control = shown[--count]->immediate;
        write_text(out, control & CURRENT_DIRECTION ? "" : roundings[control & 3]);
    }
    while (count--) {
        write_operand(mf, shown[count], 16);
        write_text(out, count ? ", " : "");
    }
    if (instruction->detail & IS_MASKED) {
        write_char(out, '{');
        write_register(out, end[-1].reg, 8);
        write_text(out, instruction->detail & IS_ZERO_MASKED ? "}{z}" : "}");
    }
    write_char(out, '\n');
}
