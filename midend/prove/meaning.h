/* What the terms of a rule mean, as formulas. This is rules/evaluate.c over unknown values. */
#pragma once

#include "prove/formula.h"

enum { WAVE_THREADS = 64, ADDRESS_BITS = 64 };

typedef struct {
    Expression value, poison;
    Expression touches; /* whether computing it reads the byte at `Meaning.probe` */
} Lane;

/* One instance of a rule, being expanded. */
typedef struct {
    Formula *formula;
    const Rule *rule;
    Frame frame;
    bool is_lane_wise;
    bool reads_threads; /* set once anything has depended on the wave */
    uint32_t exposed;   /* a bit for each slot whose optional flags matter */
    Table lanes_by_place;
    List(Lane) lanes;
} Meaning;

/* A lane of any term of the rule, in one thread. A store has one lane, of nine bits: whether it writes the probed
 * byte, and what. */
Lane term_lane(Meaning *meaning, TermId id, unsigned lane, unsigned thread);
/* Whether running that lane of a call is undefined. */
Expression undefined_lane(Meaning *meaning, TermId id, unsigned lane, unsigned thread);
/* How many lanes of the term need looking at. */
unsigned lanes_to_check(const Meaning *meaning, TermId id);
/* The lanes in which a guard must hold. */
unsigned guard_lanes(const Meaning *meaning);
Expression exec_mask(Formula *formula);
