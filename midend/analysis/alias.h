/* Which accesses may touch the same memory. It knows distinct objects, offsets from one base, C's type rules,
 * `restrict` parameters, and objects whose address never leaves the function. An answer compares two accesses made
 * with the same values of the nodes that both depend on: in a loop, within one iteration. */
#pragma once

#include "analysis/address.h"
#include "analysis/node_map.h"

/* Remembers what it has worked out, so a query takes constant time. Start with `{.fn = fn, .arena = arena}`. */
typedef struct {
    Function *fn;
    Arena *arena;
    NodeMap pointer_indices, exposures;
    List(struct Pointer *) pointers;
} Aliases;

typedef struct Pointer {
    Address address;
    NodeId object; /* what the pointer was derived from, as far back as that can be seen */
} Pointer;

#define UNKNOWN_SIZE ((uint64_t)1 << 62)

typedef struct {
    const Pointer *pointer;
    uint64_t size;
    uint8_t alias_class;
    bool is_delayed;
} Extent;

/* For asking whether an access may wait until after a write. Types do not settle that, since a write gives allocated
 * storage a new type (C17 6.5p6): they only keep a read from seeing an earlier write. */
static inline Extent delayed(Extent extent)
{
    extent.is_delayed = true;
    return extent;
}

/* What a load, store, memset or memcpy reaches through the address that is its operand `index`. */
Extent extent_of(Aliases *aliases, NodeId id, uint32_t index);

/* Holds whatever the offsets are, and so across the iterations of a loop. */
bool are_always_apart(Aliases *aliases, Extent first, Extent second);
/* Whether `inner` lies wholly in `outer`; if so, `*offset` is how far in. */
bool covers(Extent outer, Extent inner, uint64_t *offset);

/* The SymbolFlags that are true of a call. */
uint32_t call_flags(const Function *fn, NodeId call);

/* These take any pinned node. One that orders memory counts as doing both. */
bool may_write(Aliases *aliases, NodeId id, Extent extent);
bool may_read(Aliases *aliases, NodeId id, Extent extent);
bool may_write_anything(const Function *fn, NodeId id);
bool touches_memory(const Function *fn, NodeId id);

/* Of a load or store. */
static inline Type accessed_type(const Function *fn, NodeId id)
{
    return node_type(fn, node_op(fn, id) == OP_STORE ? operand(fn, id, 1) : id);
}

static inline bool is_block_access(Opcode op) { return op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET; }

/* A load, store or block operation that is neither volatile nor atomic. */
static inline bool is_plain_access(const Function *fn, NodeId id)
{
    return !fn->nodes[id].access.is_volatile && fn->nodes[id].access.ordering == ORDER_NONE;
}
static inline bool is_plain(const Function *fn, NodeId id, Opcode op)
{
    return node_op(fn, id) == op && is_plain_access(fn, id);
}

/* What is done with the pointers derived from one. */
typedef enum {
    EXPOSURE_READ = 1,
    EXPOSURE_WRITTEN = 2,
    EXPOSURE_MERGED = 4,  /* passes through a phi or select */
    EXPOSURE_ESCAPES = 8, /* anything else; the other bits may then be missing */
} Exposure;

/* Linear in the uses of those pointers. */
unsigned find_exposure(const Function *fn, NodeId pointer, Arena scratch);
/* The same, remembered. */
unsigned exposure_of(Aliases *aliases, NodeId object);
/* Whether the load is surely within an object, and as aligned as it claims. */
bool cannot_fault(const Function *fn, NodeId load);
