/* Reduced, ordered binary decision diagrams (Bryant, 1986). Two functions of the variables are equal exactly when
 * their diagrams are the same `Bit`. The work is limited: once it is used up, results mean nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint16_t Bit;
enum { NEVER, ALWAYS, MAX_DECISIONS = 1 << 15, DIAGRAM_BUCKETS = 1 << 11 };

typedef struct {
    uint16_t variable; /* lower numbers are tested first */
    Bit if_set, if_clear, next;
} Decision;

typedef struct {
    uint32_t count;
    uint32_t steps_left;
    Bit buckets[DIAGRAM_BUCKETS];
    struct {
        Bit condition, if_set, if_clear, result;
    } remembered[DIAGRAM_BUCKETS];
    Decision decisions[MAX_DECISIONS];
} Diagrams;

/* Forgets all diagrams, and keeps `steps_left`. */
void clear_diagrams(Diagrams *diagrams);
static inline bool is_out_of_steps(const Diagrams *diagrams) { return diagrams->steps_left == 0; }

Bit bit_variable(Diagrams *diagrams, unsigned variable);
Bit bit_choose(Diagrams *diagrams, Bit condition, Bit if_set, Bit if_clear);

static inline Bit bit_not(Diagrams *diagrams, Bit a) { return bit_choose(diagrams, a, NEVER, ALWAYS); }
static inline Bit bit_and(Diagrams *diagrams, Bit a, Bit b) { return bit_choose(diagrams, a, b, NEVER); }
static inline Bit bit_or(Diagrams *diagrams, Bit a, Bit b) { return bit_choose(diagrams, a, ALWAYS, b); }
static inline Bit bit_and_not(Diagrams *diagrams, Bit a, Bit b) { return bit_choose(diagrams, b, NEVER, a); }
static inline Bit bit_xor(Diagrams *diagrams, Bit a, Bit b)
{
    return a == b ? NEVER : a == NEVER ? b : bit_choose(diagrams, a, bit_not(diagrams, b), b);
}
