/* Instances of rules and operations, and the evaluation of their terms one lane at a time. */
#include "rules/evaluate.h"

#include "rules/primitives.h"
#include "support/floats.h"

/* ---- Instances ---- */

void open_frame(Frame *frame, const RuleSet *set, const Scope *scope, const World *world)
{
    frame->set = set;
    frame->scope = scope;
    frame->world = world;
    frame->values = NULL;
    frame->flags = NULL;
    frame->lane = frame->value_count = frame->known_types = 0;
    frame->read_poison = frame->is_unknown = false;
    memset(frame->sizes, 0xff, sizeof frame->sizes);
    frame->sizes[0] = 1;
}

static inline bool bind_size(Frame *frame, Size size, int value)
{
    if (!size.variable)
        return value == size.offset;
    value = (value - size.offset) * size.divisor;
    if (size.multiplier != 1) {
        if (value % size.multiplier)
            return false;
        value /= size.multiplier;
    }
    uint16_t *variable = &frame->sizes[size.variable];
    if (*variable == UNBOUND_SIZE && value >= 0 && value < UNBOUND_SIZE)
        *variable = (uint16_t)value;
    return *variable == value;
}

static inline bool bind_lane_type(Frame *frame, const Size *dimensions, Type type)
{
    return bind_size(frame, dimensions[DIMENSION_KIND], type_kind(type)) &&
           bind_size(frame, dimensions[DIMENSION_WIDTH], (int)lane_bits(type)) &&
           bind_size(frame, dimensions[DIMENSION_SPACE], (int)address_space(type));
}

static inline const Size *dimensions_of(const Frame *frame, unsigned index)
{
    return frame->set->types.items[frame->scope->first_type + index].dimensions;
}

bool bind_type(Frame *frame, unsigned index, Type type)
{
    if (frame->known_types >> index & 1)
        return frame->types[index] == type;
    const Size *dimensions = dimensions_of(frame, index);
    frame->known_types |= 1U << index;
    frame->types[index] = type;
    return bind_lane_type(frame, dimensions, type) &&
           bind_size(frame, dimensions[DIMENSION_LANES], (int)lane_count(type));
}

/* Negative if it is not whole. */
static inline int size_value(const Frame *frame, Size size)
{
    int variable = frame->sizes[size.variable];
    int product = (variable == UNBOUND_SIZE ? 1 : variable) * size.multiplier;
    if (size.divisor == 1)
        return product + size.offset;
    return product % size.divisor ? -1 : product / size.divisor + size.offset;
}

static bool is_lane_type(unsigned kind, unsigned width)
{
    if (kind == KIND_FLOAT)
        return width == 16 || width == 32 || width == 64 || width == 80;
    return kind == KIND_VOID ? width == 0 : kind <= KIND_POINTER && width >= 1 && width <= 128;
}

static bool resolve_unknown_types(Frame *frame, bool is_one_lane)
{
    for (unsigned i = 0; i < frame->scope->type_count; i++) {
        if (frame->known_types >> i & 1)
            continue;
        const Size *dimensions = dimensions_of(frame, i);
        unsigned kind = size_value(frame, dimensions[DIMENSION_KIND]);
        unsigned width = size_value(frame, dimensions[DIMENSION_WIDTH]);
        unsigned lanes = is_one_lane ? 1 : size_value(frame, dimensions[DIMENSION_LANES]);
        if (!is_lane_type(kind, width) || lanes < 1 || lanes > MAX_LANES)
            return false;
        Type lane = kind == KIND_POINTER ? pointer_type(width, size_value(frame, dimensions[DIMENSION_SPACE]))
                    : kind == KIND_FLOAT ? float_type(width)
                    : kind == KIND_VOID  ? TYPE_VOID
                                         : integer_type(width);
        frame->types[i] = lanes > 1 ? vector_type(lane, lanes) : lane;
    }
    return true;
}

bool resolve_types(Frame *frame) { return resolve_unknown_types(frame, false); }

bool open_operation(Frame *frame, const RuleSet *set, const World *world, unsigned operation, const Type *operands,
                    Type result, bool is_one_lane)
{
    const Definition *definition = definition_at(set, operation);
    const Term *parameters = term_at(set, definition->scope.first_term);
    open_frame(frame, set, &definition->scope, world);
    frame->value_count = definition->operand_count;
    for (unsigned i = 0; i <= definition->operand_count; i++) {
        unsigned index = parameters[i].type; /* the term after the parameters has the result's type */
        Type type = i < definition->operand_count ? operands[i] : result;
        if (!is_one_lane) {
            if (!bind_type(frame, index, type))
                return false;
        } else if (!(frame->known_types >> index & 1)) {
            frame->known_types |= 1U << index;
            frame->types[index] = lane_type(type);
            if (!bind_lane_type(frame, dimensions_of(frame, index), type))
                return false;
        }
    }
    return resolve_unknown_types(frame, is_one_lane);
}

