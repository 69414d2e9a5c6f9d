/* The constraint letters and register names of inline assembly, as GCC's manual gives them for the x86 family. */
#include "x86_64/constraints.h"

#include <stdlib.h>

void refuse_constraint(const MachineFunction *mf, const char *constraint)
{
    report_fatal(mf->fn->module->diagnostics, mf->position,
                 "the constraint '%s' is not supported for this operand of inline assembly", constraint);
}

static bool is_spelled(Register reg, const char *name, size_t length)
{
    Output spelling = {0};
    bool is_found = reg <= RBX && length == 2 && name[0] == "acdb"[reg] && name[1] == 'h';
    for (unsigned bytes = 1; bytes <= 64 && !is_found; bytes *= 2) {
        spelling.length = 0;
        write_register(&spelling, reg, bytes);
        is_found = spelling.length == length + 1 && memcmp(spelling.text + 1, name, length) == 0;
    }
    output_free(&spelling);
    return is_found;
}

static RegisterDemand find_register(const char *name, size_t length)
{
    for (X86Bank bank = BANK_GENERAL; bank <= BANK_MASK; bank++)
        for (unsigned i = 0; i < x86_backend.banks[bank].size; i++)
            if (is_spelled(bank_register(bank, i), name, length))
                return (RegisterDemand){bank, 1 << i};
    return (RegisterDemand){0};
}

static uint16_t registers_of_letter(char letter)
{
    switch (letter) {
    case 'a': return 1 << RAX;
    case 'b': return 1 << RBX;
    case 'c': return 1 << RCX;
    case 'd': return 1 << RDX;
    case 'S': return 1 << RSI;
    case 'D': return 1 << RDI;
    case 'Q': return 1 << RAX | 1 << RBX | 1 << RCX | 1 << RDX;
    case 'R': return registers_of_letter('Q') | 1 << RSI | 1 << RDI;
    default: return 0;
    }
}

RegisterDemand demand_of_operand(const MachineFunction *mf, const AsmOperand *operand)
{
    const char *text = operand->constraint, *name = strchr(text, '{');
    RegisterDemand demand = name ? find_register(name + 1, strcspn(name + 1, "}")) : (RegisterDemand){BANK_GENERAL, 0};
    if (!name) {
        if (strstr(text, "Yz"))
            return (RegisterDemand){BANK_VECTOR, 1};
        bool may_be_general = strpbrk(text, "rqlgXp");
        if (strpbrk(text, "xvX") && (class_of_type(operand->type).bank == BANK_VECTOR || !may_be_general))
            return (RegisterDemand){BANK_VECTOR, 0};
        if (may_be_general)
            return demand;
        for (const char *letter = text; *letter; letter++)
            demand.choices |= registers_of_letter(*letter);
    }
    bool gives_integer = operand->kind == ASM_OUTPUT && class_of_type(operand->type).bank == BANK_GENERAL;
    if (!demand.choices || demand.bank == BANK_MASK || (is_stack_pointer(demand) && !gives_integer))
        refuse_constraint(mf, text);
    return demand;
}

RegisterDemand demand_of_clobber(const MachineFunction *mf, const char *name)
{
    static const char harmless[][8] = {"cc", "memory", "flags", "dirflag", "fpsr", "fpcr", "st"};
    /* Those with these prefixes hold no values either, once the first sixteen vector registers have been looked for. */
    static const char unused_families[][4] = {"st(", "mm", "xmm", "ymm", "zmm"};
    name += *name == '%' || *name == '#';
    for (unsigned i = 0; i < COUNT_OF(harmless); i++)
        if (strcmp(name, harmless[i]) == 0)
            return (RegisterDemand){0};
    RegisterDemand demand = find_register(name, strlen(name));
    bool is_known = demand.choices;
    for (unsigned i = 0; i < COUNT_OF(unused_families); i++)
        is_known |= strncmp(name, unused_families[i], strlen(unused_families[i])) == 0;
    if (!is_known)
        report_fatal(mf->fn->module->diagnostics, mf->position, "this asm clobbers '%s', which is no register", name);
    return demand;
}

long tie_of_constraint(const char *constraint)
{
    const char *digits = strpbrk(constraint, "0123456789");
    return digits && !strchr(constraint, '{') ? strtol(digits, NULL, 10) : -1;
}

int condition_of_constraint(const MachineFunction *mf, const char *constraint)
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
    refuse_constraint(mf, constraint);
}

static bool is_in_range_of_letter(char letter, int64_t number)
{
    switch (letter) {
    case 'i':
    case 'n':
    case 'X': return true;
    case 'e':
    case 'g': return number == (int32_t)number;
    case 'Z': return number == (uint32_t)number;
    case 'K': return number == (int8_t)number;
    case 'N': return number == (uint8_t)number;
    case 'L': return number == UINT8_MAX || number == UINT16_MAX || number == UINT32_MAX;
    case 'M': return (uint64_t)number < 4;
    case 'I': return (uint64_t)number < 32;
    case 'J': return (uint64_t)number < 64;
    case 'O': return (uint64_t)number < 128;
    default: return false;
    }
}

bool allows_constant(const char *constraint, const MachineOperand *constant)
{
    /* Given the choice, a register is better for what few instructions can hold: an address, or all of 64 bits. */
    bool is_awkward = constant->kind == OPERAND_SYMBOL || constant->immediate != (int32_t)constant->immediate;
    if (strchr(constraint, '{') || (is_awkward && strpbrk(constraint, "rqlgxvabcdSDQR0123456789")))
        return false;
    if (constant->kind == OPERAND_SYMBOL)
        return strpbrk(constraint, "isX");
    while (*constraint && !is_in_range_of_letter(*constraint, constant->immediate))
        constraint++;
    return *constraint;
}
