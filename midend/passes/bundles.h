/* Bundles: scalar values that would go in the lanes of one vector. bundles.c plans and builds them for the groups of
 * stores that vector_stores.c finds. */
#pragma once

#include "analysis/alias.h"
#include "analysis/origin.h"
#include "passes/lanes.h"

enum { WINDOW_SIZE = 96, MAX_BUNDLES = 96, MIN_STORE_BITS = 64 };

/* Stores to neighbouring places, which become one where the last of them is. */
typedef struct {
    const uint8_t *stores; /* indices into the window, by address */
    uint32_t count;
} StoreGroup;

typedef enum { BUNDLE_GATHERED, BUNDLE_LOADED, BUNDLE_PERMUTED, BUNDLE_COMPUTED } BundleKind;

typedef struct Bundle {
    BundleKind kind;
    uint32_t count;
    NodeId lanes[MAX_LANES];
    struct Bundle *operands[MAX_LANEWISE_OPERANDS];
    NodeId last_load, vector;
} Bundle;

typedef struct {
    Function *fn;
    Aliases aliases;
    Origins origins;
    LoopId loop;
    NodeId window[WINDOW_SIZE];     /* consecutive accesses; NO_NODE for a store that has gone */
    bool is_read_wide[WINDOW_SIZE]; /* a vector load has been put there */
    uint32_t window_count;

    uint8_t places[WINDOW_SIZE]; /* where each access is to end up */
    Bundle bundles[MAX_BUNDLES];
    uint32_t bundle_count;
    NodeMap owners;   /* a bundle's index plus 1; stale unless that bundle holds the node */
    NodeMap releases; /* for a node with an owner: how many of its uses would go */
    bool shares_values, is_impossible;
    int gain;
} Packer;

/* Pointers travel in lanes as integers. */
static inline Type stored_lane(const Function *fn, NodeId id)
{
    Type type = accessed_type(fn, id);
    return is_pointer(type) ? as_integer(type) : type;
}

/* The index in the window at which the group becomes one store. */
uint32_t last_store(StoreGroup group);
/* Packs all of the groups, if that is possible and pays, or else none. They stand in the order of their last stores,
 * since one may pick some lanes from a vector of an earlier one, and all the lanes of that must exist by then. */
bool pack_groups(Packer *packer, const StoreGroup *groups, uint32_t count);