/* To a definition one lane is a scalar, so a vector of one lane fits none. */
bool fits_signature(const RuleSet *set, unsigned operation, const Type *operands, unsigned count, Type result)
{
    const Definition *definition = definition_at(set, operation);
    for (unsigned i = 0; i <= count; i++) {
        Type type = i < count ? operands[i] : result;
        if (is_vector(type) && lane_count(type) == 1)
            return false;
    }
    Frame frame;
    return count == definition->operand_count &&
           open_operation(&frame, set, NULL, operation, operands, result, false) &&
           all_hold(&frame, definition->constraints);
}

/* ---- Reading variables ---- */

static inline Wide read_lane(Frame *frame, const Value *value, unsigned lane)
{
    unsigned count = lane_count(value->type);
    lane = lane < count ? lane : lane % count;
    frame->read_poison |= value->poison >> lane & 1;
    return value_lane(value, lane);
}

static const Value *variable_in(const Frame *frame, const Term *variable, unsigned thread)
{
    bool has_threads = frame->world && frame->world->thread_count > 1;
    return frame->values[(has_threads ? thread * frame->value_count : 0) + variable->slot];
}

static inline const Value *own_variable(const Frame *frame, const Term *variable)
{
    return frame->world && frame->world->thread ? variable_in(frame, variable, frame->world->thread)
                                                : frame->values[variable->slot];
}

static Wide read_bits(Frame *frame, const Value *value, Wide offset, unsigned width)
{
    unsigned lane_width = lane_bits(value->type);
    Wide result = 0;
    for (unsigned done = 0; done < width && offset < type_bits(value->type);) {
        unsigned skipped = (unsigned)offset % lane_width;
        result |= read_lane(frame, value, (unsigned)offset / lane_width) >> skipped << done;
        done += lane_width - skipped;
        offset += lane_width - skipped;
    }
    return result & wide_mask(width);
}

static Wide unknown_value(Frame *frame)
{
    frame->is_unknown = true;
    return 0;
}

static Wide evaluate_selection(Frame *frame, const Term *term)
{
    const Term *variable = term_at(frame->set, term_operand(frame->set, term, 0));
    const Value *value = own_variable(frame, variable);
    Wide index = evaluate_lane(frame, term_operand(frame->set, term, 1));
    if (term->kind == TERM_BITS)
        return read_bits(frame, value, index, lane_bits(frame->types[term->type]));
    if (term->kind == TERM_INDEX)
        return read_lane(frame, value, (unsigned)(index % lane_count(value->type)));
    if (!frame->world || !frame->world->thread_count)
        return unknown_value(frame);
    return read_lane(frame, variable_in(frame, variable, (unsigned)(index % frame->world->thread_count)), frame->lane);
}

/* ---- Terms ---- */

/* The value of something that has no definition, or that only the world knows. */
static Wide ask_world(Frame *frame, const Definition *definition, const Wide *operands, Type type)
{
    const World *world = frame->world;
    if (definition->primitive == PRIMITIVE_THREAD || definition->primitive == PRIMITIVE_EXEC) {
        if (!world || !world->thread_count)
            return unknown_value(frame);
        return (definition->primitive == PRIMITIVE_EXEC ? world->exec : world->thread) & wide_mask(lane_bits(type));
    }
    if (!world || !world->opaque)
        return unknown_value(frame);
    return world->opaque(world->context, definition->number, operands, lane_type(type)) & wide_mask(lane_bits(type));
}

/* Kept out of line, as its frame is large and most calls are to primitives. */
__attribute__((noinline)) static Wide call_definition(Frame *caller, const Definition *definition, const Wide *operands,
                                                      const Type *types, Type type)
{
    static const uint8_t no_flags[1];
    Frame frame;
    Value values[MAX_OPERANDS];
    const Value *pointers[MAX_OPERANDS];
    if (!open_operation(&frame, caller->set, caller->world, definition->number, types, type, true))
        return unknown_value(caller);
    for (unsigned i = 0; i < definition->operand_count; i++) {
        values[i].type = lane_type(types[i]);
        values[i].is_splat = true;
        values[i].poison = 0;
        values[i].lanes[0] = operands[i];
        pointers[i] = &values[i];
    }
    frame.values = pointers;
    frame.value_count = 0;
    frame.flags = no_flags;
    frame.lane = caller->lane;
    Wide result = evaluate_lane(&frame, definition->value);
    caller->is_unknown |= frame.is_unknown;
    return result;
}

