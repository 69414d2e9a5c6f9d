/* The SSA graph of one function, from lowering to selection. docs/ir.md gives the semantics.
 *
 * Pure nodes float: they belong to no block, equal ones are one node, and analysis/schedule.h places them when an
 * order is needed. All others are pinned in a block's list: phis first, one terminator last.
 *
 * Nodes, uses and blocks live in flat arrays that move as they grow, so never keep a pointer into one across a call
 * that builds. Ids stay valid. A replaced node becomes OP_NONE and remembers its replacement for `resolve`. */
#pragma once

#include "ir/opcodes.h"
#include "ir/type.h"
#include "support/list.h"
#include "support/names.h"
#include "support/source.h"

typedef uint32_t NodeId;
typedef uint32_t UseId;
typedef uint32_t BlockId;
typedef uint32_t SymbolId;
typedef uint32_t SignatureId;
typedef struct Module Module;

enum { NO_NODE = 0, NO_USE = 0, NO_BLOCK = 0, ENTRY_BLOCK = 1, NO_SYMBOL = 0 };

typedef enum {
    ORDER_NONE,
    ORDER_RELAXED,
    ORDER_ACQUIRE,
    ORDER_RELEASE,
    ORDER_ACQUIRE_RELEASE,
    ORDER_SEQUENTIAL
} Ordering;

typedef enum {
    UPDATE_EXCHANGE,
    UPDATE_ADD,
    UPDATE_SUB,
    UPDATE_AND,
    UPDATE_OR,
    UPDATE_XOR,
    UPDATE_NAND,
    UPDATE_SMIN,
    UPDATE_SMAX,
    UPDATE_UMIN,
    UPDATE_UMAX,
    UPDATE_FADD,
} AtomicUpdate;

/* How a memory operation touches memory. */
typedef struct {
    uint8_t alignment_log2;
    bool is_volatile;
    uint8_t ordering;      /* Ordering */
    uint8_t update;        /* AtomicUpdate */
    uint8_t address_space; /* of the address, which the back end may have turned into an integer */
    uint8_t alias_class;   /* accesses of two different nonzero classes never overlap (C17 6.5p7) */
    uint16_t unused;       /* zero, since nodes are compared by all of their immediate */
} Access;

typedef enum { HINT_NONE, HINT_LIKELY, HINT_UNLIKELY } BranchHint;

typedef struct {
    Opcode op;
    uint8_t flags;  /* NodeFlag */
    bool is_queued; /* is in Function.worklist */
    Type type;
    union {
        uint64_t immediate; /* part of a pure node's identity; opcodes say what it means */
        Access access;
    };
    UseId operands; /* the first of `operand_count` consecutive uses */
    uint32_t operand_count;
    UseId first_use;
    uint32_t use_count;
    BlockId block;   /* NO_BLOCK while the node floats */
    NodeId next;     /* in the block; for a floating node, in its hash bucket */
    NodeId previous; /* in the block; for a floating node, its hash */
    SourcePosition position;
} Node;

typedef struct {
    NodeId value, user;
    UseId next, previous; /* among the uses of `value` */
} Use;

/* One end of a control-flow edge: the block at the other end, and the edge's index in that block's opposite list.
 * Two blocks may be joined by several edges. */
typedef struct {
    BlockId block;
    uint32_t index;
} Edge;

typedef struct {
    NodeId first, last;
    List(Edge) predecessors; /* in the order of the phis' operands */
    List(Edge) successors;
    bool is_deleted;
    uint32_t entered_at; /* blocks.c: one more than Function.cut_count when it was last found reachable */
} Block;

typedef struct {
    uint64_t size;
    uint32_t alignment;
} Slot;

typedef struct {
    uint64_t value; /* zero-extended */
    uint32_t successor;
} SwitchCase;

typedef List(SwitchCase) SwitchCases;
typedef List(NodeId) NodeList;

/* Where the builder pins nodes: in `block`, before `before`, or at the end when that is NO_NODE. */
typedef struct {
    BlockId block;
    NodeId before;
} Cursor;

typedef struct Function Function;

/* Returns a node of the same value as the new node `id`, which nothing uses yet, or `id` itself. It neither
 * replaces nor deletes `id`: the builder does. */
typedef NodeId FoldHook(Function *fn, NodeId id);

struct Function {
    Module *module;
    SymbolId symbol;
    Arena arena; /* for what lives as long as the function */

