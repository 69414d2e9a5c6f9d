/* Allocates random machine code for a made-up processor, with tuples, every kind of constraint, values that are written
 * many times, and any control flow. The code is run before, on values, and after, on registers and slots, and must read
 * the same numbers. The allocator's own checker is on as well. */
#include "allocate/allocate.h"

#include "codegen/backend.h"
#include "harness/check.h"
#include "targets.h"

enum { MIX = 1, MAX_WIDTH = 4, MAX_VALUES = 400, BLOCKS_RUN = 60 };

static const RegisterSet call_clobbers = {{0x3f}}, small_clobbers = {{0x6}};

typedef struct {
    MachineFunction *mf;
    uint64_t seed;
    uint32_t variable_count; /* the first values, which the entry defines */
    uint32_t constant_count; /* the first of those, which are never written again */
    bool has_tuples;
} Generator;

static uint32_t below(Generator *generator, uint32_t limit) { return random_below(&generator->seed, limit); }

static Value new_value(Generator *generator, unsigned width)
{
    return create_value(generator->mf, (RegisterClass){0, width, width > 1 ? 2 : 1, 4 * width});
}

/* A value of that width: one that is defined, or one that may be written. NO_VALUE if none turns up. */
static Value pick(Generator *generator, unsigned width, bool is_written)
{
    uint32_t first = 1 + (is_written ? generator->constant_count : 0);
    for (unsigned attempt = 0; attempt < 20; attempt++) {
        Value value = first + below(generator, generator->variable_count + 1 - first);
        if (!width || class_of(generator->mf, value).width == width)
            return value;
    }
    return NO_VALUE;
}

static MachineOperand some_part(Generator *generator, Value value)
{
    return part_of(reading(value), below(generator, class_of(generator->mf, value).width), 1);
}

static void emit_call(Generator *generator, Value single)
{
    Value argument = pick(generator, 1, false), other = pick(generator, 1, false);
    if (argument && other)
        EMIT(generator->mf, MIX, 0, fixed_in(writing(single), below(generator, 3)),
             fixed_in(reading(argument), below(generator, 2)), fixed_in(reading(other), 2 + below(generator, 2)),
             some_part(generator, pick(generator, 0, false)))
            ->clobbers = below(generator, 3) ? &call_clobbers : &small_clobbers;
}

static void emit_something(Generator *generator)
{
    MachineFunction *mf = generator->mf;
    Value to = pick(generator, 0, true), any = pick(generator, 0, false);
    unsigned width = class_of(mf, to).width;
    Value like = pick(generator, width, false), second = pick(generator, width, false),
          single = pick(generator, 1, false);
    if (!like || !second || !single)
        return;
    Value temporary = new_value(generator, width);
    switch (below(generator, 9)) {
    case 0: EMIT(mf, MACHINE_COPY, 0, writing(to), reading(like)); break;
    case 1:
        EMIT(mf, MIX, 0, writing(temporary), with_flags(reading(like), IS_TIED | COMMUTES),
             with_flags(reading(second), MAY_BE_SPILLED));
        EMIT(mf, MACHINE_COPY, 0, writing(to), reading(temporary));
        break;
    case 2: EMIT(mf, MIX, 0, writing(to), with_flags(reading(like), IS_TIED), some_part(generator, any)); break;
    case 3:
        EMIT(mf, MIX, 0, with_flags(writing(temporary), IS_EARLY), reading(single), some_part(generator, any));
        EMIT(mf, MIX, 0, writing(to), with_flags(reading(temporary), IS_HINTED));
        break;
    case 4: EMIT(mf, MIX, 0, with_flags(some_part(generator, to), WRITES), reading(single)); break;
    case 5:
        if (width == 1)
            emit_call(generator, to);
        else if (width == 2)
            EMIT(mf, MACHINE_COLLECT, 0, writing(to), reading(single), some_part(generator, any));
        break;
    case 6:
        if (width == 1)
            EMIT(mf, MACHINE_COPY, 0, writing(to), some_part(generator, any));
        break;
    default: EMIT(mf, MIX, 0, writing(to), with_flags(reading(any), MAY_BE_SPILLED), reading(single));
    }
}

static void generate(Generator *generator, Arena scratch)
{
    MachineFunction *mf = generator->mf;
    uint32_t block_count = 2 + below(generator, 12);
    for (uint32_t i = 0; i < block_count; i++) {
        MachineBlock *block = create_machine_block(mf, (float)(1 + below(generator, 100)) / 10);
        list_push(mf->arena, &mf->blocks, block);
    }
    number_blocks(mf);
    insert_at(mf, mf->blocks.items[0], NULL);
    for (uint32_t i = 0; i < generator->variable_count; i++) {
        Value value =
            new_value(generator, generator->has_tuples && below(generator, 2) ? 1 + below(generator, MAX_WIDTH) : 1);
        Instruction *definition = EMIT(mf, MIX, 0, writing(value));
        definition->detail = value;
        definition->flags = i < generator->constant_count ? IS_RECOMPUTABLE : 0;
    }
    for (uint32_t i = 0; i < block_count; i++) {
        MachineBlock *block = mf->blocks.items[i];
        insert_at(mf, block, NULL);
        for (uint32_t left = below(generator, 9); left; left--)
            emit_something(generator);
        if (i + 1 < block_count)
            connect_blocks(mf, block, mf->blocks.items[i + 1]);
        if (i + 1 < block_count && below(generator, 3)) {
            connect_blocks(mf, block, mf->blocks.items[1 + below(generator, block_count - 1)]);
            EMIT(mf, MIX, 0, some_part(generator, pick(generator, 0, false)))->flags = IS_BRANCH;
        }
    }
    split_critical_edges(mf, scratch);
}