static Wide evaluate_call(Frame *frame, const Definition *definition, const TermId *operands, Type type)
{
    if (definition->primitive == PRIMITIVE_SELECT)
        return evaluate_lane(frame, operands[evaluate_lane(frame, operands[0]) ? 1 : 2]);
    Wide values[MAX_OPERANDS];
    Type types[MAX_OPERANDS];
    unsigned widths[MAX_OPERANDS];
    for (unsigned i = 0; i < definition->operand_count; i++) {
        values[i] = evaluate_lane(frame, operands[i]);
        types[i] = frame->types[term_at(frame->set, operands[i])->type];
        widths[i] = lane_bits(types[i]);
    }
    if (definition->primitive && definition->primitive < PRIMITIVE_READ)
        return evaluate_primitive(definition->primitive, values, widths, lane_bits(type));
    return definition->value ? call_definition(frame, definition, values, types, type)
                             : ask_world(frame, definition, values, type);
}

static Wide evaluate_repeat(Frame *frame, const Term *term)
{
    const TermId *operands = &frame->set->links.items[term->operands];
    Wide *locals = &frame->locals[term->value], outer[2];
    Wide count = evaluate_lane(frame, operands[0]), total = evaluate_lane(frame, operands[1]);
    if (count > MAX_ROUNDS)
        return unknown_value(frame);
    memcpy(outer, locals, sizeof outer); /* a `let` may put one loop inside another that has the same locals */
    for (Wide round = 0; round < count; round++) {
        locals[0] = round;
        locals[1] = total;
        total = evaluate_lane(frame, operands[2]);
    }
    memcpy(locals, outer, sizeof outer);
    return total;
}

static Wide evaluate_float(int64_t bits, unsigned width)
{
    return float_to_bits(float_from_bits((uint64_t)bits, 64), width);
}

__attribute__((noinline)) static Wide evaluate_rare(Frame *frame, const Term *term)
{
    const RuleSet *set = frame->set;
    Type type = frame->types[term->type];
    unsigned width = lane_bits(type);
    switch (term->kind) {
    case TERM_FLOAT: return evaluate_float(term->value, width);
    case TERM_SIZE: return (Wide)size_value(frame, term->size) & wide_mask(width);
    case TERM_LANE: return frame->lane & wide_mask(width);
    case TERM_CALL:
        return evaluate_call(frame, definition_at(set, term->operation), &set->links.items[term->operands], type);
    case TERM_INDEX:
    case TERM_BITS:
    case TERM_ACROSS: return evaluate_selection(frame, term);
    case TERM_REPEAT: return evaluate_repeat(frame, term);
    case TERM_LOCAL: return frame->locals[term->value] & wide_mask(width);
    }
    unsigned slot = term->operand_count ? term_at(set, term_operand(set, term, 0))->slot : 0;
    if (term->kind == TERM_FLAG)
        return (frame->flags[slot] & term->value) != 0;
    if (!frame->world || !frame->world->fact)
        return unknown_value(frame);
    return frame->world->fact(frame->world->context, (FactWord)term->value, slot) & wide_mask(width);
}

static Wide evaluate_inner(Frame *frame, const Term *term);

static inline Wide evaluate_term(Frame *frame, const Term *term)
{
    if (term->kind == TERM_VARIABLE)
        return read_lane(frame, own_variable(frame, term), frame->lane);
    if (term->kind == TERM_INTEGER)
        return (Wide)term->value & wide_mask(lane_bits(frame->types[term->type]));
    return evaluate_inner(frame, term);
}

static Wide evaluate_inner(Frame *frame, const Term *term)
{
    const RuleSet *set = frame->set;
    if (term->kind != TERM_CALL || !is_simple_primitive((Primitive)term->value))
        return evaluate_rare(frame, term);
    const Term *left = term_at(set, term_operand(set, term, 0)), *right = term_at(set, term_operand(set, term, 1));
    Wide first = evaluate_term(frame, left), second = evaluate_term(frame, right);
    return evaluate_simple((Primitive)term->value, first, second, lane_bits(frame->types[left->type]));
}

Wide evaluate_lane(Frame *frame, TermId id) { return evaluate_term(frame, term_at(frame->set, id)); }

bool all_hold(Frame *frame, TermList terms)
{
    for (unsigned i = 0; i < terms.count; i++)
        if (!evaluate_lane(frame, listed_term(frame->set, terms, i)))
            return false;
    return true;
}

