/* The loop of guessing and proving, and its limits. */
#include "search/search.h"

#include "analysis/transfer.h"
#include "search/window.h"

enum {
    THOROUGH_TRIES = 6,
    HASTY_TRIES = 1,
    MAX_THOROUGH_OPERATIONS = 40,
    MAX_GUESSES = 8,
    REMEMBERED_FAILURES = 1 << 10
};
enum { STEPS_PER_BIT = 900, STEPS_PER_SKEWED_BIT = 200, HASTY_STEPS = 2000, FEW_BITS = 16 };

struct Searcher {
    Window window;
    uint64_t failures[REMEMBERED_FAILURES]; /* hashes of windows, since inlining and unrolling repeat them */
};

Effort effort_for(const Function *fn)
{
    unsigned count = 0;
    for (NodeId id = 1; id < fn->node_count && count <= MAX_THOROUGH_OPERATIONS; id++)
        count += operand_count(fn, id) != 0;
    return count <= MAX_THOROUGH_OPERATIONS ? (Effort){THOROUGH_TRIES, true} : (Effort){HASTY_TRIES, false};
}

Searcher *new_searcher(Arena *arena)
{
    Searcher *searcher = arena_take(arena, sizeof *searcher);
    memset(searcher->failures, 0, sizeof searcher->failures);
    return searcher;
}

static uint64_t mix(uint64_t hash, uint64_t value) { return (hash ^ hash >> 32 ^ value) * 0x9e3779b97f4a7c15U; }

static uint64_t hash_window(const Window *window)
{
    uint64_t hash = mix(window->type, window->root);
    for (unsigned i = 1; i < window->own_count; i++) {
        const Part *part = &window->parts[i];
        hash = mix(mix(hash, part->constant), (uint64_t)part->type << 32 | part->op << 16 | part->flags);
        hash = mix(hash,
                   (uint64_t)part->cost << 32 | part->operands[0] << 16 | part->operands[1] << 8 | part->operands[2]);
    }
    for (unsigned i = 0; i < window->input_count; i++) {
        const ValueFacts *facts = &window->facts[i];
        hash = mix(mix(mix(hash, facts->zeros), facts->ones), facts->is_never_poison << 1 | facts->has_one_bit_at_most);
        hash = mix(mix(hash, facts->unsigned_min), facts->unsigned_max);
        hash = mix(mix(hash, (uint64_t)facts->signed_min), (uint64_t)facts->signed_max);
    }
    return hash;
}

/* A diagram doubles with each place between two bits that meet, so one that has to grow is given up early. */
static unsigned allowed_steps(const Window *window)
{
    unsigned widest = 32, per_bit = STEPS_PER_BIT;
    for (unsigned i = 1; i < window->own_count; i++) {
        const Part *part = &window->parts[i];
        uint64_t distance = part->op >= OP_SHL && part->op <= OP_ASHR ? window->parts[part->operands[1]].constant : 0;
        per_bit = distance > 1 && distance + 1 < lane_bits(part->type) ? STEPS_PER_SKEWED_BIT : per_bit;
        widest = (unsigned)unsigned_most(widest, lane_bits(part->type));
    }
    unsigned free_bits = 0;
    for (unsigned i = 0; i < window->input_count; i++)
        free_bits += window->facts[i].width - known_sign_bits(&window->facts[i]);
    return widest * (free_bits <= FEW_BITS ? STEPS_PER_BIT : per_bit);
}

static PartId guess_and_prove(Window *window, bool is_thorough)
{
    draw_samples(window);
    window->diagrams.steps_left = is_thorough ? allowed_steps(window) : HASTY_STEPS;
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
    uint64_t hash = mix(hash_window(window), effort->is_thorough),
             *failure = &searcher->failures[(hash >> 32) % REMEMBERED_FAILURES];
    PartId found = *failure == hash ? NO_PART : guess_and_prove(window, effort->is_thorough);
    if (found)
        return build_part(window, found);
    *failure = hash;
    effort->tries_left--;
    return NO_NODE;
}
