/* GNU C's extended inline assembly: constraints become operands, and the template is filled in when it is written. */
#include "x86_64/instructions.h"

#include <ctype.h>
#include <stdlib.h>

enum { ANY_REGISTER = UINT16_MAX, MAX_OPERANDS = 160 };

static _Noreturn void refuse(const MachineFunction *mf, const char *what, const char *text)
{
    report_fatal(mf->fn->module->diagnostics, mf->position, "%s '%s' is not supported in inline assembly", what, text);
}

static Register find_register(const char *name, size_t length)
{
    Output spelling = {0};
    Register found = ANY_REGISTER;
    length -= *name == '%';
    name += *name == '%';
    for (unsigned bank = BANK_GENERAL; bank <= BANK_MASK; bank++) {
        for (unsigned i = 0; i < (bank == BANK_MASK ? MASK_REGISTERS : 16); i++) {
            for (unsigned bytes = 1; bytes <= 64; bytes *= 2) {
                spelling.length = 0;
                write_register(&spelling, bank_register(bank, i), bytes);
                if (spelling.length == length + 1 && memcmp(spelling.text + 1, name, length) == 0)
                    found = bank_register(bank, i);
            }
        }
    }
    output_free(&spelling);
    return found;
}

/* The one register that a constraint asks for, or ANY_REGISTER with the bank set. */
static Register constrained_register(const MachineFunction *mf, const AsmOperand *operand, X86Bank *bank)
{
    static const char letters[] = "acdb..SD";
    const char *text = operand->constraint, *name = strchr(text, '{');
    X86Bank natural = class_of_type(operand->type).bank;
    Register reg = name ? find_register(name + 1, strcspn(name + 1, "}")) : ANY_REGISTER;
    if (!name && natural != BANK_X87) {
        bool may_be_general = strpbrk(text, "rqRlgXp"), may_be_vector = strpbrk(text, "xvX");
        *bank = may_be_vector && (natural == BANK_VECTOR || !may_be_general) ? BANK_VECTOR
                : may_be_general                                             ? BANK_GENERAL
                                                                             : BANK_MASK;
        if (may_be_general || may_be_vector || strchr(text, 'k'))
            return ANY_REGISTER;
        name = strpbrk(text, "abcdSD");
        reg = name ? (Register)(strchr(letters, *name) - letters) : ANY_REGISTER;
    }
    if (reg == ANY_REGISTER)
        refuse(mf, "the constraint", text);
    *bank = register_bank(reg);
    return reg;
}

static Value create_in_bank(MachineFunction *mf, X86Bank bank, Type type)
{
    if (bank == BANK_GENERAL && type_bits(type) > 64)
        report_fatal(mf->fn->module->diagnostics, mf->position,
                     "an operand of this asm does not fit a general register");
    return bank == class_of_type(type).bank ? create_temporary(mf, type)
                                            : create_value(mf, (RegisterClass){bank, 1, 1, 8});
}

static void emit_transfer(MachineFunction *mf, Value to, Value from)
{
    if (class_of(mf, to).bank == BANK_MASK || class_of(mf, from).bank == BANK_MASK)
        refuse(mf, "the constraint", "k");
    EMIT(mf, X86_SCALAR_MOVQ, TYPE_I64, writing(to), reading(from));
}

/* A number, or a symbol plus one. */
static bool find_constant(const Function *fn, NodeId id, MachineOperand *constant)
{
    bool is_sum = node_op(fn, id) == X86_ADD && is_immediate(fn, operand(fn, id, 1));
    NodeId base = is_sum ? operand(fn, id, 0) : id;
    if (is_simple_constant(fn, id) && is_integer(node_type(fn, id)))
        *constant = immediate_of(fn, id);
    else if (node_op(fn, base) == OP_GLOBAL)
        *constant = place(OPERAND_SYMBOL, (uint32_t)fn->nodes[base].immediate,
                          is_sum ? (int32_t)signed_constant(fn, operand(fn, id, 1)) : 0);
    else
        return false;
    return true;
}

typedef struct {
    MachineOperand items[MAX_OPERANDS];
    uint32_t count;
    uint8_t starts[MAX_OPERANDS]; /* by operand of the template */
    bool has_tie[MAX_OPERANDS];   /* by item */
} AsmOperands;

