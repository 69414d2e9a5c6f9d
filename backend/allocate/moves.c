/* Turns moves that happen at once into a sequence: stores, then copies between registers, then loads. Cycles are
 * broken by swaps, so no spare register is needed. */
#include "allocate/allocator.h"

/* One register's worth of a value. */
typedef struct {
    Value value;
    uint8_t part;
    uint16_t from, to;
} Move;

static MachineOperand in_register(const Allocator *allocator, Value value, unsigned reg, unsigned flags)
{
    MachineOperand operand = value_operand(value, flags);
    operand.reg = bank_register(allocator->bank, reg);
    operand.width = class_of(allocator->mf, value).width;
    return operand;
}

static MachineOperand in_slot(Allocator *allocator, Value value, unsigned flags)
{
    allocator->lives[value].needs_slot = true;
    return (MachineOperand){.kind = OPERAND_SPILLED, .flags = flags, .value = value};
}

void emit_store(Allocator *allocator, Value value, int reg)
{
    MachineFunction *mf = allocator->mf;
    EMIT(mf, MACHINE_SPILL, TYPE_VOID, in_slot(allocator, value, WRITES), in_register(allocator, value, reg, READS))
        ->flags = IS_INSERTED;
    allocator->lives[value].store_weight += mf->block->frequency;
}

static void emit_load(Allocator *allocator, Value value, int reg)
{
    const Instruction *recipe = allocator->lives[value].recipe;
    Instruction *load;
    if (recipe) {
        load = emit_copy_of(allocator->mf, recipe);
        load->position = allocator->mf->position;
        load->operands[0].reg = bank_register(allocator->bank, reg + load->operands[0].part);
    } else {
        load = EMIT(allocator->mf, MACHINE_RELOAD, TYPE_VOID, in_register(allocator, value, reg, WRITES),
                    in_slot(allocator, value, READS));
    }
    load->flags = IS_INSERTED;
}

static void emit_move(Allocator *allocator, Opcode op, const Move *move, Value displaced)
{
    unsigned both = op == MACHINE_SWAP ? READS | WRITES : 0;
    MachineOperand to = in_register(allocator, displaced, move->to, WRITES | both);
    MachineOperand from = in_register(allocator, move->value, move->from, READS | both);
    EMIT(allocator->mf, op, TYPE_VOID, part_of(to, both ? 0 : move->part, 1), part_of(from, move->part, 1))->flags =
        IS_INSERTED;
}

static void emit_moves(Allocator *allocator, Move *moves, uint32_t count)
{
    uint16_t readers[BANK_SIZE];
    for (uint32_t i = 0; i < count; i++)
        readers[moves[i].from] = readers[moves[i].to] = 0;
    for (uint32_t i = 0; i < count; i++)
        readers[moves[i].from]++;

    for (uint32_t before = 0; count != before;) {
        before = count;
        count = 0;
        for (uint32_t i = 0; i < before; i++) {
            if (readers[moves[i].to]) {
                moves[count++] = moves[i];
            } else {
                emit_move(allocator, MACHINE_COPY, &moves[i], moves[i].value);
                readers[moves[i].from]--;
            }
        }
    }
    /* Only cycles are left, in which each register has one reader. */
    while (count) {
        const Move *move = &moves[--count];
        for (Move *next = moves; move->from != move->to && next < moves + count; next++) {
            if (next->from == move->to) {
                emit_move(allocator, MACHINE_SWAP, move, next->value);
                next->from = move->from;
                break;
            }
        }
    }
}

void emit_transfers(Allocator *allocator, const Transfer *transfers, uint32_t count)
{
    Move moves[BANK_SIZE];
    uint32_t move_count = 0;
    for (const Transfer *transfer = transfers; transfer < transfers + count; transfer++) {
        if (transfer->from == transfer->to || transfer->from == NOWHERE)
            continue;
        if (transfer->to != NOWHERE)
            for (unsigned part = 0; part < class_of(allocator->mf, transfer->value).width; part++)
                moves[move_count++] = (Move){transfer->value, part, transfer->from + part, transfer->to + part};
        else if (!allocator->lives[transfer->value].recipe)
            emit_store(allocator, transfer->value, transfer->from);
    }
    if (move_count)
        emit_moves(allocator, moves, move_count);
    for (const Transfer *transfer = transfers; transfer < transfers + count; transfer++)
        if (transfer->from == NOWHERE && transfer->to != NOWHERE)
            emit_load(allocator, transfer->value, transfer->to);
}

/* A copy or a collection, a register at a time, since its two sides may overlap. */
static void lower_gathering(Allocator *allocator, const Instruction *instruction)
{
    Move moves[BANK_SIZE];
    uint32_t count = 0;
    unsigned to = register_index(instruction->operands[0].reg);
    for (const MachineOperand *part = instruction->operands + 1;
         part < instruction->operands + instruction->operand_count; part++)
        for (unsigned i = 0; i < operand_width(allocator->mf, part); i++, to++)
            if (register_index(part->reg) + i != to)
                moves[count++] = (Move){part->value, part->part + i, register_index(part->reg) + i, to};
    emit_moves(allocator, moves, count);
}

/* Returns whether a copy, a collection or an undefined value is to stay. */
static bool tidy_instruction(Allocator *allocator, Instruction *instruction)
{
    MachineOperand *to = &instruction->operands[0], *from = to + 1;
    if (to->kind == OPERAND_SPILLED)
        return false;
    bool is_ours = is_in_bank(allocator, to);
    if (instruction->op == MACHINE_UNDEFINED)
        return !is_ours;
    if (instruction->op == MACHINE_COPY && is_ours && is_in_bank(allocator, from) && to->reg == from->reg)
        return false;
    if (is_ours && is_in_bank(allocator, from) &&
        (instruction->op == MACHINE_COLLECT || operand_width(allocator->mf, to) > 1)) {
        lower_gathering(allocator, instruction);
        return false;
    }
    FOR_EACH_OPERAND (instruction, operand)
        if (is_in_bank(allocator, operand))
            operand->width = operand_width(allocator->mf, operand);
    return true;
}

void tidy_copies(Allocator *allocator)
{
    MachineFunction *mf = allocator->mf;
    for (uint32_t step = 0, block = UINT32_MAX; step < allocator->point_count / 2; step++) {
        Instruction *instruction = allocator->steps[step].instruction;
        block += !instruction;
        if (!instruction || instruction->op < MACHINE_COPY || instruction->op > MACHINE_UNDEFINED)
            continue;
        insert_at(mf, mf->blocks.items[block], instruction);
        mf->position = instruction->position;
        if (!tidy_instruction(allocator, instruction))
            unlink_instruction(mf->block, instruction);
    }
}
