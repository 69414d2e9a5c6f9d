/* Moves vectors to and from memory in which the elements of up to four of them take turns. */
#pragma once

#include "ir/builder.h"

enum { MAX_STRIDE = 4 };

typedef struct {
    NodeId address; /* of the first element of the first vector */
    Access access;
    Type type; /* of each vector */
    unsigned stride;
    bool is_packed; /* a turn of each makes one integer, so shifts do the work of shuffles */
} Interleaving;

/* `count` lanes of the vector, `stride` apart. */
NodeId build_picked_lanes(Function *fn, NodeId vector, unsigned first, int stride, unsigned count);
NodeId build_interleaved_load(Function *fn, Interleaving group, unsigned position);
void build_interleaved_store(Function *fn, Interleaving group, const NodeId *members);
