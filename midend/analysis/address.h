/* Addresses taken apart as base + scale * term + ... + offset, so that `a[i]` and `a[i + 1]` are seen to be neighbours.
 * The form equals the address modulo the pointer's width, whenever the address is not poison. */
#pragma once

#include "ir/ir.h"

typedef struct {
    NodeId value;
    Opcode extension; /* OP_SEXT or OP_ZEXT to the pointer's width, or OP_NONE */
    uint64_t scale;
} AddressTerm;

enum { MAX_ADDRESS_TERMS = 3 };

typedef struct {
    NodeId base;
    uint32_t term_count;
    AddressTerm terms[MAX_ADDRESS_TERMS];
    int64_t offset;
} Address;

/* Takes constant time. */
Address decompose_address(const Function *fn, NodeId id);
/* Whether the two differ only in their offsets. */
bool have_same_variable_part(const Address *first, const Address *second);

/* Steps over additions of constants, which it adds to `*offset`. */
NodeId strip_constant_offset(const Function *fn, NodeId address, int64_t *offset);
/* Whether the operation is an addition, subtraction, multiplication or left shift that gives the same result when its
 * operands are extended first. `extension` is as in AddressTerm. */
bool commutes_with_extension(const Function *fn, NodeId id, Opcode extension);
