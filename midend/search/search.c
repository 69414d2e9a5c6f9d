/* The loop of guessing and proving, and its limits. */
#include "search/search.h"

#include "analysis/transfer.h"
#include "search/window.h"
#include "support/table.h"

enum {
    THOROUGH_TRIES = 6,
    HASTY_TRIES = 1,
    MAX_THOROUGH_OPERATIONS = 30,
    MAX_GUESSES = 8,
    REMEMBERED_FAILURES = 1 << 10
};
enum { STEPS_PER_BIT = 1800, FEW_STEPS_PER_BIT = 200, HASTY_STEPS = 2000, SHORT_BITS = 16 };

struct Searcher {
    Window window;
    uint64_t failures[REMEMBERED_FAILURES]; /* hashes of windows, since inlining and unrolling repeat them */
};

Effort effort_for(const Function *fn, Arena *scratch)
{
    unsigned count = 0;
    for (NodeId id = 1; id < fn->node_count && count <= MAX_THOROUGH_OPERATIONS; id++)
        count += operand_count(fn, id) != 0;
    return count <= MAX_THOROUGH_OPERATIONS ? (Effort){THOROUGH_TRIES, true, scratch}
                                            : (Effort){HASTY_TRIES, false, scratch};
}

Searcher *new_searcher(Arena *arena)
{
    Searcher *searcher = arena_take(arena, sizeof *searcher);
    memset(searcher->failures, 0, sizeof searcher->failures);
    return searcher;
}

static uint64_t hash_window(const Window *window)
{
    uint64_t hash = hash_step(window->type, window->root);
    for (unsigned i = 1; i < window->own_count; i++) {
        const Part *part = &window->parts[i];
        hash = hash_step(hash_step(hash, part->constant), (uint64_t)part->type << 32 | part->op << 16 | part->flags);
        hash = hash_step(hash, (uint64_t)part->cost << 32 | part->operands[0] << 16 | part->operands[1] << 8 |
                                   part->operands[2]);
    }
    for (unsigned i = 0; i < window->input_count; i++) {
        const ValueFacts *facts = &window->facts[i];
        hash = hash_step(hash_step(hash_step(hash, facts->zeros), facts->ones),
                         facts->is_never_poison << 1 | facts->has_one_bit_at_most);
        hash = hash_step(hash_step(hash, facts->unsigned_min), facts->unsigned_max);
        hash = hash_step(hash_step(hash, (uint64_t)facts->signed_min), (uint64_t)facts->signed_max);
    }
    return hash;
}

/* Whether the part is a value moved by several places. */
static bool is_moved(const Window *window, PartId id)
{
    const Part *part = &window->parts[id];
    if (part->op >= OP_TRUNC && part->op <= OP_SEXT)
        return is_moved(window, part->operands[0]);
    uint64_t distance = part->op >= OP_SHL && part->op <= OP_ASHR ? window->parts[part->operands[1]].constant : 0;
    return distance > 1 && distance + 1 < lane_bits(part->type);
}

/* A diagram doubles with each place between two bits that a carry brings together, and grows with each input. One
 * that is likely to burst is given up early. */
static unsigned allowed_steps(const Window *window)
{
    unsigned widest = 32, long_inputs = 0;
    bool is_skewed = false;
    for (unsigned i = 0; i < window->input_count; i++)
        long_inputs += window->facts[i].width - known_sign_bits(&window->facts[i]) > SHORT_BITS;
    for (unsigned i = 1; i < window->own_count; i++) {
        const Part *part = &window->parts[i];
        bool carries = part->op == OP_ADD || part->op == OP_SUB || (part->op >= OP_SMIN && part->op <= OP_SLE);
        is_skewed |= carries && is_moved(window, part->operands[0]) != is_moved(window, part->operands[1]) &&
                     window->parts[part->operands[0]].op != OP_CONSTANT &&
                     window->parts[part->operands[1]].op != OP_CONSTANT;
        widest = (unsigned)unsigned_most(widest, lane_bits(part->type));
    }
    return widest * (is_skewed && long_inputs ? FEW_STEPS_PER_BIT
                     : long_inputs > 2        ? STEPS_PER_BIT / 3
                                              : STEPS_PER_BIT);
}

static PartId guess_and_prove(Window *window, bool is_thorough, Arena scratch)
{
    draw_samples(window);
    window->diagrams = (Diagrams){.arena = &scratch, .budget = is_thorough ? allowed_steps(window) : HASTY_STEPS};
    Judgement judgement = CANDIDATE_REFUTED;
    PartId candidate = NO_PART;
    for (unsigned guess = 0; guess < MAX_GUESSES && judgement == CANDIDATE_REFUTED; guess++) {
        candidate = find_candidate(window);
        judgement = candidate ? judge_candidate(window, candidate) : CANDIDATE_UNDECIDED;
    }
    return judgement == CANDIDATE_PROVED ? candidate : NO_PART;
}

NodeId search_cheaper(Searcher *searcher, Function *fn, NodeId id, const NodeId *given, unsigned given_count,
                      Effort *effort)
{
    Window *window = &searcher->window;
    if (effort->tries_left == 0 || !open_window(window, fn, id, given, given_count))
        return NO_NODE;
    uint64_t hash = hash_step(hash_window(window), effort->is_thorough),
             *failure = &searcher->failures[(hash >> 32) % REMEMBERED_FAILURES];
    PartId found = *failure == hash ? NO_PART : guess_and_prove(window, effort->is_thorough, *effort->scratch);
    if (found)
        return build_part(window, found);
    *failure = hash;
    effort->tries_left--;
    return NO_NODE;
}
