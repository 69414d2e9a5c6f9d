/* Every operation is a choice among three diagrams (Brace, Rudell and Bryant, 1990). Nothing is ever freed: a set of
 * diagrams serves one question, and its budget bounds its size. */
#include "support/diagram.h"

#include "support/table.h"

enum { FIRST_CAPACITY = 1 << 9, MAX_CAPACITY = 1 << 21 };

/* `low` is never negated, which makes the form unique. Node 0 is the constant, and lies below all variables. */
struct DiagramNode {
    uint32_t level;
    Diagram low, high;
    uint32_t next; /* in its bucket */
};

struct DiagramMemo {
    Diagram condition, if_true, if_false, result;
};

static uint32_t place_of(const Diagrams *diagrams, uint32_t a, uint32_t b, uint32_t c)
{
    return (uint32_t)(hash_step(hash_step(0, pair_key(a, b)), c) >> 40) & (diagrams->capacity - 1);
}

static void link_node(Diagrams *diagrams, uint32_t index)
{
    DiagramNode *node = &diagrams->nodes[index];
    uint32_t *bucket = &diagrams->buckets[place_of(diagrams, node->level, node->low, node->high)];
    node->next = *bucket;
    *bucket = index;
}

static void make_room(Diagrams *diagrams, uint32_t capacity)
{
    DiagramNode *nodes = arena_raw_array(diagrams->arena, DiagramNode, capacity);
    diagrams->nodes = memcpy(nodes, diagrams->nodes, diagrams->count * sizeof *nodes);
    diagrams->buckets = arena_array(diagrams->arena, uint32_t, capacity);
    diagrams->memos = arena_array(diagrams->arena, DiagramMemo, capacity);
    diagrams->capacity = capacity;
    for (uint32_t i = 1; i < diagrams->count; i++)
        link_node(diagrams, i);
}

Diagrams create_diagrams(Arena *arena, int64_t budget)
{
    Diagrams diagrams = {.arena = arena, .budget = budget, .nodes = &(DiagramNode){.level = UINT32_MAX}, .count = 1};
    make_room(&diagrams, FIRST_CAPACITY);
    return diagrams;
}

static Diagram make_node(Diagrams *diagrams, uint32_t level, Diagram low, Diagram high)
{
    if (low == high)
        return low;
    unsigned negation = low & 1;
    low ^= negation;
    high ^= negation;
    for (uint32_t i = diagrams->buckets[place_of(diagrams, level, low, high)]; i; i = diagrams->nodes[i].next)
        if (diagrams->nodes[i].level == level && diagrams->nodes[i].low == low && diagrams->nodes[i].high == high)
            return 2 * i + negation;
    if (diagrams->count == MAX_CAPACITY) {
        diagrams->budget = -1;
        return NEVER;
    }
    if (diagrams->count == diagrams->capacity)
        make_room(diagrams, 4 * diagrams->capacity);
    diagrams->nodes[diagrams->count] = (DiagramNode){level, low, high, 0};
    link_node(diagrams, diagrams->count);
    return 2 * diagrams->count++ + negation;
}

Diagram diagram_variable(Diagrams *diagrams, uint32_t level) { return make_node(diagrams, level, NEVER, ALWAYS); }

uint32_t diagram_level(const Diagrams *diagrams, Diagram a) { return diagrams->nodes[a / 2].level; }

Diagram diagram_branch(const Diagrams *diagrams, Diagram a, uint32_t level, bool value)
{
    const DiagramNode *node = &diagrams->nodes[a / 2];
    return node->level == level ? (value ? node->high : node->low) ^ (a & 1) : a;
}

static Diagram choose_branch(Diagrams *diagrams, DiagramMemo choice, uint32_t level, bool value)
{
    return diagram_choose(diagrams, diagram_branch(diagrams, choice.condition, level, value),
                          diagram_branch(diagrams, choice.if_true, level, value),
                          diagram_branch(diagrams, choice.if_false, level, value));
}

static Diagram choose_afresh(Diagrams *diagrams, DiagramMemo choice)
{
    DiagramMemo memo = diagrams->memos[place_of(diagrams, choice.condition, choice.if_true, choice.if_false)];
    if (memo.condition == choice.condition && memo.if_true == choice.if_true && memo.if_false == choice.if_false)
        return memo.result;
    if (--diagrams->budget < 0)
        return NEVER;
    uint32_t level = diagram_level(diagrams, choice.condition);
    level = diagram_level(diagrams, choice.if_true) < level ? diagram_level(diagrams, choice.if_true) : level;
    level = diagram_level(diagrams, choice.if_false) < level ? diagram_level(diagrams, choice.if_false) : level;
    Diagram low = choose_branch(diagrams, choice, level, false), high = choose_branch(diagrams, choice, level, true);
    choice.result = is_spent(diagrams) ? NEVER : make_node(diagrams, level, low, high);
    if (!is_spent(diagrams))
        diagrams->memos[place_of(diagrams, choice.condition, choice.if_true, choice.if_false)] = choice;
    return choice.result;
}

Diagram diagram_choose(Diagrams *diagrams, Diagram condition, Diagram if_true, Diagram if_false)
{
    if (condition <= ALWAYS)
        return condition == ALWAYS ? if_true : if_false;
    if (if_true / 2 == condition / 2)
        if_true = if_true == condition ? ALWAYS : NEVER;
    if (if_false / 2 == condition / 2)
        if_false = if_false == condition ? NEVER : ALWAYS;
    if (if_true == if_false)
        return if_true;
    if (if_true <= ALWAYS && if_false <= ALWAYS)
        return condition ^ if_false;
    /* Choices that differ only by negations share one memo. */
    Diagram first = condition & 1 ? if_false : if_true, second = condition & 1 ? if_true : if_false;
    unsigned negation = second & 1;
    return negation ^ choose_afresh(diagrams, (DiagramMemo){condition & ~1U, first ^ negation, second ^ negation, 0});
}

bool value_at_example(const Diagrams *diagrams, Diagram a, Diagram example)
{
    while (a > ALWAYS) {
        uint32_t level =
            diagram_level(diagrams, diagram_level(diagrams, a) < diagram_level(diagrams, example) ? a : example);
        bool value = diagram_branch(diagrams, example, level, false) == NEVER;
        a = diagram_branch(diagrams, a, level, value);
        example = diagram_branch(diagrams, example, level, value);
    }
    return a == ALWAYS;
}
