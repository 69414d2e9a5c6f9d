/* What the words of an inline assembly's constraints and clobbers ask for. An unknown one is a fatal error. */
#pragma once

#include "x86_64/instructions.h"

typedef struct {
    X86Bank bank;
    uint16_t choices; /* a bit for each register that will do, or 0 if all will */
} RegisterDemand;

static inline bool is_stack_pointer(RegisterDemand demand)
{
    return demand.bank == BANK_GENERAL && demand.choices == 1 << RSP;
}

_Noreturn void refuse_constraint(const MachineFunction *mf, const char *constraint);
RegisterDemand demand_of_operand(const MachineFunction *mf, const AsmOperand *operand);
/* It has no choices if the clobber concerns no register that is given to values. */
RegisterDemand demand_of_clobber(const MachineFunction *mf, const char *name);
/* The number of the operand whose register an input shares, or -1. */
long tie_of_constraint(const char *constraint);
/* The Condition that "@ccNAME" asks for, or -1 for any other constraint. */
int condition_of_constraint(const MachineFunction *mf, const char *constraint);
/* Whether the constraint takes this number or symbol as it is. */
bool allows_constant(const char *constraint, const MachineOperand *constant);
