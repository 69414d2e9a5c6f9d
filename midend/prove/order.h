/* The order in which a decision diagram tests the bits of a question. It decides their size, never their meaning. */
#pragma once

#include "prove/claim.h"

/* Where a word stands among those that it is added to, compared with or merged with. */
typedef struct {
    uint32_t parent; /* the position of a word of its group; its own if it leads the group */
    int offset;      /* the column of its lowest bit, from the parent's */
    unsigned rank;   /* of a leader: the groups are tested one after another */
    bool is_count, has_data;
} Placement;

typedef struct {
    const Question *question;
    Placement *placements; /* by position */
} Order;

enum { MAX_ORDERED_FORMS = 1 << 13 };

/* The question has fewer than MAX_ORDERED_FORMS forms. */
Order choose_order(const Question *question, Arena *arena);
/* No two bits have the same level. */
uint32_t level_of_bit(const Order *order, Expression id, unsigned bit);
