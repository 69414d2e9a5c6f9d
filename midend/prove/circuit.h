/* The bits of a question's expressions, as decision diagrams. */
#pragma once

#include "prove/order.h"
#include "support/diagram.h"

typedef struct {
    Diagrams diagrams;
    Order order;
    bool spells_products; /* and quotients; their diagrams are small only for narrow words or small constants */
    Diagram assumed;      /* bits need be right only where this holds; it may be strengthened at any time */
    Diagram **bits;       /* by position */
    /* The operations whose results were left free, so that the diagrams allow more than can happen. */
    Expressions opaque;
} Circuit;

Circuit create_circuit(const Question *question, Arena *arena);
/* The lowest bit first. NULL if the budget ran out. */
const Diagram *bits_of(Circuit *circuit, Expression id);
/* Whether the bits spell the number. */
Diagram has_value(Circuit *circuit, const Diagram *bits, unsigned width, Wide value);
/* Whether they spell one that is less than `limit`. */
Diagram is_below(Circuit *circuit, const Diagram *bits, unsigned width, Wide limit);