/* ---- Constant expressions of rules ---- */

static bool is_same_in_every_lane(const Frame *frame, TermId id)
{
    const Term *term = term_at(frame->set, id);
    if (term->traits & (TERM_IS_FIXED | TERM_READS_LANE))
        return term->traits & TERM_IS_FIXED;
    if (term->kind == TERM_VARIABLE)
        return own_variable(frame, term)->is_splat;
    for (unsigned i = 0; i < term->operand_count && term->kind != TERM_FACT && term->kind != TERM_FLAG; i++)
        if (!is_same_in_every_lane(frame, term_operand(frame->set, term, i)))
            return false;
    return true;
}

void evaluate_constant(Frame *frame, TermId id, Value *result)
{
    result->type = frame->types[term_at(frame->set, id)->type];
    result->poison = 0;
    result->is_splat = !is_vector(result->type) || is_same_in_every_lane(frame, id);
    for (frame->lane = result->is_splat ? 1 : lane_count(result->type); frame->lane > 0;) {
        frame->lane--;
        result->lanes[frame->lane] = evaluate_lane(frame, id);
    }
}

unsigned guard_lane_count(const Frame *frame, const Rule *rule)
{
    unsigned count = 1;
    for (unsigned slot = 0; slot < rule->matched.count; slot++) {
        const Term *term = term_at(frame->set, listed_term(frame->set, rule->matched, slot));
        if (term->traits & TERM_IS_CONSTANT && lane_count(frame->types[term->type]) > count)
            count = lane_count(frame->types[term->type]);
    }
    return count;
}

Wide evaluate_in_all_lanes(Frame *frame, const Rule *rule, TermId id)
{
    frame->lane = 0;
    Wide common = evaluate_lane(frame, id);
    unsigned count = common ? guard_lane_count(frame, rule) : 1;
    if (count > 1 && !is_same_in_every_lane(frame, id))
        for (frame->lane = 1; frame->lane < count && common; frame->lane++)
            common &= evaluate_lane(frame, id);
    frame->lane = 0;
    return common;
}

bool guard_holds(Frame *frame, const Rule *rule, TermId guard)
{
    return evaluate_in_all_lanes(frame, rule, guard) && !frame->is_unknown;
}

/* ---- Whole operations ---- */

static bool is_true_or_poison(Frame *frame, TermId condition)
{
    frame->read_poison = false;
    return condition && (evaluate_lane(frame, condition) || frame->read_poison);
}

static Wide evaluate_own_value(Frame *frame, const Definition *definition, Type type)
{
    if (definition->value)
        return evaluate_lane(frame, definition->value);
    TermId parameters[MAX_OPERANDS];
    for (unsigned i = 0; i < definition->operand_count; i++)
        parameters[i] = definition->scope.first_term + i;
    return evaluate_call(frame, definition, parameters, type);
}

Evaluation evaluate_operation(const RuleSet *set, const World *world, unsigned operation, unsigned flags,
                              const Value *const *operands, Value *result)
{
    const Definition *definition = definition_at(set, operation);
    if (result->type == TYPE_VOID || definition->is_variadic || (!definition->value && !definition->is_lane_wise))
        return EVALUATION_UNKNOWN;
    Type types[MAX_OPERANDS];
    result->is_splat = definition->is_lane_wise;
    for (unsigned i = 0; i < definition->operand_count; i++) {
        const Value *operand = operands[(world ? world->thread * definition->operand_count : 0) + i];
        types[i] = operand->type;
        result->is_splat &= operand->is_splat && !operand->poison;
    }
    Frame frame;
    if (!open_operation(&frame, set, world, operation, types, result->type, false))
        return EVALUATION_ILL_TYPED;
    frame.values = operands;
    frame.flags = &(uint8_t){flags};
    result->poison = 0;
    bool is_undefined = false;
    for (unsigned count = result->is_splat ? 1 : lane_count(result->type); frame.lane < count; frame.lane++) {
        frame.read_poison = false;
        result->lanes[frame.lane] = evaluate_own_value(&frame, definition, result->type);
        bool is_poison = frame.read_poison && definition->primitive != PRIMITIVE_FREEZE;
        if (is_poison || is_true_or_poison(&frame, definition->poison))
            result->poison |= result->is_splat ? low_mask(lane_count(result->type)) : (uint64_t)1 << frame.lane;
        is_undefined |= is_true_or_poison(&frame, definition->undefined);
    }
    return frame.is_unknown ? EVALUATION_UNKNOWN : is_undefined ? EVALUATION_UNDEFINED : EVALUATED;
}
