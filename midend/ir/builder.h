/* Makes nodes. A pure node is looked up first, and a new one is offered to the function's fold hook, so the result
 * may be any node of the right value: never assume that it has the opcode asked for. Other nodes are pinned at the
 * cursor; those that can be dropped when unused are offered to the hook too. Operands may be ids that have since
 * been replaced. Commutative operands are put in order: constants last, and otherwise older nodes first. */
#pragma once

#include "ir/constant.h"
#include "ir/module.h"

/* All of a node but its operands. */
typedef struct {
    Opcode op;
    uint8_t flags;
    Type type;
    union {
        uint64_t immediate;
        Access access;
    };
} NodeShape;

static inline NodeShape shape_of(const Function *fn, NodeId id)
{
    const Node *node = &fn->nodes[id];
    return (NodeShape){node->op, node->flags, node->type, {node->immediate}};
}

NodeId build_node(Function *fn, NodeShape shape, const NodeId *operands, uint32_t count);
/* As build_node, without the fold hook. */
NodeId build_unfolded(Function *fn, NodeShape shape, const NodeId *operands, uint32_t count);
/* The floating node that build_unfolded would return, or NO_NODE if it would have to make one. */
NodeId find_node(Function *fn, NodeShape shape, const NodeId *operands, uint32_t count);
/* The counterpart in `fn` of a node of `source`, which may be `fn`, given the counterparts of its operands. It copies
 * pooled constants and switch cases. Slots, parameters, phis' operands and edges are the caller's business. */
NodeId build_copy(Function *fn, const Function *source, NodeId id, const NodeId *operands);

/* Whether a division by it cannot trap, and so floats. */
bool is_safe_divisor(const Function *fn, Opcode op, NodeId divisor);

/* BUILD(fn, OP_FMA, type, a, b, c) */
#define BUILD(fn, opcode, result_type, ...) \
    build_node(fn, (NodeShape){.op = (opcode), .type = (result_type)}, (const NodeId[]){__VA_ARGS__}, \
               sizeof((const NodeId[]){__VA_ARGS__}) / sizeof(NodeId))

NodeId build_leaf(Function *fn, Opcode op, Type type, uint64_t immediate);
NodeId build_poison(Function *fn, Type type);
NodeId build_parameter(Function *fn, uint32_t index);
NodeId build_global(Function *fn, SymbolId symbol);
/* The address of a new stack slot, in the target's stack address space. */
NodeId build_slot(Function *fn, uint64_t size, uint32_t alignment);

/* These take their type from the first operand. */
NodeId build_unary(Function *fn, Opcode op, NodeId value);
NodeId build_binary(Function *fn, Opcode op, NodeId left, NodeId right);
NodeId build_flagged(Function *fn, Opcode op, unsigned flags, NodeId left, NodeId right);
NodeId build_with_integer(Function *fn, Opcode op, NodeId left, int64_t right);
NodeId build_not(Function *fn, NodeId value);
/* What an atomic update by `given` leaves in an object that held `old`. The arithmetic alone, with no access. */
NodeId build_updated_value(Function *fn, AtomicUpdate update, NodeId old, NodeId given);
/* Comparisons and overflow tests: the result has lanes of i1. */
NodeId build_compare(Function *fn, Opcode op, NodeId left, NodeId right);
NodeId build_select(Function *fn, NodeId condition, NodeId if_true, NodeId if_false);
/* Returns `value` itself if it has the type already, as do the next two. */
NodeId build_cast(Function *fn, Opcode op, Type type, NodeId value);
/* Truncates or extends an integer. */
NodeId build_resize(Function *fn, Type type, NodeId value, bool is_signed);
/* The same bits as another type of the same size, pointers included. */
NodeId build_reinterpret(Function *fn, Type type, NodeId value);
NodeId build_offset(Function *fn, NodeId address, int64_t bytes);

NodeId build_extract(Function *fn, NodeId vector, unsigned lane);
NodeId build_insert(Function *fn, NodeId vector, NodeId value, unsigned lane);
NodeId build_shuffle(Function *fn, NodeId first, NodeId second, const uint8_t *lanes, unsigned count);

static inline Access aligned_access(uint64_t alignment)
{
    return (Access){.alignment_log2 = (uint8_t)floor_log2(alignment)};
}
/* The access to a part that starts `offset` bytes further on. */
Access access_at_offset(Access access, uint64_t offset);
/* Any memory operation whose first operand is its address. Fills in the address space, if that is a pointer. */
NodeId build_access(Function *fn, Opcode op, Type type, Access access, const NodeId *operands, uint32_t count);
NodeId build_load(Function *fn, Type type, NodeId address, Access access);
NodeId build_store(Function *fn, NodeId address, NodeId value, Access access);
/* The node's type is the signature's one result, TYPE_VOID or TYPE_TUPLE. */
NodeId build_call(Function *fn, SignatureId signature, NodeId callee, const NodeId *arguments, uint32_t count);
/* Result `index` of a call or asm: the node itself unless it is a tuple. Build these right after the tuple. */
NodeId build_result(Function *fn, NodeId tuple, uint32_t index, Type type);

/* A phi with no operands yet, at the start of `block`. Analyses take nothing for granted of a phi without operands. */
NodeId build_phi(Function *fn, BlockId block, Type type);
/* Terminators end the cursor's block and add its edges. They never fold. */
void build_jump(Function *fn, BlockId to);
void build_branch(Function *fn, NodeId condition, BlockId if_true, BlockId if_false);
/* Returns the switch, which has only its default so far. */
NodeId build_switch(Function *fn, NodeId value, BlockId otherwise);
/* Adds an edge, unless the last case added leads to `to` as well. Values are distinct. */
void add_switch_case(Function *fn, NodeId switch_node, uint64_t value, BlockId to);
void build_return(Function *fn, const NodeId *results, uint32_t count);
void build_unreachable(Function *fn);

static inline SwitchCases *switch_cases(const Function *fn, NodeId id)
{
    return &fn->switches.items[fn->nodes[id].immediate];
}
