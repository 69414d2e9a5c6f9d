/* The state of the walk that assigns registers: walk.c goes from block to block, and operands.c takes one instruction.
 * A live value is in one place: a register, or else its slot. */
#pragma once

#include "allocate/allocator.h"

typedef struct {
    Allocator *allocator;
    Life *lives;
    Value holders[BANK_SIZE];
    Mask occupied, used;
    MachineBlock *block;
    Point point;
    unsigned last_weighed; /* for eviction */

    /* For the current instruction: the registers that it reads, and those that it writes or clobbers. */
    Mask read, written;
    OperandRange operands;
    List(Value) lifted; /* taken out of their registers, or just loaded */
    List(Transfer) transfers;
} Walk;

static inline unsigned width_of(const Walk *walk, Value value) { return walk->lives[value].width; }

static inline void settle(Walk *walk, Value value, int reg)
{
    unsigned width = width_of(walk, value);
    walk->lives[value].reg = (int16_t)reg;
    do {
        walk->holders[reg] = value;
        mask_add(&walk->occupied, reg, 1);
        mask_add(&walk->used, reg++, 1);
    } while (--width);
}

static inline void release(Walk *walk, Value value)
{
    Life *life = &walk->lives[value];
    if (life->reg != NOWHERE)
        mask_remove(&walk->occupied, life->reg, width_of(walk, value));
    life->reg = NOWHERE;
}

static inline bool is_vacant(const Walk *walk, Value value, int reg)
{
    return reg != NOWHERE && !mask_has_any(&walk->occupied, reg, width_of(walk, value));
}

/* room.c. Lifting takes a value out of its register, and remembers where it was. */
void lift_value(Walk *walk, Value value);
void vacate_registers(Walk *walk, int reg, unsigned width);
bool is_allowed_in(const Walk *walk, Value value, int reg, const Mask *avoided);
/* Whether a call further down the block would take that register from the value before anything reads it there. */
bool is_lost_before_use(const Walk *walk, Value value, int reg);
/* An empty register that costs nothing more to use, and if possible one that the plan needs for nothing else soon. */
int find_spare_register(const Walk *walk, Value value, Mask avoided);
/* Finds room for a value outside `avoided`, and empties it. `hint` would save a copy; it may be NOWHERE. */
int make_room_for(Walk *walk, Value value, Mask avoided, int hint);

/* operands.c. Inserts what it needs before the instruction, and steps the state past it. */
void assign_operands(Walk *walk, const Step *step);