    Node *nodes; /* index 0 is unused, as in `uses` and `blocks` */
    uint32_t node_count, node_capacity;
    Use *uses;
    uint32_t use_count, use_capacity;
    Block *blocks; /* ENTRY_BLOCK has no predecessors */
    uint32_t block_count, block_capacity;
    uint32_t cut_count; /* of the changes to edges that may have cut a block off */
    List(Slot) slots;
    List(SwitchCases) switches;
    List(uint64_t) constant_words;
    List(Name) parameter_names; /* for reports; may be empty */
    bool has_split_parameters;  /* OP_PARAMETER numbers their parts, and no longer follows the signature */

    NodeId *buckets; /* the floating nodes, by hash */
    uint32_t bucket_count;
    NodeList worklist; /* on the heap: nodes whose operands or use counts changed, for the combiner */

    bool may_have_dead_nodes; /* a node was made, or a use dropped, since remove_dead_nodes last ran */
    uint32_t swept_count;     /* of nodes, when remove_unused_nodes last ran */
    NodeList abandoned;       /* those among them that have lost their last use since */

    Cursor cursor;
    SourcePosition position; /* given to new nodes */
    FoldHook *fold;          /* may be NULL */
    NodeId watched;          /* the builder clears this when it is asked for that very node again */

    struct Combiner *combiner; /* combine/: the state behind `fold` */
    struct Facts *facts;       /* analysis/: cached facts about values */
    struct Flow *flow;         /* analysis/flow.h: dominators and loops; reset by every change to an edge */
    void *flow_storage;        /* on the heap, and reused by the next Flow */
};

/* ---- Reading ---- */

static inline Opcode node_op(const Function *fn, NodeId id) { return fn->nodes[id].op; }
static inline Type node_type(const Function *fn, NodeId id) { return fn->nodes[id].type; }
static inline bool is_pinned(const Function *fn, NodeId id) { return fn->nodes[id].block != NO_BLOCK; }
static inline bool has_one_use(const Function *fn, NodeId id) { return fn->nodes[id].use_count == 1; }
static inline uint32_t operand_count(const Function *fn, NodeId id) { return fn->nodes[id].operand_count; }
static inline NodeId operand(const Function *fn, NodeId id, uint32_t index)
{
    return fn->uses[fn->nodes[id].operands + index].value;
}
/* Which operand of its user a use is. */
static inline uint32_t use_index(const Function *fn, UseId use) { return use - fn->nodes[fn->uses[use].user].operands; }

/* The node that now stands for `id`, or NO_NODE if it was deleted. Needed for ids kept across a replacement. */
static inline NodeId resolve(const Function *fn, NodeId id)
{
    while (id != NO_NODE && fn->nodes[id].op == OP_NONE)
        id = (NodeId)fn->nodes[id].immediate;
    return id;
}

static inline NodeId terminator(const Function *fn, BlockId block) { return fn->blocks[block].last; }
static inline uint32_t successor_count(const Function *fn, BlockId block) { return fn->blocks[block].successors.count; }
static inline uint32_t predecessor_count(const Function *fn, BlockId block)
{
    return fn->blocks[block].predecessors.count;
}
static inline BlockId successor(const Function *fn, BlockId block, uint32_t index)
{
    return fn->blocks[block].successors.items[index].block;
}
static inline BlockId predecessor(const Function *fn, BlockId block, uint32_t index)
{
    return fn->blocks[block].predecessors.items[index].block;
}

/* Blocks in id order. */
#define FOR_EACH_BLOCK(fn, block) \
    for (BlockId block = ENTRY_BLOCK; block < (fn)->block_count; block++) \
        if (!(fn)->blocks[block].is_deleted)