static MachineOperand input_operand(MachineFunction *mf, AsmOperands *operands, const AsmOperand *input, NodeId id)
{
    const char *text = input->constraint, *digits = strpbrk(text, "0123456789");
    bool has_register = strpbrk(text, "rqRlxvkabcdSD{") || digits;
    MachineOperand result;
    if (strpbrk(text, "ingXeZsIJKLMNO") && !strchr(text, '{') && find_constant(mf->fn, id, &result) &&
        (is_immediate(mf->fn, id) || (!has_register && !strchr(text, 'g'))))
        return result;

    X86Bank bank;
    Register reg;
    result = read_node(mf, id);
    if (digits && !strchr(text, '{')) {
        result.tie = operands->starts[strtoul(digits, NULL, 10) % MAX_OPERANDS];
        const MachineOperand *output = &operands->items[result.tie];
        if (!(output->flags & WRITES) || operands->has_tie[result.tie])
            refuse(mf, "the constraint", text);
        operands->has_tie[result.tie] = true;
        bank = class_of(mf, output->value).bank;
        reg = output->flags & IS_FIXED ? output->reg : ANY_REGISTER;
        result.flags |= reg == ANY_REGISTER ? IS_TIED : 0;
    } else {
        reg = constrained_register(mf, input, &bank);
    }
    if (bank != class_of(mf, result.value).bank) {
        Value moved = create_in_bank(mf, bank, input->type);
        emit_transfer(mf, moved, result.value);
        result.value = moved;
    }
    return reg == ANY_REGISTER ? result : fixed_in(result, reg);
}

/* "@ccNAME" asks for a condition. */
static int flag_condition(const MachineFunction *mf, const char *constraint)
{
    static const struct {
        char name[4];
        Condition condition;
    } synonyms[] = {{"c", IF_B},   {"nc", IF_AE}, {"z", IF_E},   {"nz", IF_NE}, {"na", IF_BE}, {"nae", IF_B},
                    {"nb", IF_AE}, {"nbe", IF_A}, {"ng", IF_LE}, {"nge", IF_L}, {"nl", IF_GE}, {"nle", IF_G}};
    if (strncmp(constraint, "@cc", 3) != 0)
        return -1;
    for (int condition = IF_O; condition <= IF_G; condition++)
        if (strcmp(constraint + 3, condition_name(condition)) == 0)
            return condition;
    for (unsigned i = 0; i < COUNT_OF(synonyms); i++)
        if (strcmp(constraint + 3, synonyms[i].name) == 0)
            return (int)synonyms[i].condition;
    refuse(mf, "the constraint", constraint);
}

static MachineOperand output_operand(MachineFunction *mf, const AsmOperand *output, Value result)
{
    if (flag_condition(mf, output->constraint) >= 0)
        return immediate(0);
    X86Bank bank;
    Register reg = constrained_register(mf, output, &bank);
    Value value = result && class_of(mf, result).bank == bank ? result : create_in_bank(mf, bank, output->type);
    MachineOperand operand = with_flags(writing(value), strchr(output->constraint, '&') ? IS_EARLY : 0);
    return reg == ANY_REGISTER ? operand : fixed_in(operand, reg);
}

/* A clobber is an early output, since no operand may share its register. */
static void add_clobber(MachineFunction *mf, AsmOperands *operands, const char *name)
{
    Register reg = find_register(name, strlen(name));
    if (reg == ANY_REGISTER || reg == RSP)
        return;
    for (uint32_t i = 0; i < operands->count; i++)
        if (operands->items[i].flags & IS_FIXED && operands->items[i].reg == reg)
            return;
    Value value = create_value(mf, (RegisterClass){register_bank(reg), 1, 1, 8});
    operands->items[operands->count++] = with_flags(fixed_in(writing(value), reg), IS_EARLY);
}

static void deliver_outputs(MachineFunction *mf, NodeId id, const InlineAssembly *assembly, const AsmOperands *operands)
{
    for (uint32_t i = 0, index = 0; i < assembly->operand_count; i++) {
        Value result = assembly->operands[i].kind == ASM_OUTPUT ? result_value(mf, id, index++) : NO_VALUE;
        int condition = result ? flag_condition(mf, assembly->operands[i].constraint) : -1;
        if (condition >= 0) {
            Value bit = create_temporary(mf, TYPE_I8);
            EMIT(mf, X86_SET, TYPE_I8, writing(bit))->detail = condition;
            EMIT(mf, X86_MOVZB, TYPE_I32, writing(result), sized(reading(bit), 1));
        } else if (result && result != operands->items[operands->starts[i]].value) {
            emit_transfer(mf, result, operands->items[operands->starts[i]].value);
        }
    }
}

