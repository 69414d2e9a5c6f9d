/* The steps after register allocation. backend.c calls them in this order. */
#pragma once

#include "amdgpu/instructions.h"

/* Lays out the frame, turns the allocator's copies and spills into instructions, adds the prologue and the epilogue,
 * and notes the function's Resources. */
void build_gpu_frame(MachineFunction *mf, Arena scratch);
void insert_waits(MachineFunction *mf, Arena scratch);
void avoid_hazards(MachineFunction *mf);
/* Marks the branches that may not reach. */
void find_far_branches(MachineFunction *mf, Arena scratch);

void amdgpu_write_instruction(MachineFunction *mf, const Instruction *instruction);

/* descriptor.c */
void amdgpu_write_file_start(CodeFile *file);
void amdgpu_write_function_end(MachineFunction *mf);
void amdgpu_write_file_end(CodeFile *file);

static inline Form form_of(const Instruction *instruction)
{
    return is_gpu_opcode(instruction->op) ? info_of(instruction->op)->form : FORM_CONTROL;
}

static inline bool registers_overlap(const MachineOperand *first, const MachineOperand *second)
{
    return first->kind == OPERAND_REGISTER && second->kind == OPERAND_REGISTER &&
           first->reg < second->reg + second->width && second->reg < first->reg + first->width;
}
