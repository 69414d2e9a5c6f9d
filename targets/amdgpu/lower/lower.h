/* Rewrites of the graph for what a GPU does differently. backend.c calls them in this order. */
#pragma once

#include "amdgpu/amdgpu.h"
#include "analysis/facts.h"

/* ---- Before legalising, while pointers still have their types ---- */

static inline bool is_local_variable(const Function *fn, NodeId id)
{
    return node_op(fn, id) == OP_GLOBAL && address_space(node_type(fn, id)) == SPACE_LOCAL;
}

static inline NodeId build_integer_bits(Function *fn, NodeId value)
{
    return build_reinterpret(fn, integer_type(type_bits(node_type(fn, value))), value);
}

/* Gives each variable in LDS its address. Needs the bodies of all functions. */
void place_local_variables(CodeFile *file);

/* Refuses operations of this target whose operands no instruction takes. */
void check_operations(const Function *fn);
/* Turns variadic arguments into a buffer, and loops over the lanes for a call through a pointer. Reports what cannot be
 * compiled. It uses the next three. */
void lower_calls(MachineFunction *mf);
/* Replaces the call if it is to a function of <math.h> that is computed in line. */
bool expand_math_call(Function *fn, NodeId call);
/* Likewise, if `name` is that of libgcc's complex product or quotient. */
bool expand_complex_call(Function *fn, NodeId call, const char *name);
void remove_assembly(Function *fn, NodeId id);
/* Leaves no alloca, and no slot that is more aligned than the stack. */
void lower_stack(MachineFunction *mf);
void expand_wide_arithmetic(Function *fn);
/* Lets each access use the narrowest address space that its pointer is known to be in. */
void infer_address_spaces(MachineFunction *mf, Arena scratch);
void load_kernel_arguments(MachineFunction *mf);
/* Builds loops for long copies and fills, and for the atomic operations that have no instruction. */
void expand_memory_operations(Function *fn);
/* Leaves no spacecast, and no symbol in LDS. */
void lower_addresses(MachineFunction *mf);

/* ---- After ---- */

Type amdgpu_register_type(const Function *fn, Type type);
LegaliseAction amdgpu_legalise_action(const Function *fn, NodeId id);

/* Extends narrow arguments and results to whole registers. */
void extend_passed_values(MachineFunction *mf);
/* Replaces divisions and square roots by sequences of instructions. */
void expand_divisions(Function *fn);
/* Joins loads, and stores, of neighbouring words. */
void merge_accesses(Function *fn, Arena scratch);
/* Finds the trees of logic that one v_perm_b32 or v_bitop3_b32 computes. */
void form_bit_operations(MachineFunction *mf, Arena scratch);

/* ---- Floats ---- */

enum { FLOAT_INFINITY = FLOAT_NEGATIVE_INFINITY | FLOAT_POSITIVE_INFINITY };

static inline NodeId float_like(Function *fn, NodeId value, long double number)
{
    return build_float(fn, node_type(fn, value), number);
}
static inline NodeId build_ldexp(Function *fn, NodeId value, NodeId power)
{
    return BUILD(fn, AMDGPU_LDEXP, node_type(fn, value), value, power);
}
/* As frexp gives it, and 0 for an infinity or a NaN. */
static inline NodeId build_exponent(Function *fn, NodeId value) { return BUILD(fn, AMDGPU_FREXP_EXP, TYPE_I32, value); }
/* `classes` is a set of FloatClass. */
static inline NodeId build_class_test(Function *fn, NodeId value, unsigned classes)
{
    return BUILD(fn, OP_FCLASS, TYPE_I1, value, build_integer(fn, TYPE_I32, classes));
}

/* ---- What divisions of 64 and 128 bits share (division.c) ---- */

typedef NodeId UnsignedDivision(Function *fn, NodeId dividend, NodeId divisor, bool wants_remainder);
/* Any of the four operations, by dividing the operands' magnitudes. */
NodeId divide_sizes(Function *fn, Opcode op, NodeId dividend, NodeId divisor, UnsignedDivision *divide);
/* Of a double. A quotient that is estimated with it is short by a factor of less than 2^-47, and never too great. */
NodeId short_reciprocal(Function *fn, NodeId divisor);
/* Given a quotient that may be short by 1, and what it leaves. */
NodeId finish_division(Function *fn, NodeId quotient, NodeId left, NodeId divisor, bool wants_remainder);
/* `sign` is 0 or -1. */
NodeId negated_if(Function *fn, NodeId value, NodeId sign);

/* ---- Loops (memory.c) ---- */

/* A loop of one block, which the cursor is in, put in front of a node. */
typedef struct {
    BlockId body, after;
} InsertedLoop;

InsertedLoop begin_loop(Function *fn, NodeId before);
/* A phi that starts as `first`. The caller appends its next value. */
NodeId build_loop_phi(Function *fn, InsertedLoop loop, NodeId first);
/* Closes the loop at the cursor, and moves that to the node after it. */
void end_loop(Function *fn, InsertedLoop loop, NodeId goes_on);
