/* Looks for a cheap expression that takes given values on the samples. It starts from a pool: the window's own parts,
 * and one operation on its inputs. A goal is met by a member of the pool, by one more operation with a constant that
 * the samples suggest, or by undoing a last operation and meeting the goal that is left. */
#include "search/pool.h"

enum { SIMPLE_COST = 2, SELECT_COST = 3 };

/* What some values have in common. */
typedef struct {
    uint64_t any, all, min, max;
    int64_t signed_min, signed_max;
} Summary;

typedef struct {
    Type type;
    uint64_t samples; /* those on which it matters */
    const uint64_t *values;
    unsigned limit; /* what meets it must cost less */
    PartId best;
    /* Filled in by `meet`. */
    Summary summary;
    unsigned first, second; /* two samples on which it differs */
} Goal;

#define FOR_EACH_SAMPLE(set, sample) \
    for (uint64_t rest = (set), sample; rest && (sample = (uint64_t)__builtin_ctzll(rest), true); rest &= rest - 1)

static const Summary empty_summary = {0, UINT64_MAX, UINT64_MAX, 0, INT64_MAX, INT64_MIN};

static inline void summarise(Summary *summary, uint64_t value, unsigned width)
{
    int64_t number = sign_extend(value, width);
    *summary = (Summary){summary->any | value,
                         summary->all & value,
                         unsigned_least(summary->min, value),
                         unsigned_most(summary->max, value),
                         signed_least(summary->signed_min, number),
                         signed_most(summary->signed_max, number)};
}

/* ---- Offers ---- */

static inline bool is_affordable(const Search *search, const Goal *goal, unsigned id, unsigned more)
{
    const Part *part = &search->window->parts[id];
    return part->is_usable && part->cost + more < goal->limit;
}

static bool meets_goal(Window *window, const Goal *goal, PartId id)
{
    if (sample_of(window, id, goal->first) != goal->values[goal->first] ||
        sample_of(window, id, goal->second) != goal->values[goal->second])
        return false;
    FOR_EACH_SAMPLE (goal->samples, sample)
        if (sample_of(window, id, (unsigned)sample) != goal->values[sample])
            return false;
    return true;
}

/* Keeps the part if it is the best so far. Otherwise drops all the parts from `mark` on. */
static void offer(Search *search, Goal *goal, PartId id, unsigned mark)
{
    Window *window = search->window;
    if (id && window->parts[id].cost < goal->limit && meets_goal(window, goal, id)) {
        goal->best = id;
        goal->limit = window->parts[id].cost;
    } else {
        window->part_count = mark;
    }
}

static void offer_with_constant(Search *search, Goal *goal, Opcode op, PartId id, uint64_t constant)
{
    unsigned mark = search->window->part_count;
    offer(search, goal, add_with_constant(search, op, id, constant), mark);
}

static void offer_after_constant(Search *search, Goal *goal, Opcode op, uint64_t constant, PartId id)
{
    unsigned mark = search->window->part_count;
    offer(search, goal, add_binary(search, op, add_constant(search->window, type_of(search, id), constant), id), mark);
}

/* A shift of the part, by the count that would align it with the goal on one sample; and a constant shifted by it. */
static void offer_shifts(Search *search, Goal *goal, PartId id)
{
    Window *window = search->window;
    unsigned width = lane_bits(goal->type), sample = goal->values[goal->first] ? goal->first : goal->second;
    uint64_t value = sample_of(window, id, sample), wanted = goal->values[sample];
    unsigned up = (unsigned)__builtin_ctzll(goal->summary.any), down = width - bit_length(goal->summary.any);
    if (up && (value << up & low_mask(width)) == wanted)
        offer_with_constant(search, goal, OP_SHL, id, up);
    if (down && value >> down == wanted)
        offer_with_constant(search, goal, OP_LSHR, id, down);
    down = width - 1 - bit_length((uint64_t)(goal->summary.signed_max | ~goal->summary.signed_min));
    if (down < width && down && sign_extend(value, width) >> down == sign_extend(wanted, width))
        offer_with_constant(search, goal, OP_ASHR, id, down);
    FOR_EACH_SAMPLE (window->parts[id].is_count ? goal->samples : 0, unshifted) {
        if (sample_of(window, id, (unsigned)unshifted) == 0) {
            for (int op = OP_SHL; op <= OP_ASHR; op++)
                offer_after_constant(search, goal, op, goal->values[unshifted], id);
            return;
        }
    }
}

