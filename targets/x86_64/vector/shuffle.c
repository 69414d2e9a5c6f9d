/* Chooses how to make a map of bytes: by one instruction, or else by the plan that a trial finds cheapest. The choices
 * of plans are remembered for the rest of the file. */
#include "x86_64/vector/shuffle.h"

enum { SHORTCUT_DEPTH = 3, NO_PLAN_COST = 1 << 10 };

typedef struct {
    Plan *plan;
    unsigned cost;
} Choice;

static Choice find_cheapest(const Shuffler *shuffler, const ByteMap *map, Plans plans)
{
    Choice best = {plans.sure[0], NO_PLAN_COST};
    unsigned count = COUNT_OF(plans.shortcuts);
    /* What one instruction cannot do takes at least two. */
    for (unsigned i = shuffler->depth <= SHORTCUT_DEPTH ? 0 : count;
         i < count + COUNT_OF(plans.sure) && best.cost > 2 * INSTRUCTION_COST; i++) {
        Plan *plan = i < count ? plans.shortcuts[i] : plans.sure[i - count];
        Shuffler trial = *shuffler;
        trial.is_trial = true;
        trial.cost = 0;
        if (plan && is_gathered(plan(&trial, map)) && trial.cost < best.cost)
            best = (Choice){plan, trial.cost};
    }
    return best;
}

/* All that a search depends on. It has no padding, so that it can be hashed and compared as bytes. */
typedef struct {
    int8_t from[MAX_BYTES];
    FeatureSet features;
    uint16_t depth, prefers_floats, source_traits[2];
} Question;

typedef struct {
    Question question;
    Choice choice;
} Answer;

struct PlanMemory {
    Arena *arena;
    List(Answer) answers;
    Table index;
};

struct PlanMemory *plan_memory_of(CodeFile *file)
{
    if (!file->target_data) {
        struct PlanMemory *memory = file->target_data = arena_new(&file->module->arena, struct PlanMemory);
        memory->arena = &file->module->arena;
    }
    return file->target_data;
}

static Choice choose_plan(const Shuffler *shuffler, const ByteMap *map)
{
    struct PlanMemory *memory = shuffler->memory;
    Question question = {{0},
                         shuffler->features,
                         shuffler->depth <= SHORTCUT_DEPTH ? shuffler->depth : 0,
                         shuffler->prefers_floats,
                         {traits_for_plans(shuffler, map->sources[0]),
                          uses_source(map, 1) ? traits_for_plans(shuffler, map->sources[1]) : 0}};
    memcpy(question.from, map->from, sizeof map->from);
    uint64_t hash = 0, word;
    for (size_t i = 0; i < sizeof question; i += sizeof word) {
        memcpy(&word, (const char *)&question + i, sizeof word);
        hash = hash_step(hash, word);
    }
    uint32_t known = table_get(&memory->index, hash);
    if (known && memcmp(&memory->answers.items[known - 1].question, &question, sizeof question) == 0)
        return memory->answers.items[known - 1].choice;
    Choice choice = find_cheapest(shuffler, map, plans_for(shuffler, map));
    list_push(memory->arena, &memory->answers, ((Answer){question, choice}));
    *table_slot(memory->arena, &memory->index, hash) = memory->answers.count;
    return choice;
}

static Source follow_cheapest(Shuffler *shuffler, const ByteMap *map)
{
    shuffler->masked_lane_bits = 0; /* what is remembered must not depend on it */
    shuffler->depth++;
    Choice choice = choose_plan(shuffler, map);
    Source result = shuffler->is_trial ? (Source){NO_NODE, lanes_of(4, map->size)} : choice.plan(shuffler, map);
    shuffler->cost += shuffler->is_trial ? choice.cost : 0;
    shuffler->depth--;
    return result;
}

Source shuffle_bytes(Shuffler *shuffler, ByteMap map)
{
    normalise_map(&map);
    if (!uses_source(&map, 0)) {
        shuffler->cost += has_zero_bytes(&map) ? CONSTANT_COST : 0;
        return zero_source(shuffler, lanes_of(4, map.size));
    }
    Source result = shuffle_from_scalar(shuffler, &map);
    if (is_gathered(result))
        return result;
    if (!uses_source(&map, 1) && is_in_place(&map) && !has_zero_bytes(&map))
        return map.sources[0];
    result = shuffle_at_once(shuffler, &map);
    return is_gathered(result) ? result : follow_cheapest(shuffler, &map);
}
