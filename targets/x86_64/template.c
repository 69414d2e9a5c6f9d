/* Writes the template of an inline assembly, with its operands filled in as the modifiers in GCC's manual say. */
#include "x86_64/instructions.h"

#include <ctype.h>
#include <stdlib.h>

static void write_modified(MachineFunction *mf, const MachineOperand *operand, Type type, char modifier)
{
    static const char size_letters[] = "bwkqxtg";
    Output *out = mf->file->out;
    bool is_constant_operand = operand->kind != OPERAND_REGISTER && !(operand->modifiers & IS_ADDRESS);
    const char *size = modifier ? strchr(size_letters, modifier) : NULL;
    unsigned bytes = type_bytes(type);
    if (modifier == 'z' && bytes <= 8 && !(operand->modifiers & IS_ADDRESS)) {
        write_char(out, "bwlq"[floor_log2(bytes)]);
    } else if (modifier == 'n' && operand->kind == OPERAND_IMMEDIATE) {
        write_signed(out, (int64_t)(0 - (uint64_t)operand->immediate));
    } else if (modifier && strchr("cPpa", modifier) && is_constant_operand) {
        write_constant_part(mf, operand);
        write_text(out, modifier == 'a' && operand->kind == OPERAND_SYMBOL ? "(%rip)" : "");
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
        report_fatal(mf->fn->module->diagnostics, mf->position,
                     "the modifier '%c' is not supported for this operand of inline assembly", modifier);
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