static void offer_numbers(Search *search, Goal *goal, PartId id)
{
    Window *window = search->window;
    const Summary *summary = &goal->summary;
    uint64_t mask = low_mask(lane_bits(goal->type)), a = sample_of(window, id, goal->first),
             b = sample_of(window, id, goal->second), to_a = goal->values[goal->first],
             to_b = goal->values[goal->second];
    if (a == b)
        return;
    if (!((to_a - a - to_b + b) & mask))
        offer_with_constant(search, goal, OP_ADD, id, to_a - a);
    if (!((to_a + a - to_b - b) & mask))
        offer_after_constant(search, goal, OP_SUB, to_a + a, id);
    if ((to_a ^ a) == (to_b ^ b))
        offer_with_constant(search, goal, OP_XOR, id, to_a ^ a);
    if ((a & summary->any) == to_a && (b & summary->any) == to_b)
        offer_with_constant(search, goal, OP_AND, id, summary->any);
    if ((a | summary->all) == to_a && (b | summary->all) == to_b)
        offer_with_constant(search, goal, OP_OR, id, summary->all);
    if ((a | b) & 1 && !((to_a * b - to_b * a) & mask))
        offer_with_constant(search, goal, OP_MUL, id, a & 1 ? to_a * odd_inverse(a) : to_b * odd_inverse(b));
    if (a == to_a || b == to_b) {
        offer_with_constant(search, goal, OP_UMIN, id, summary->max);
        offer_with_constant(search, goal, OP_UMAX, id, summary->min);
        offer_with_constant(search, goal, OP_SMIN, id, (uint64_t)summary->signed_max);
        offer_with_constant(search, goal, OP_SMAX, id, (uint64_t)summary->signed_min);
    }
    offer_shifts(search, goal, id);
}

/* Two operations with constants: a field with some bits flipped, a value rounded to a multiple, a signed field, a
 * quotient. */
static void offer_fields(Search *search, Goal *goal, PartId id)
{
    Window *window = search->window;
    unsigned width = lane_bits(goal->type), mark = window->part_count;
    uint64_t varying = goal->summary.any & ~goal->summary.all, low = (varying & -varying) - 1;
    uint64_t a = sample_of(window, id, goal->first), b = sample_of(window, id, goal->second);
    uint64_t to_a = goal->values[goal->first], to_b = goal->values[goal->second];
    if (((a ^ b) & varying) == (to_a ^ to_b))
        offer(search, goal,
              add_with_constant(search, OP_XOR, add_with_constant(search, OP_AND, id, varying), to_a ^ (a & varying)),
              mark);
    mark = window->part_count;
    if (low && ((a + low) & ~low & low_mask(width)) == to_a)
        offer(search, goal, add_with_constant(search, OP_AND, add_with_constant(search, OP_ADD, id, low), ~low), mark);
    mark = window->part_count;
    unsigned spare = width - 1 - bit_length((uint64_t)(goal->summary.signed_max | ~goal->summary.signed_min));
    if (spare && spare < width && goal->summary.signed_min < 0 &&
        sign_extend(a, width - spare) == sign_extend(to_a, width))
        offer(search, goal, add_with_constant(search, OP_ASHR, add_with_constant(search, OP_SHL, id, spare), spare),
              mark);
    for (unsigned i = 1; i < window->own_count; i++) {
        const Part *part = &window->parts[i], *divisor = &window->parts[part->operands[1]];
        if ((part->op != OP_LSHR && (part->op < OP_UDIV || part->op > OP_SREM)) || divisor->op != OP_CONSTANT ||
            divisor->constant >= (part->op == OP_LSHR ? width : top_bit(width)))
            continue;
        uint64_t bias = part->op == OP_LSHR ? low_mask((unsigned)divisor->constant) : divisor->constant - 1;
        offer_with_constant(search, goal, part->op, id, divisor->constant);
        mark = window->part_count;
        offer(search, goal,
              add_with_constant(search, part->op, add_with_constant(search, OP_ADD, id, bias), divisor->constant),
              mark);
    }
}

