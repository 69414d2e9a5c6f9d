/* What the analyses keep of a function between queries. */
#pragma once

#include "analysis/definition_facts.h"

typedef struct Facts {
    ValueFacts *entries; /* by NodeId */
    uint8_t *sight;      /* by NodeId: how many levels the entry saw; 0 if there is none */
    uint32_t capacity;
    NodeList pending;

    /* While conditions.h is in use: by NodeId, what holds in the place being looked at, or NULL. */
    const ValueFacts *const *local;
    uint32_t local_count;
} Facts;

/* The function's cache, with room for all its nodes. */
Facts *fact_cache(Function *fn);
