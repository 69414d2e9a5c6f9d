/* Lists a rule's instances by giving its size variables every value that a matched node could give them. A
 * constraint is tried as soon as its variables are bound, so the search is not much larger than its result. */
#include "prove/instances.h"

#include "support/table.h"

/* A rule that is generic in both its lane types and its lane counts has thousands of shapes. Its vectors are
 * shortened until it has about this many, but not below MIN_LANE_LIMIT lanes. The generic operations treat all lane
 * counts alike; a target's work in blocks, and deserve more. */
enum { ENOUGH_GENERIC_INSTANCES = 16, ENOUGH_INSTANCES = 100, MIN_LANE_LIMIT = 4 };

typedef struct {
    const RuleSet *set;
    const Rule *rule;
    Arena *arena;
    bool is_small, is_lane_wise;
    unsigned lane_limit;
    uint32_t read_sizes; /* a bit for each variable that the rule uses as a number */
    Frame frame;
    Table seen;
    Instances found;
} Search;

static uint32_t sizes_read_by(const RuleSet *set, TermId id)
{
    const Term *term = term_at(set, id);
    uint32_t sizes = term->kind == TERM_SIZE ? 1U << term->size.variable : 0;
    for (unsigned i = 0; i < term->operand_count; i++)
        sizes |= sizes_read_by(set, term_operand(set, term, i));
    return term->more_flags ? sizes | sizes_read_by(set, term->more_flags) : sizes;
}

static const Size *dimensions_of_slot(const Search *search, unsigned slot)
{
    const Term *term = term_at(search->set, listed_term(search->set, search->rule->matched, slot));
    return search->set->types.items[search->rule->scope.first_type + term->type].dimensions;
}

static int size_in(const Frame *frame, Size size)
{
    int product = frame->sizes[size.variable] * size.multiplier;
    return product % size.divisor ? -1 : product / size.divisor + size.offset;
}

static bool is_candidate(const Search *search, const Size *dimensions, Dimension dimension, int value)
{
    switch (dimension) {
    case DIMENSION_KIND:
        return value == KIND_INTEGER || (!search->is_small && (value == KIND_FLOAT || value == KIND_POINTER));
    case DIMENSION_LANES: return value > 0 && (unsigned)value <= search->lane_limit && is_power_of_two((unsigned)value);
    case DIMENSION_SPACE: return value == 0; /* no definition can read it */
    default: break;
    }
    int kind = size_in(&search->frame, dimensions[DIMENSION_KIND]);
    if (kind == KIND_FLOAT)
        return value == 16 || value == 32 || value == 64 || value == 80;
    if (search->is_small)
        return value == 2 || value == 4 || value == 8;
    if (kind == KIND_POINTER)
        return value == 32 || value == 64;
    return value == 1 || (value >= 8 && is_power_of_two((unsigned)value));
}

/* Whether the constraints that the newly bound `variable` completes all hold. */
static bool meets_constraints(Search *search, unsigned variable)
{
    uint32_t bound = 0;
    for (unsigned i = 0; i < search->rule->scope.size_count; i++)
        bound |= (uint32_t)(search->frame.sizes[i] != UNBOUND_SIZE) << i;
    for (unsigned i = 0; i < search->rule->constraints.count; i++) {
        TermId constraint = listed_term(search->set, search->rule->constraints, i);
        uint32_t read = sizes_read_by(search->set, constraint);
        if (read >> variable & 1 && !(read & ~bound) && !evaluate_lane(&search->frame, constraint))
            return false;
    }
    return true;
}

/* At a width where a number that the rule spells out is cut short, the rule says something else. Nor
 * has memory any units smaller than a byte. */
static bool is_faithful_miniature(const Search *search, const Frame *frame)
{
    bool is_miniature = false;
    for (unsigned i = 0; i < frame->scope->term_count; i++) {
        const Term *term = term_at(search->set, frame->scope->first_term + i);
        unsigned width = lane_bits(frame->types[term->type]);
        if (term->kind == TERM_CALL && definition_at(search->set, term->operation)->class == CLASS_MEMORY)
            return false;
        if (width <= 1 || width >= 8)
            continue;
        int64_t number = term->kind == TERM_SIZE      ? size_in(frame, term->size)
                         : term->kind == TERM_INTEGER ? term->value
                                                      : 0;
        if (number >= 1 << width || number < -(1 << (width - 1)))
            return false;
        is_miniature |= term->traits & TERM_IS_MATCHED;
    }
    return is_miniature;
}

static uint64_t key_of(const Search *search, const Frame *frame)
{
    uint64_t key = 0;
    for (unsigned i = 0; i < frame->scope->type_count; i++)
        key = hash_step(key, search->is_lane_wise ? lane_type(frame->types[i]) : frame->types[i]);
    for (unsigned i = 0; i < frame->scope->size_count; i++)
        key = hash_step(key, search->read_sizes >> i & 1 ? frame->sizes[i] : 0);
    return key;
}