/* The values on which the goal is true, or those on which it is false, may be a range or agree in some bits. */
static void offer_tests(Search *search, Goal *goal, PartId id)
{
    Window *window = search->window;
    unsigned width = part_width(window, id);
    Summary sides[2] = {empty_summary, empty_summary};
    FOR_EACH_SAMPLE (goal->samples, sample)
        summarise(&sides[goal->values[sample]], sample_of(window, id, (unsigned)sample), width);
    for (unsigned side = 0; side < 2; side++) {
        const Summary *in = &sides[side], *out = &sides[!side];
        if (in->min == in->max)
            offer_with_constant(search, goal, side ? OP_EQ : OP_NE, id, in->min);
        if (in->max < out->min)
            side ? offer_with_constant(search, goal, OP_ULE, id, in->max)
                 : offer_after_constant(search, goal, OP_ULT, in->max, id);
        if (in->signed_max < out->signed_min)
            side ? offer_with_constant(search, goal, OP_SLE, id, (uint64_t)in->signed_max)
                 : offer_after_constant(search, goal, OP_SLT, (uint64_t)in->signed_max, id);
    }
    for (unsigned side = 0; side < 2 && is_affordable(search, goal, id, 2 * SIMPLE_COST); side++) {
        const Summary *in = &sides[side];
        uint64_t varying = (in->any | sides[!side].any) & ~(in->all & sides[!side].all);
        uint64_t agreed = ~(in->any ^ in->all) & varying, span = in->max - in->min;
        bool is_range = true, is_field = true;
        FOR_EACH_SAMPLE (goal->samples, sample) {
            uint64_t value = sample_of(window, id, (unsigned)sample);
            is_range &= goal->values[sample] == side || value - in->min > span;
            is_field &= goal->values[sample] == side || (value ^ in->all) & agreed;
            if (!is_range && !is_field)
                break;
        }
        unsigned mark = window->part_count;
        if (is_field)
            offer(search, goal,
                  add_with_constant(search, side ? OP_EQ : OP_NE, add_with_constant(search, OP_AND, id, agreed),
                                    in->all & agreed),
                  mark);
        mark = window->part_count;
        if (is_range) {
            PartId offset = add_with_constant(search, OP_ADD, id, -in->min),
                   last = add_constant(window, type_of(search, id), span);
            offer(search, goal,
                  side ? add_binary(search, OP_ULE, offset, last) : add_binary(search, OP_ULT, last, offset), mark);
        }
    }
}

/* The window's own constants are the only ones tried beside a float. */
static void offer_float_tests(Search *search, Goal *goal, PartId id)
{
    Window *window = search->window;
    for (unsigned i = 1; i < window->own_count; i++) {
        for (int op = OP_FOEQ;
             window->parts[i].op == OP_CONSTANT && window->parts[i].type == type_of(search, id) && op <= OP_FULE;
             op++) {
            offer_with_constant(search, goal, op, id, window->parts[i].constant);
            offer_after_constant(search, goal, op, window->parts[i].constant, id);
        }
    }
}

