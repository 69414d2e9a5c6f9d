/* Where the parts of a signature travel. */
#pragma once

#include "x86_64/instructions.h"

enum { MAX_CALL_OPERANDS = 40 };

extern const Register integer_arguments[INTEGER_ARGUMENT_REGISTERS];

typedef struct {
    const Parameter *parameter;
    Type type;
    bool is_in_register;
    Register reg;
    uint32_t offset;
} PartPlace;

typedef struct {
    List(PartPlace) parts;
    unsigned integer_count, vector_count;
    uint32_t stack_bytes, stack_alignment;
} Placement;

Placement place_parts(const MachineFunction *mf, const Signature *signature, bool is_result);
