/* What the parts of the legaliser share.
 *
 * A value of an illegal type is replaced by glue, a join or concat of its halves. Its users then take the halves from
 * the glue, which dies. The halves are ordinary new nodes, and are legalised in their turn. */
#pragma once

#include "combine/combine.h"
#include "legalise/legalise.h"

typedef struct {
    Function *fn;
    const Legality *legality;
    Arena *scratch;
    NodeList library_calls; /* floating nodes that wait for a place to be called at */
    NodeList legal_joins;
    Table split_calls; /* those that already take and give parts */
    bool has_changed, has_split_types;
} Legaliser;

typedef struct {
    NodeId low, high; /* `high` is NO_NODE for a vector of one lane */
} Halves;

static inline bool is_always_legal(Type type) { return !is_vector(type) && type != TYPE_I128; }

static inline bool is_legal_type(const Function *fn, const Legality *legality, Type type)
{
    return is_always_legal(type) || legality->register_type(fn, type) == type;
}

/* halves.c. A vector's low half is the largest power of two below its lanes. A missing half is TYPE_VOID. */
Type half_type(Type type, bool is_high);
Halves halves_of(Function *fn, NodeId value);
NodeId join_halves(Legaliser *legaliser, Type type, Halves halves);
/* Returns the node's replacement, or the node itself if it has no value and has been redone. So do its kin below. */
NodeId split_node(Legaliser *legaliser, NodeId id);
/* A join or `high` of a legal type, in terms of ordinary operations. */
NodeId lower_integer_glue(const Legaliser *legaliser, NodeId id);

/* scalarise.c. A scalar counts as the same in every lane. */
NodeId lane_of(Function *fn, NodeId vector, unsigned lane);

/* calls.c */
bool has_illegal_interface(const Legaliser *legaliser, NodeId call);
NodeId split_call(Legaliser *legaliser, NodeId id);
NodeId split_return(Legaliser *legaliser, NodeId id);
void split_parameters(Legaliser *legaliser);
/* Builds, at the cursor, a call of the library's function for the node. */
NodeId call_library(Function *fn, NodeId id);

/* memory.c */
void lower_block_operation(const Legaliser *legaliser, NodeId id);
NodeId scalarise_masked_access(Function *fn, NodeId id);

/* classes.c */
NodeId expand_class_test(Function *fn, NodeId id);