static void offer_one_more(Search *search, Goal *goal, PartId id)
{
    Window *window = search->window;
    const Part *part = &window->parts[id];
    unsigned width = lane_bits(part->type), wanted = lane_bits(goal->type), mark = window->part_count;
    bool is_near = id < search->near_count;
    if (wanted == 1 && width == 1) {
        if (is_near || !is_test(part->op))
            offer_with_constant(search, goal, OP_XOR, id, 1);
    } else if (wanted == 1) {
        if (is_float(part->type))
            offer_float_tests(search, goal, id);
        else if (is_near || (part->op >= OP_AND && part->op <= OP_LSHR) || part->op == OP_POPCOUNT)
            offer_tests(search, goal, id);
    } else if (is_float(goal->type) || is_float(part->type) || width == 1) {
        return;
    } else if (width == wanted) {
        offer_numbers(search, goal, id);
        if (is_near && is_affordable(search, goal, id, 2 * SIMPLE_COST))
            offer_fields(search, goal, id);
    } else if (!is_vector(window->type)) {
        for (int op = width > wanted ? OP_TRUNC : OP_ZEXT; op <= (width > wanted ? OP_TRUNC : OP_SEXT);
             op++, mark = window->part_count)
            offer(search, goal, add_part(window, op, goal->type, id, NO_PART, NO_PART), mark);
    }
}

/* ---- Goals ---- */

static PartId meet(Search *search, Goal goal, unsigned depth);

/* The goal on some samples only, or with other values, of which `spent` is paid for already. */
static PartId meet_rest(Search *search, const Goal *goal, uint64_t samples, const uint64_t *values, unsigned spent,
                        unsigned depth)
{
    if (spent >= goal->limit || !samples)
        return NO_PART;
    return meet(search, (Goal){.type = goal->type, .samples = samples, .values = values, .limit = goal->limit - spent},
                depth);
}

static uint64_t samples_where_true(Search *search, const Goal *goal, PartId id)
{
    uint64_t set = 0;
    FOR_EACH_SAMPLE (goal->samples, sample)
        set |= sample_of(search->window, id, (unsigned)sample) << sample;
    return set;
}

/* The last operation can be undone, or else leaves the goal as it is on the samples where the part does not decide. */
static void undo_last(Search *search, Goal *goal, PartId id)
{
    static const Opcode ops[] = {OP_XOR, OP_AND, OP_OR, OP_ADD, OP_SUB, OP_NONE};
    Window *window = search->window;
    unsigned width = lane_bits(goal->type);
    for (unsigned i = 0; i < (width == 1 ? 3 : COUNT_OF(ops)); i++) {
        uint64_t values[MAX_SAMPLES], samples = goal->samples, mask = low_mask(width);
        Opcode op = ops[i];
        FOR_EACH_SAMPLE (goal->samples, sample) {
            uint64_t own = sample_of(window, id, (unsigned)sample), wanted = goal->values[sample];
            if ((op == OP_AND && wanted & ~own) || (op == OP_OR && own & ~wanted)) {
                samples = 0;
                break;
            }
            values[sample] = (op == OP_XOR   ? wanted ^ own
                              : op == OP_ADD ? wanted - own
                              : op == OP_SUB ? own - wanted
                              : op           ? wanted
                                             : wanted + own) &
                             mask;
            samples &= ~((uint64_t)((op == OP_AND && !own) || (op == OP_OR && own == mask)) << sample);
        }
        unsigned mark = window->part_count;
        if (width > 1 && (op == OP_AND || op == OP_OR)) {
            for (unsigned other = 1; samples && other < search->pool_count; other++, mark = window->part_count)
                if (type_of(search, (PartId)other) == goal->type && is_affordable(search, goal, other, SIMPLE_COST) &&
                    compute_lane(op, width, sample_of(window, id, goal->first),
                                 sample_of(window, (PartId)other, goal->first), 0) == goal->values[goal->first])
                    offer(search, goal, add_binary(search, op, id, (PartId)other), mark);
            continue;
        }
        PartId rest = meet_rest(search, goal, samples, values, window->parts[id].cost + SIMPLE_COST + (width == 1), 0);
        offer(search, goal, op ? add_binary(search, op, id, rest) : add_binary(search, OP_SUB, rest, id), mark);
    }
}