typedef struct {
    const MachineFunction *mf;
    bool is_allocated;
    uint64_t registers[BANK_SIZE], values[MAX_VALUES][MAX_WIDTH]; /* afterwards, `values` are the slots */
    uint64_t trace;
} Machine;

static uint64_t *storage_of(Machine *machine, const MachineOperand *operand)
{
    if (operand->kind == OPERAND_SPILLED)
        return machine->values[spill_slot(machine->mf, operand->value)];
    if (!machine->is_allocated)
        return &machine->values[operand->value][operand->part];
    CHECK(has_register(&machine->mf->allocatable, operand->reg + operand_width(machine->mf, operand) - 1),
          "out of bounds");
    return &machine->registers[operand->reg];
}

static void run_instruction(Machine *machine, Instruction *instruction)
{
    const MachineFunction *mf = machine->mf;
    uint64_t read[4 * MAX_WIDTH], sum = instruction->detail;
    unsigned count = 0;
    FOR_EACH_OPERAND (instruction, operand)
        if (operand->flags & IS_EARLY)
            memset(storage_of(machine, operand), 0xee, operand_width(mf, operand) * sizeof *read);
    FOR_EACH_OPERAND (instruction, operand) {
        for (unsigned i = 0; operand->flags & READS && i < operand_width(mf, operand); i++) {
            read[count] = storage_of(machine, operand)[i];
            sum += hash_step(read[count++], i); /* in any order, since operands may commute */
        }
    }
    if (instruction->op == MIX && count)
        machine->trace = hash_step(machine->trace, sum);
    for (unsigned reg = 0; instruction->clobbers && reg < BANK_SIZE; reg++)
        machine->registers[reg] ^= has_register(instruction->clobbers, reg);
    FOR_EACH_OPERAND (instruction, operand)
        for (unsigned i = 0; operand->flags & WRITES && i < operand_width(mf, operand); i++)
            storage_of(machine, operand)[i] = instruction->op == MIX            ? hash_step(sum, i)
                                              : instruction->op == MACHINE_SWAP ? read[operand == instruction->operands]
                                                                                : read[i];
}

static uint64_t run(const MachineFunction *mf, bool is_allocated, uint64_t seed)
{
    Machine machine = {mf, is_allocated, .trace = 0};
    const MachineBlock *block = mf->blocks.items[0];
    for (unsigned left = BLOCKS_RUN; left; left--) {
        FOR_EACH_INSTRUCTION (block, instruction)
            run_instruction(&machine, instruction);
        if (!block->successors.count)
            break;
        block = block->successors.items[random_below(&seed, block->successors.count)];
    }
    return machine.trace;
}

static void try_seed(Function *fn, uint64_t seed, Arena arena, Arena scratch)
{
    Generator generator = {.seed = seed, .has_tuples = seed % 3 == 0};
    unsigned register_count = !generator.has_tuples ? 7 + below(&generator, 6) : seed % 2 ? 20 : 80;
    Backend backend = {.banks = {{NULL, register_count}}};
    MachineFunction mf = {.fn = fn, .backend = &backend, .arena = &arena};
    create_value(&mf, (RegisterClass){0});
    for (unsigned reg = 0; reg < register_count; reg++)
        add_register(&mf.allocatable, reg);
    generator.mf = &mf;
    generator.constant_count = below(&generator, 4);
    generator.variable_count = 5 + below(&generator, generator.has_tuples ? 60 : 20);
    generate(&generator, scratch);

    uint64_t expected[3];
    for (unsigned path = 0; path < COUNT_OF(expected); path++)
        expected[path] = run(&mf, false, path);
    allocate_bank(&mf, 0, scratch);
    for (unsigned path = 0; path < COUNT_OF(expected); path++)
        CHECK(run(&mf, true, path) == expected[path], "seed %llu", (unsigned long long)seed);
}

int main(int count, char **arguments)
{
    Sources sources = {0};
    Diagnostics diagnostics = {.sources = &sources};
    Names names = names_create();
    Options options = {.verifies = true};
    Module *module = create_module(all_targets[0], &options, &diagnostics, &names);
    Function *fn = create_function(module, declare_symbol(module, intern_text(&names, "random")));
    Arena arena = arena_create(), scratch = arena_create();
    for (uint64_t seed = 0, end = count > 1 ? strtoull(arguments[1], NULL, 10) : 4000; seed < end; seed++) {
        options.optimisation_level = seed % 5 ? 2 : 0;
        try_seed(fn, seed, arena, scratch);
    }
    arena_destroy(&arena);
    arena_destroy(&scratch);
    destroy_module(module);
    names_destroy(&names);
    return 0;
}