void translate_inline_assembly(MachineFunction *mf, NodeId id, Value result)
{
    enum { MOST_IN_GNU_C = 30 };
    (void)result;
    const Function *fn = mf->fn;
    const InlineAssembly *assembly = &fn->module->assemblies.items[fn->nodes[id].immediate];
    if (assembly->operand_count > MOST_IN_GNU_C)
        report_fatal(fn->module->diagnostics, mf->position, "inline assembly has more than %d operands", MOST_IN_GNU_C);
    AsmOperands operands = {0};
    for (uint32_t i = 0, inputs = 0, outputs = 0; i < assembly->operand_count; i++) {
        const AsmOperand *described = &assembly->operands[i];
        Operands group = {.count = 0};
        if (described->kind != ASM_MEMORY && x86_register_type(fn, described->type) != described->type &&
            !is_pointer(described->type))
            refuse(mf, "an operand of this size with the constraint", described->constraint);
        if (described->kind == ASM_MEMORY)
            add_address(mf, &group, operand(fn, id, inputs++), 0);
        else if (described->kind == ASM_INPUT)
            add_operand(&group, input_operand(mf, &operands, described, operand(fn, id, inputs++)));
        else
            add_operand(&group, output_operand(mf, described, result_value(mf, id, outputs++)));
        operands.starts[i] = operands.count;
        memcpy(operands.items + operands.count, group.items, group.count * sizeof *group.items);
        operands.count += group.count;
    }
    for (uint32_t i = 0; i < assembly->clobber_count; i++)
        add_clobber(mf, &operands, assembly->clobbers[i]);
    emit(mf, X86_INLINE_ASSEMBLY, TYPE_VOID, operands.items, operands.count)->detail =
        (uint32_t)fn->nodes[id].immediate;
    deliver_outputs(mf, id, assembly, &operands);
}

static void write_modified(MachineFunction *mf, const MachineOperand *operand, Type type, char modifier)
{
    static const char size_letters[] = "bwkqxtg";
    Output *out = mf->file->out;
    bool is_constant_operand = operand->kind != OPERAND_REGISTER && !(operand->modifiers & IS_ADDRESS);
    const char *size = modifier ? strchr(size_letters, modifier) : NULL;
    unsigned bytes = type_bytes(type) ? type_bytes(type) : 8;
    if (modifier == 'z' && bytes <= 8) {
        write_char(out, "bwlq"[floor_log2(bytes)]);
    } else if (modifier == 'n' && operand->kind == OPERAND_IMMEDIATE) {
        write_signed(out, (int64_t)(0 - (uint64_t)operand->immediate));
    } else if (modifier && strchr("cPpa", modifier) && is_constant_operand) {
        write_constant_part(mf, operand);
    } else if (modifier == 'h' && operand->kind == OPERAND_REGISTER && operand->reg <= RBX) {
        write_bytes(out, (char[]){'%', "acdb"[operand->reg], 'h'}, 3);
    } else if (modifier == 'a' && operand->kind == OPERAND_REGISTER) {
        write_char(out, '(');
        write_register(out, operand->reg, 8);
        write_char(out, ')');
    } else if (size && operand->kind == OPERAND_REGISTER) {
        write_register(out, operand->reg, 1U << (size - size_letters));
    } else if (!modifier || size || modifier == 'P') {
        write_operand(mf, operand, bytes);
    } else {
        refuse(mf, "the operand modifier", (char[]){modifier, '\0'});
    }
}

/* `text` follows a percent sign. Returns the end of what that starts. */
static const char *write_reference(MachineFunction *mf, const Instruction *instruction, const char *text)
{
    const InlineAssembly *assembly = &mf->fn->module->assemblies.items[instruction->detail];
    if (*text && strchr("%{|}", *text)) {
        write_char(mf->file->out, *text);
        return text + 1;
    }
    if (*text == '=') {
        write_unsigned(mf->file->out, state_of(mf)->assembly_number);
        return text + 1;
    }
    char modifier = isalpha((uint8_t)*text) ? *text++ : '\0', *end;
    unsigned long number = strtoul(text, &end, 10);
    if (!isdigit((uint8_t)*text) || number >= assembly->operand_count)
        report_fatal(mf->fn->module->diagnostics, mf->position,
                     "inline assembly refers to an operand that it does not have");
    const MachineOperand *operand = instruction->operands;
    for (unsigned long i = 0; i < number; i++)
        operand += group_size(operand);
    write_modified(mf, operand, assembly->operands[number].type, modifier);
    return end;
}

void write_inline_assembly(MachineFunction *mf, const Instruction *instruction)
{
    Output *out = mf->file->out;
    bool is_in_dialects = false;
    mf->position = instruction->position;
    state_of(mf)->assembly_number = out->length;
    write_char(out, '\t');
    for (const char *text = mf->fn->module->assemblies.items[instruction->detail].text; *text;) {
        char character = *text++;
        /* Of {AT&T|Intel}, only the first counts. */
        if (character == '%')
            text = write_reference(mf, instruction, text);
        else if (character == '|' && is_in_dialects)
            text += strcspn(text, "}");
        else if (character == '{' || (character == '}' && is_in_dialects))
            is_in_dialects = character == '{';
        else
            write_char(out, character);
    }
    write_char(out, '\n');
}