static void offer_select(Search *search, Goal *goal, PartId condition)
{
    Window *window = search->window;
    unsigned mark = window->part_count, spent = window->parts[condition].cost + SELECT_COST;
    uint64_t chosen = samples_where_true(search, goal, condition);
    PartId first = meet_rest(search, goal, chosen, goal->values, spent, 0), second = NO_PART;
    if (first)
        second = meet_rest(search, goal, goal->samples & ~chosen, goal->values, spent + window->parts[first].cost, 0);
    offer(search, goal, add_part(window, OP_SELECT, goal->type, condition, first, second), mark);
}

/* A goal of two values is a choice between them. */
static void offer_choice(Search *search, Goal *goal)
{
    Window *window = search->window;
    uint64_t truths[MAX_SAMPLES], low = goal->summary.min, high = goal->summary.max;
    FOR_EACH_SAMPLE (goal->samples, sample) {
        if (goal->values[sample] != low && goal->values[sample] != high)
            return;
        truths[sample] = goal->values[sample] == high;
    }
    bool is_extension = is_integer(goal->type) && low == 0 && (high == 1 || high == low_mask(lane_bits(goal->type)));
    unsigned mark = window->part_count;
    Goal test = {.type = TYPE_I1, .limit = goal->limit};
    PartId condition = meet_rest(search, &test, goal->samples, truths, is_extension ? SIMPLE_COST : SELECT_COST + 1, 1);
    offer(search, goal,
          is_extension ? add_part(window, high == 1 ? OP_ZEXT : OP_SEXT, goal->type, condition, NO_PART, NO_PART)
                       : add_part(window, OP_SELECT, goal->type, condition, add_constant(window, goal->type, high),
                                  add_constant(window, goal->type, low)),
          mark);
}

static PartId meet(Search *search, Goal goal, unsigned depth)
{
    Window *window = search->window;
    unsigned width = lane_bits(goal.type);
    goal.summary = empty_summary;
    goal.first = goal.second = (unsigned)__builtin_ctzll(goal.samples);
    FOR_EACH_SAMPLE (goal.samples, sample) {
        summarise(&goal.summary, goal.values[sample], width);
        goal.second = goal.values[goal.second] == goal.values[goal.first] ? (unsigned)sample : goal.second;
    }
    if (goal.summary.min == goal.summary.max)
        return add_constant(window, goal.type, goal.summary.min);
    for (unsigned i = 1; i < search->pool_count; i++)
        if (window->parts[i].type == goal.type && is_affordable(search, &goal, i, 0) &&
            sample_of(window, (PartId)i, goal.first) == goal.values[goal.first])
            offer(search, &goal, (PartId)i, window->part_count);
    for (unsigned i = 1; i < (depth ? search->pool_count : search->near_count); i++)
        if (is_affordable(search, &goal, i, window->parts[i].type == goal.type || width == 1 ? SIMPLE_COST : 1))
            offer_one_more(search, &goal, (PartId)i);
    if (depth && width > 1)
        offer_choice(search, &goal);
    for (unsigned i = 1; depth && i < search->near_count; i++) {
        const Part *part = &window->parts[i];
        if (part->type == goal.type && is_integer(goal.type) && (width == 1 || part->cost <= 1) &&
            is_affordable(search, &goal, i, part->op || width == 1 ? SIMPLE_COST : 2 * SIMPLE_COST))
            undo_last(search, &goal, (PartId)i);
        if (part->type == TYPE_I1 && width > 1 && is_affordable(search, &goal, i, SELECT_COST))
            offer_select(search, &goal, (PartId)i);
    }
    return goal.best;
}

PartId find_candidate(Window *window)
{
    const Part *root = &window->parts[window->root];
    Search search = {.window = window};
    window->part_count = window->own_count;
    if (window->sample_count == 0)
        return add_constant(window, root->type, 0);
    fill_pool(&search);
    return meet(
        &search,
        (Goal){
            .type = root->type, .samples = low_mask(window->sample_count), .values = root->values, .limit = root->cost},
        1);
}
