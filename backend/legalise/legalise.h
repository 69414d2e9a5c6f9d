/* Rewrites a function until it holds only types that the target has registers for. Operations that the target lacks
 * at a legal type are the business of legalise rules, and of the last resorts here. */
#pragma once

#include "ir/module.h"

typedef enum {
    ACTION_KEEP,      /* the target selects it, or its own legalise rules rewrite it */
    ACTION_PROMOTE,   /* do it on lanes twice as wide, at least 8 bits: extend, operate, truncate */
    ACTION_EXPAND,    /* build it from simpler operations, by an `expand` rule */
    ACTION_SPLIT,     /* do it on each half of a vector, or of an integer */
    ACTION_SCALARISE, /* do it lane by lane */
    ACTION_CALL,      /* call the function of libc or libgcc that does it */
} LegaliseAction;

typedef struct {
    /* The type of the registers that hold a value. If that is not its own, the value is halved until its parts are
     * legal, low part first; two lanes halve into scalars. Scalars of up to 64 bits and floats are always legal, and
     * so should be a vector that is narrower than its register. The bits above such a value are unspecified. */
    Type (*register_type)(const Function *fn, Type type);
    /* What to do with a generic node whose result and operands all have legal types. Halves of a legal vector are
     * taken and joined by shuffles, and halves of an i64 through a bitcast to two lanes, so those must not be split. */
    LegaliseAction (*action)(const Function *fn, NodeId id);
    /* memcpy and memset of a constant size up to this many bytes become loads and stores of `widest_move`, or less. */
    uint32_t inline_copy_limit;
    Type (*widest_move)(const Function *fn);
} Legality;

/* Afterwards no value has a pointer type: pointers are integers, ptradd is add, ptrtoint and inttoptr are gone, and
 * a spacecast's immediate is its source's address space times 256 plus its result's. assume and expect are gone too.
 *
 * A parameter, argument or result whose type is not legal becomes its parts. Signatures are left as they were, so
 * the target walks a signature's types with register_type: a call has one operand for each part, and OP_PARAMETER
 * and OP_RESULT number the parts. */
void legalise_function(Function *fn, const Legality *legality, Arena scratch);

/* Reports that the target cannot compile the node. */
_Noreturn void refuse_node(const Function *fn, NodeId id);

/* How many values of type `*part` stand for one of type `type`. */
uint32_t legal_parts(const Function *fn, const Legality *legality, Type type, Type *part);

/* A division of 128-bit integers, or a conversion between them and floats. Those that a target leaves become calls. */
static inline bool is_wide_arithmetic(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return ((op >= OP_UDIV && op <= OP_SREM) || (op >= OP_FPTOUI && op <= OP_SITOFP)) &&
           (lane_type(node_type(fn, id)) == TYPE_I128 || lane_type(node_type(fn, operand(fn, id, 0))) == TYPE_I128);
}

/* The value of a vector operation, computed lane by lane at the cursor. */
NodeId scalarise_node(Function *fn, NodeId id);

/* Fuses the products and sums that allow it, on lanes from this width up to 64 bits. */
void contract_floats(Function *fn, unsigned narrowest_bits);