static void accept(Search *search)
{
    Frame frame = search->frame;
    if (!resolve_types(&frame) || !all_hold(&frame, search->rule->constraints) ||
        (search->is_small && !is_faithful_miniature(search, &frame)))
        return;
    if ((*table_slot(search->arena, &search->seen, key_of(search, &frame)))++ == 0)
        list_push(search->arena, &search->found, frame);
}

/* `position` counts the dimensions of the matched terms. */
static void bind_from(Search *search, unsigned position)
{
    enum { LARGEST_SIZE = 128 };
    if (position == search->rule->matched.count * DIMENSION_COUNT) {
        accept(search);
        return;
    }
    const Size *dimensions = dimensions_of_slot(search, position / DIMENSION_COUNT);
    Dimension dimension = position % DIMENSION_COUNT;
    Size size = dimensions[dimension];
    uint16_t *variable = &search->frame.sizes[size.variable];
    if (*variable != UNBOUND_SIZE) {
        if (!size.variable || is_candidate(search, dimensions, dimension, size_in(&search->frame, size)))
            bind_from(search, position + 1);
        return;
    }
    for (int value = 0; value <= LARGEST_SIZE; value++) {
        int scaled = (value - size.offset) * size.divisor;
        if (!is_candidate(search, dimensions, dimension, value) || scaled < 0 || scaled % size.multiplier)
            continue;
        *variable = (uint16_t)(scaled / size.multiplier);
        if (meets_constraints(search, size.variable))
            bind_from(search, position + 1);
    }
    *variable = UNBOUND_SIZE;
}

static Instances search_instances(Search search, unsigned lane_limit)
{
    search.lane_limit = lane_limit;
    bind_from(&search, 0);
    return search.found;
}

static Search begin_search(const RuleSet *set, const Rule *rule, bool is_small, Arena *arena)
{
    Search search = {
        .set = set, .rule = rule, .arena = arena, .is_small = is_small, .is_lane_wise = is_lane_wise_rule(set, rule)};
    search.read_sizes = sizes_read_by(set, rule->pattern) | sizes_read_by(set, rule->result);
    for (unsigned i = 0; i < rule->guards.count; i++)
        search.read_sizes |= sizes_read_by(set, listed_term(set, rule->guards, i));
    open_frame(&search.frame, set, &rule->scope, NULL);
    /* Constraints are integers of fixed widths, and are needed before the other types are known. */
    for (unsigned i = 0; i < rule->scope.type_count; i++)
        search.frame.types[i] =
            integer_type(set->types.items[rule->scope.first_type + i].dimensions[DIMENSION_WIDTH].offset & 0xff);
    return search;
}

Instances list_instances(const RuleSet *set, const Rule *rule, bool is_small, Arena *arena)
{
    Search search = begin_search(set, rule, is_small, arena);
    if (is_small || search.is_lane_wise)
        return search_instances(search, is_small ? 2 : MAX_LANES);
    unsigned enough = ENOUGH_GENERIC_INSTANCES;
    for (unsigned i = 0; i < rule->scope.term_count; i++) {
        const Term *term = term_at(set, rule->scope.first_term + i);
        if (term->kind == TERM_CALL && term->operation < FIRST_DEFINE &&
            !definition_at(set, term->operation)->is_generic)
            enough = ENOUGH_INSTANCES;
    }
    Instances found = search_instances(search, MIN_LANE_LIMIT);
    for (unsigned limit = 2 * MIN_LANE_LIMIT; limit <= MAX_LANES && found.count <= enough; limit *= 2) {
        Instances more = search_instances(search, limit);
        if (found.count > 0 && more.count > enough)
            break;
        found = more;
    }
    return found;
}

Instances list_other_instances(const RuleSet *set, const Rule *rule, Arena *arena)
{
    Search search = begin_search(set, rule, false, arena);
    if (search.is_lane_wise)
        return (Instances){0};
    Instances usual = list_instances(set, rule, false, arena);
    for (uint32_t i = 0; i < usual.count; i++)
        *table_slot(arena, &search.seen, key_of(&search, &usual.items[i])) = 1;
    return search_instances(search, MAX_LANES);
}

unsigned largest_vector_bits(const Rule *rule, const Frame *instance)
{
    unsigned largest = 0;
    for (unsigned slot = 0; slot < rule->matched.count; slot++) {
        const Term *term = term_at(instance->set, listed_term(instance->set, rule->matched, slot));
        Type type = instance->types[term->type];
        unsigned bits = term->traits & TERM_IS_CONSTANT ? 0 : lane_count(type) * (unsigned)align_up(lane_bits(type), 8);
        largest = bits > largest ? bits : largest;
    }
    return largest;
}
