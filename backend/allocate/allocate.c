/* Runs the allocator's steps for one bank. */
#include "allocate/allocate.h"

#include "allocate/allocator.h"

void allocate_bank(MachineFunction *mf, unsigned bank, Arena scratch)
{
    const Options *options = mf->fn->module->options;
    Allocator allocator = {.mf = mf, .arena = &scratch, .bank = bank};
    allocator.allocatable = mask_of_bank(&mf->allocatable, bank);
    if (mf->backend->banks[bank].order)
        allocator.inexpensive = mask_without(allocator.allocatable, mask_of_bank(&mf->preserved, bank));
    if (!find_steps(&allocator))
        return;
    find_lives(&allocator);

    allocator.is_planned = options->optimisation_level > 0;
    build_webs(&allocator, allocator.is_planned);
    if (allocator.is_planned)
        plan_homes(&allocator);
    assign_registers(&allocator);
    settle_spills(&allocator);
    if (options->verifies)
        check_allocation(&allocator);
    tidy_copies(&allocator);
}
