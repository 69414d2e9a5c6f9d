/* A small expression cut out of a function, with the values that it takes on some sample inputs. Candidates to replace
 * it are built from its parts and appended to them. Vectors are treated as one lane. */
#pragma once

#include "analysis/facts.h"
#include "search/circuits.h"

enum { MAX_INPUTS = 5, MAX_PARTS = 250, MAX_SAMPLES = 64, MAX_GIVEN = 2 };

typedef uint8_t PartId;
enum { NO_PART = 0 };

typedef struct {
    Type type;   /* of one lane */
    NodeId node; /* NO_NODE in a candidate */
    Opcode op;   /* OP_NONE for an input */
    uint8_t flags;
    PartId operands[3];
    uint16_t cost;  /* of keeping it, once the root is replaced */
    bool is_usable; /* by a candidate */
    bool is_count;  /* of a shift */
    bool is_encoded;
    uint64_t constant;
    uint64_t evaluated; /* a bit for each of `values` */
    uint64_t values[MAX_SAMPLES];
} Part;

typedef struct Window {
    Function *fn;
    Type type; /* the root's */
    PartId root, given[MAX_GIVEN];
    unsigned given_count, input_count, sample_count;
    unsigned own_count, part_count; /* the parts that stand in the function, operands first; and all */
    PartId inputs[MAX_INPUTS];
    ValueFacts facts[MAX_INPUTS];
    uint64_t random;
    Diagram matters; /* for which inputs the root's value does */
    Part parts[MAX_PARTS];
    Number numbers[MAX_PARTS];
    Diagrams diagrams;
} Window;

static inline unsigned part_width(const Window *window, PartId id) { return lane_bits(window->parts[id].type); }
static inline bool is_cast(Opcode op) { return (op >= OP_TRUNC && op <= OP_SEXT) || op == OP_BITCAST; }

/* ---- window.c ---- */

/* Cuts out the expression under `root`, which matters only where the `given` truth values hold. False if it is too
 * large, or too plain to be worth a search. */
bool open_window(Window *window, Function *fn, NodeId root, const NodeId *given, unsigned given_count);

/* ---- parts.c ---- */

Part *new_part(Window *window, Opcode op, Type type);
/* In halves of a simple operation. */
unsigned cost_of_operation(const Window *window, const Part *part);
/* NO_PART if an operand is, or if there is no room. */
PartId add_part(Window *window, Opcode op, Type type, PartId first, PartId second, PartId third);
PartId add_constant(Window *window, Type type, uint64_t value);
NodeId build_part(Window *window, PartId id);

/* ---- samples.c. Samples only guide the search, so a fault here cannot make wrong code. ---- */

void draw_samples(Window *window);
/* Keeps these values of the inputs, unless the root does not matter for them. */
void add_sample(Window *window, const uint64_t *inputs);
/* `width` is that of the first operand. */
uint64_t compute_lane(Opcode op, unsigned width, uint64_t a, uint64_t b, uint64_t c);
uint64_t evaluate_part(Window *window, PartId id, unsigned sample);
static inline uint64_t sample_of(Window *window, PartId id, unsigned sample)
{
    const Part *part = &window->parts[id];
    return part->evaluated >> sample & 1 ? part->values[sample] : evaluate_part(window, id, sample);
}
static inline uint64_t next_random(Window *window)
{
    window->random = window->random * 6364136223846793005U + 1442695040888963407U;
    return window->random ^ window->random >> 29;
}

/* ---- candidates.c ---- */

/* The cheapest expression found that agrees with the root on the samples, and costs less; or NO_PART. */
PartId find_candidate(Window *window);

/* ---- proof.c ---- */

typedef enum { CANDIDATE_PROVED, CANDIDATE_REFUTED, CANDIDATE_UNDECIDED } Judgement;
/* Whether the candidate refines the root. A refutation adds samples that show it. */
Judgement judge_candidate(Window *window, PartId candidate);
