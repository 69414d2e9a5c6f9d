/* Every function is built by one operation, the choice between two others, which is remembered in a lossy table. */
#include "search/diagram.h"

#include <string.h>

void clear_diagrams(Diagrams *diagrams)
{
    memset(diagrams->buckets, 0, sizeof diagrams->buckets);
    memset(diagrams->remembered, 0, sizeof diagrams->remembered);
    diagrams->decisions[NEVER].variable = diagrams->decisions[ALWAYS].variable = UINT16_MAX;
    diagrams->count = ALWAYS + 1;
}

static uint32_t bucket_of(uint32_t a, uint32_t b, uint32_t c)
{
    return (a * 0x9e3779b1U + b * 0x85ebca6bU + c * 0xc2b2ae35U) / (UINT32_MAX / DIAGRAM_BUCKETS + 1);
}

static Bit decide(Diagrams *diagrams, uint16_t variable, Bit if_set, Bit if_clear)
{
    if (if_set == if_clear)
        return if_set;
    Bit *bucket = &diagrams->buckets[bucket_of(variable, if_set, if_clear)];
    for (Bit bit = *bucket; bit; bit = diagrams->decisions[bit].next) {
        const Decision *decision = &diagrams->decisions[bit];
        if (decision->if_set == if_set && decision->if_clear == if_clear && decision->variable == variable)
            return bit;
    }
    if (diagrams->count == MAX_DECISIONS) {
        diagrams->steps_left = 0;
        return NEVER;
    }
    diagrams->decisions[diagrams->count] = (Decision){variable, if_set, if_clear, *bucket};
    return *bucket = (Bit)diagrams->count++;
}

Bit bit_variable(Diagrams *diagrams, unsigned variable) { return decide(diagrams, (uint16_t)variable, ALWAYS, NEVER); }

static Bit choose_by_cases(Diagrams *diagrams, Bit condition, Bit if_set, Bit if_clear);

static inline Bit choose(Diagrams *diagrams, Bit condition, Bit if_set, Bit if_clear)
{
    if (condition <= ALWAYS)
        return condition ? if_set : if_clear;
    if_set = if_set == condition ? ALWAYS : if_set;
    if_clear = if_clear == condition ? NEVER : if_clear;
    if (if_set == if_clear)
        return if_set;
    return if_set == ALWAYS && if_clear == NEVER ? condition : choose_by_cases(diagrams, condition, if_set, if_clear);
}

/* The decision on `variable` that the function starts with, which is idle if it starts with a later one. */
static inline Decision split(const Diagrams *diagrams, Bit bit, uint16_t variable)
{
    return diagrams->decisions[bit].variable == variable ? diagrams->decisions[bit] : (Decision){variable, bit, bit, 0};
}

static Bit choose_by_cases(Diagrams *diagrams, Bit condition, Bit if_set, Bit if_clear)
{
    __typeof__(*diagrams->remembered) *entry = &diagrams->remembered[bucket_of(condition, if_set, if_clear)];
    if (entry->condition == condition && entry->if_set == if_set && entry->if_clear == if_clear)
        return entry->result;
    if (is_out_of_steps(diagrams))
        return NEVER;
    diagrams->steps_left--;
    const Decision *decisions = diagrams->decisions;
    uint16_t first = decisions[condition].variable;
    first = decisions[if_set].variable < first ? decisions[if_set].variable : first;
    first = decisions[if_clear].variable < first ? decisions[if_clear].variable : first;
    Decision test = split(diagrams, condition, first), set = split(diagrams, if_set, first),
             clear = split(diagrams, if_clear, first);
    Bit high = choose(diagrams, test.if_set, set.if_set, clear.if_set);
    Bit result = decide(diagrams, first, high, choose(diagrams, test.if_clear, set.if_clear, clear.if_clear));
    entry->condition = condition;
    entry->if_set = if_set;
    entry->if_clear = if_clear;
    return entry->result = result;
}

Bit bit_choose(Diagrams *diagrams, Bit condition, Bit if_set, Bit if_clear)
{
    return choose(diagrams, condition, if_set, if_clear);
}