/* The pinned nodes of a block. The body may replace or delete the current node, but not the one after it. */
#define FOR_EACH_NODE(fn, block, id) \
    for (NodeId id = (fn)->blocks[block].first, id##_next; id && (id##_next = (fn)->nodes[id].next, true); \
         id = id##_next)

#define FOR_EACH_PHI(fn, block, id) \
    for (NodeId id = (fn)->blocks[block].first, id##_next; \
         (fn)->nodes[id].op == OP_PHI && (id##_next = (fn)->nodes[id].next, true); id = id##_next)

/* The body must not change the node's uses. */
#define FOR_EACH_USE(fn, id, use) for (UseId use = (fn)->nodes[id].first_use; use; use = (fn)->uses[use].next)

/* Whether the node must stay even when nothing uses its value. */
bool has_effect(const Function *fn, NodeId id);
/* Whether the node depends on the set of lanes that run it, so that it may not be merged across blocks, speculated,
 * sunk or duplicated. */
bool is_convergent(const Function *fn, NodeId id);

enum { DEPENDENCE_BUDGET = 200 };

/* Whether `value` is computed from `other` through floating nodes. Also true once `*budget` is spent, and negative. */
bool may_depend_on(const Function *fn, NodeId value, NodeId other, int *budget);

/* ---- Changing nodes (graph.c); builder.h makes new ones ---- */

/* A function with an empty entry block, where the cursor stands. It becomes the symbol's body. */
Function *create_function(Module *module, SymbolId symbol);
void destroy_function(Function *fn);
/* Gives back spare room and cached facts, when work turns to other functions. */
void pack_function(Function *fn);

/* Changes an operand of a pinned node. (A floating node's operands are its identity: build another.) */
void set_operand(Function *fn, NodeId user, uint32_t index, NodeId value);
void append_operand(Function *fn, NodeId user, NodeId value);
/* Removes an operand of a pinned node; the last one takes its place. */
void remove_operand(Function *fn, NodeId user, uint32_t index);

/* Points every use of `old` at `replacement`, which has its type and does not depend on it (but through a phi), and
 * deletes `old`. Users are queued; floating users that become equal to another node merge with it, and so are
 * replaced in turn. The operands of `old` stay, even if now unused. */
void replace_node(Function *fn, NodeId old, NodeId replacement);
/* Spells the same bits another way, as when pointers become integers. The node may merge with an equal one. */
void reshape_node(Function *fn, NodeId id, Opcode op, Type type, uint64_t immediate);
/* Deletes a node that nothing uses. Its operands stay. */
void delete_node(Function *fn, NodeId id);
/* Deletes the node if it has no use and no effect, and then likewise its operands. Those that remain with one use
 * have their user queued. Ids of unused nodes that the caller still holds may die here. */
void delete_if_unused(Function *fn, NodeId id);
/* Moves a pinned node. */
void move_node(Function *fn, NodeId id, Cursor to);
/* Applies delete_if_unused wherever it is due, in time that follows the changes since the last call. */
void remove_unused_nodes(Function *fn);
/* Deletes everything that no effect depends on, cycles included, which leaves use counts exact. */
void remove_dead_nodes(Function *fn, Arena scratch);

static inline void queue_node(Function *fn, NodeId id)
{
    if (!fn->nodes[id].is_queued) {
        fn->nodes[id].is_queued = true;
        list_push(NULL, &fn->worklist, id);
    }
}

/* ---- Changing control flow (blocks.c) ---- */

BlockId create_block(Function *fn);
/* Appends to both lists. If `to` has phis, the caller appends an operand to each. */
void add_edge(Function *fn, BlockId from, BlockId to);
/* Points a successor edge at `to`. The old target's phis lose their operand; the caller appends one to those of `to`.
 */
void redirect_edge(Function *fn, BlockId from, uint32_t index, BlockId to);
/* Removes a successor edge and its phi operands. The last successor takes its index. */
void remove_edge(Function *fn, BlockId from, uint32_t index);
void swap_successors(Function *fn, BlockId block, uint32_t first, uint32_t second);
/* Puts a new block, holding only a jump, on an edge. Phis keep their operands. */
BlockId split_edge(Function *fn, BlockId from, uint32_t index);
/* Moves `first`, the nodes after it and the successors to a new block. The old one is left without a terminator. */
BlockId split_block(Function *fn, NodeId first);
/* Appends to a block, which ends in a jump, its successor, which has no other predecessor. */
void merge_with_successor(Function *fn, BlockId block);
/* Turns a block's terminator into a jump along one of its edges. */
void keep_only_successor(Function *fn, BlockId block, uint32_t index);
/* Removes a block's terminator and all its successor edges. */
void remove_terminator(Function *fn, BlockId block);
/* Returns whether there were any. Their values become poison. */
bool remove_unreachable_blocks(Function *fn, Arena scratch);
/* Replaces a phi whose operands, itself aside, are all one value. Returns that value, or the phi if it stays. */
NodeId remove_phi_if_trivial(Function *fn, NodeId phi);

static inline Cursor at_end(BlockId block) { return (Cursor){block, NO_NODE}; }
static inline Cursor before_node(const Function *fn, NodeId id) { return (Cursor){fn->nodes[id].block, id}; }
Cursor after_phis(const Function *fn, BlockId block);

/* ---- Checking (typing.c, verify.c) ---- */

/* Without `needs_pointers` an integer may stand for an address, as it does in the back end. */
bool is_well_typed(const Function *fn, NodeId id, bool needs_pointers);
/* NULL if the function is well formed, or else a description of the first fault, in the function's arena. */
const char *verify_function(Function *fn, Arena scratch);
