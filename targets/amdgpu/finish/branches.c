/* Finds the branches that may be too far for their 16-bit field, by an upper bound on the size of each instruction. */
#include "amdgpu/finish/finish.h"

void find_far_branches(MachineFunction *mf, Arena scratch)
{
    enum { REACH = 0x7fff * 4, LONGEST_INSTRUCTION = 8, LONGEST_SEQUENCE = 32 };
    uint32_t *starts = arena_array(&scratch, uint32_t, mf->blocks.count + 1);
    for (uint32_t i = 0; i < mf->blocks.count; i++) {
        starts[i + 1] = starts[i];
        FOR_EACH_INSTRUCTION (mf->blocks.items[i], instruction) {
            Opcode op = instruction->op;
            bool is_long = op == GPU_BRANCH || op == MACHINE_JUMP || op == GPU_SYMBOL_ADDRESS ||
                           form_of(instruction) == FORM_MATRIX;
            starts[i + 1] += is_long ? LONGEST_SEQUENCE : LONGEST_INSTRUCTION;
        }
    }
    for (uint32_t i = 0; i < mf->blocks.count && starts[mf->blocks.count] > REACH; i++) {
        const MachineBlock *block = mf->blocks.items[i];
        for (Instruction *last = block->last; last && (last->op == GPU_BRANCH || last->op == MACHINE_JUMP);
             last = last->previous) {
            uint32_t target =
                starts[(last->op == GPU_BRANCH ? block->successors.items[0] : list_last(&block->successors))->index];
            if ((target > starts[i] ? target - starts[i] : starts[i + 1] - target) <= REACH)
                continue;
            last->detail |= IS_FAR;
            if (gpu_of(mf)->resources.scalar_registers < register_index(TEMPORARY) + 2)
                gpu_of(mf)->resources.scalar_registers = register_index(TEMPORARY) + 2;
        }
    }
}
