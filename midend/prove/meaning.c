/* Expands terms into formulas, one lane at a time and only as far as they are read.
 *
 * What has no definition is an unknown function of its operands, and memory is an unknown function of the address.
 * Two sides agree on all of memory if they agree on one unknown address, the probe. */
#include "prove/meaning.h"

/* The choices that belong to no term, told apart by `Unknown.subject`. A frozen value's is its poison condition. */
enum { CHOICE_PROBE = NO_EXPRESSION, CHOICE_NAN = FALSE_EXPRESSION };

/* One evaluation of a definition, or of the constant terms of the rule. */
typedef struct {
    Meaning *meaning;
    Frame frame;
    unsigned thread;
    const Term *node;      /* whose operands the parameters are; */
    const Lane *arguments; /* or their values, in a call on single lanes; or neither, in the rule itself */
    Expression locals[MAX_LOCALS];
    Lane *known; /* by term */
} Call;

static Lane evaluate(Call *call, TermId id);

static Lane plain(Expression value) { return (Lane){value, FALSE_EXPRESSION, FALSE_EXPRESSION}; }

/* `value`, which has read both lanes. */
static Lane after(Formula *formula, Expression value, Lane first, Lane second)
{
    return (Lane){value, make_or(formula, first.poison, second.poison),
                  make_or(formula, first.touches, second.touches)};
}

static Lane choose(Formula *formula, Expression condition, Lane if_true, Lane if_false)
{
    return (Lane){make_select(formula, condition, if_true.value, if_false.value),
                  make_select(formula, condition, if_true.poison, if_false.poison),
                  make_select(formula, condition, if_true.touches, if_false.touches)};
}

static Type type_in(const Frame *frame, TermId id) { return frame->types[term_at(frame->set, id)->type]; }

static Expression choice(Formula *formula, uint32_t subject, unsigned width)
{
    return make_unknown(formula, (Unknown){.subject = subject, .role = ROLE_CHOICE}, width);
}

Expression exec_mask(Formula *formula) { return make_unknown(formula, (Unknown){.role = ROLE_EXEC}, WAVE_THREADS); }

static Call open_call(Meaning *meaning, const Frame *frame, unsigned lane, unsigned thread)
{
    Call call = {.meaning = meaning, .frame = *frame, .thread = thread};
    call.frame.lane = lane;
    call.known = arena_array(meaning->formula->arena, Lane, frame->scope->term_count);
    return call;
}

/* ---- Reading variables ---- */

static Lane read_variable(Call *call, TermId variable, unsigned lane, unsigned thread)
{
    const RuleSet *set = call->frame.set;
    unsigned slot = term_at(set, variable)->slot;
    if (call->arguments)
        return plain(call->arguments[slot].value);
    Lane read = term_lane(call->meaning, call->node ? term_operand(set, call->node, slot) : variable, lane, thread);
    read.touches = FALSE_EXPRESSION; /* that was the operand's doing */
    return read;
}

static Lane read_indexed(Call *call, TermId variable, Expression index, bool is_thread)
{
    Formula *formula = call->meaning->formula;
    unsigned count = is_thread ? WAVE_THREADS : lane_count(type_in(&call->frame, variable));
    call->meaning->reads_threads |= is_thread;
    index = make_resize(formula, index, 8);
    index = make_with(formula, PRIMITIVE_UREM, index, count);
    Lane result = {0};
    for (unsigned i = 0; i < count; i++) {
        if (is_known(formula, index) && form_at(formula, index)->value != i)
            continue;
        Lane read = read_variable(call, variable, is_thread ? call->frame.lane : i, is_thread ? i : call->thread);
        result = result.value ? choose(formula, make_with(formula, PRIMITIVE_EQ, index, i), read, result) : read;
    }
    return result;
}

static Lane read_bits(Call *call, TermId variable, Expression offset, unsigned width)
{
    Formula *formula = call->meaning->formula;
    Type type = type_in(&call->frame, variable);
    unsigned step = lane_bits(type), room = step > width ? step : width;
    offset = width_of(formula, offset) < 32 ? make_resize(formula, offset, 32) : offset;
    Lane nothing = plain(make_constant(formula, 0, width)), result = nothing;
    for (unsigned start = 0; start < type_bits(type); start += step) {
        Expression first = make_constant(formula, start, width_of(formula, offset));
        Expression down = make_binary(formula, PRIMITIVE_SUB, offset, first),
                   up = make_binary(formula, PRIMITIVE_SUB, first, offset);
        Expression is_above = make_binary(formula, PRIMITIVE_ULT, offset, first);
        Expression overlaps = make_select(formula, is_above, make_with(formula, PRIMITIVE_ULT, up, width),
                                          make_with(formula, PRIMITIVE_ULT, down, step));
        if (overlaps == FALSE_EXPRESSION)
            continue;
        Lane part = read_variable(call, variable, start / step, call->thread);
        Expression bits = make_resize(formula, part.value, room);
        bits = make_select(formula, is_above, make_binary(formula, PRIMITIVE_SHL, bits, make_resize(formula, up, room)),
                           make_binary(formula, PRIMITIVE_LSHR, bits, make_resize(formula, down, room)));
        part.value = make_resize(formula, bits, width);
        part = choose(formula, overlaps, part, nothing);
        result = after(formula, make_or(formula, result.value, part.value), result, part);
    }
    return result;
}

/* How far the probe lies past `address`. */
static Expression probe_offset(Formula *formula, Expression address)
{
    Expression probe = make_resize(formula, choice(formula, CHOICE_PROBE, ADDRESS_BITS), width_of(formula, address));
    return make_resize(formula, make_binary(formula, PRIMITIVE_SUB, probe, address), ADDRESS_BITS);
}

static Lane read_memory(Formula *formula, Expression address, unsigned width)
{
    Lane result = plain(make_constant(formula, 0, width));
    for (unsigned bit = 0; bit < width; bit += 8) {
        Expression byte =
            make_apply(formula, make_constant(formula, 0, 8), make_with(formula, PRIMITIVE_ADD, address, bit / 8), 8);
        result.value =
            make_or(formula, result.value, make_with(formula, PRIMITIVE_SHL, make_resize(formula, byte, width), bit));
    }
    result.touches = make_with(formula, PRIMITIVE_ULT, probe_offset(formula, address), (width + 7) / 8);
    return result;
}

/* ---- Calls ---- */

/* Functions of several operands are curried, through values wide enough to lose nothing that a formula could see. */
static Expression apply_unknown(Formula *formula, uint64_t function, const Expression *operands, unsigned count,
                                unsigned width)
{
    Expression partial = make_constant(formula, function, 64);
    for (unsigned i = 0; i < count; i++)
        partial = make_apply(formula, partial, operands[i], 64);
    return make_apply(formula, partial, TRUE_EXPRESSION, width);
}

static Lane apply_primitive(Call *call, const Definition *definition, const Lane *arguments, unsigned width)
{
    Formula *formula = call->meaning->formula;
    Form form = {.op = definition->primitive, .width = width, .count = definition->operand_count};
    if (form.op == PRIMITIVE_READ)
        return read_memory(formula, arguments[0].value, width);
    if (form.op == PRIMITIVE_THREAD || form.op == PRIMITIVE_EXEC) {
        call->meaning->reads_threads = true;
        return plain(form.op == PRIMITIVE_EXEC ? make_resize(formula, exec_mask(formula), width)
                                               : make_constant(formula, call->thread, width));
    }
    if (form.op == PRIMITIVE_FREEZE)
        return plain(arguments[0].value);
    for (unsigned i = 0; i < form.count; i++)
        form.operands[i] = arguments[i].value;
    if (can_round(form.op))
        form.operands[form.count++] = make_with(formula, PRIMITIVE_OR, choice(formula, CHOICE_NAN, width),
                                                infinity_bits(width) | quiet_bit(width));
    return plain(make_form(formula, form));
}

static Lane apply(Call *caller, const Definition *definition, const TermId *operands, Type type)
{
    Formula *formula = caller->meaning->formula;
    if (definition->primitive == PRIMITIVE_SELECT) {
        Lane condition = evaluate(caller, operands[0]);
        Lane chosen =
            is_known(formula, condition.value)
                ? evaluate(caller, operands[condition.value == TRUE_EXPRESSION ? 1 : 2])
                : choose(formula, condition.value, evaluate(caller, operands[1]), evaluate(caller, operands[2]));
        return after(formula, chosen.value, condition, chosen);
    }
    Lane arguments[MAX_OPERANDS] = {0}, reads = plain(NO_EXPRESSION), result;
    Expression values[MAX_OPERANDS];
    Type types[MAX_OPERANDS];
    for (unsigned i = 0; i < definition->operand_count; i++) {
        arguments[i] = evaluate(caller, operands[i]);
        values[i] = arguments[i].value;
        types[i] = type_in(&caller->frame, operands[i]);
        reads = after(formula, NO_EXPRESSION, reads, arguments[i]);
    }
    Frame frame;
    if (definition->primitive) {
        result = apply_primitive(caller, definition, arguments, lane_bits(type));
    } else if (definition->value &&
               open_operation(&frame, caller->frame.set, NULL, definition->number, types, type, true)) {
        Call call = open_call(caller->meaning, &frame, caller->frame.lane, caller->thread);
        call.arguments = arguments;
        result = evaluate(&call, definition->value);
    } else {
        result = plain(apply_unknown(formula, definition->number, values, definition->operand_count, lane_bits(type)));
    }
    return after(formula, result.value, reads, result);
}

static Lane evaluate_repeat(Call *outer, const Term *term)
{
    const TermId *operands = &outer->frame.set->links.items[term->operands];
    Formula *formula = outer->meaning->formula;
    Wide count = form_at(formula, evaluate(outer, operands[0]).value)->value;
    Lane total = evaluate(outer, operands[1]);
    Call round = *outer;
    round.known = arena_raw_array(formula->arena, Lane, outer->frame.scope->term_count);
    for (unsigned i = 0; i < count && i < MAX_ROUNDS; i++) {
        memset(round.known, 0, outer->frame.scope->term_count * sizeof(Lane));
        round.locals[term->value] = make_constant(formula, i, 32);
        round.locals[term->value + 1] = total.value;
        Lane next = evaluate(&round, operands[2]);
        total = after(formula, next.value, total, next);
    }
    return total;
}

/* ---- Flags and facts ---- */

unsigned guard_lanes(const Meaning *meaning)
{
    return meaning->is_lane_wise ? 1 : guard_lane_count(&meaning->frame, meaning->rule);
}

/* The flags of a result are an or of choices. Taking that apart keeps each flag clear of the others' conditions. */
static Expression has_bit(Formula *formula, Expression flags, unsigned flag)
{
    Form form = *form_at(formula, flags);
    if (form.op == PRIMITIVE_OR)
        return make_or(formula, has_bit(formula, form.operands[0], flag), has_bit(formula, form.operands[1], flag));
    if (form.op == PRIMITIVE_SELECT)
        return make_select(formula, form.operands[0], has_bit(formula, form.operands[1], flag),
                           has_bit(formula, form.operands[2], flag));
    return make_with(formula, PRIMITIVE_NE, make_with(formula, PRIMITIVE_AND, flags, flag), 0);
}

/* Whether a node of the rule has the flag. An optional flag that nothing can observe only makes the pattern more
 * poisonous, so it is taken to be clear. */
static Expression has_flag(Meaning *meaning, const Term *node, unsigned flag)
{
    Formula *formula = meaning->formula;
    const RuleSet *set = meaning->frame.set;
    if (node->flags & flag)
        return TRUE_EXPRESSION;
    if (node->traits & TERM_IS_MATCHED) {
        bool may_carry = node->kind != TERM_CALL || definition_at(set, node->operation)->flags & flag;
        Unknown unknown = {listed_term(set, meaning->rule->matched, node->slot), ROLE_FLAG, (uint8_t)flag, 0, 0};
        return may_carry && meaning->exposed >> node->slot & 1 ? make_unknown(formula, unknown, 1) : FALSE_EXPRESSION;
    }
    Expression is_set = node->more_flags ? TRUE_EXPRESSION : FALSE_EXPRESSION;
    for (unsigned lane = 0; lane < guard_lanes(meaning) && node->more_flags; lane++)
        is_set = make_and(formula, is_set, has_bit(formula, term_lane(meaning, node->more_flags, lane, 0).value, flag));
    return is_set;
}

/* Facts get no more bits than they can use, which keeps an exhaustive search small. */
static Expression fact_of(Call *call, const Term *term)
{
    TermId subject = term_operand(call->frame.set, term, 0);
    unsigned width = lane_bits(type_in(&call->frame, subject));
    if (term->value == FACT_SIGN_BITS || term->value == FACT_MAX_POPCOUNT)
        width = floor_log2(width) + 1;
    else if (term->value == FACT_FLOAT_CLASSES || term->value == FACT_NEVER_POISON)
        width = term->value == FACT_FLOAT_CLASSES ? 10 : 1;
    return make_unknown(call->meaning->formula, (Unknown){subject, ROLE_FACT, (uint8_t)term->value, 0, 0}, width);
}

static Lane evaluate_afresh(Call *call, TermId id)
{
    const RuleSet *set = call->frame.set;
    const Term *term = term_at(set, id);
    Formula *formula = call->meaning->formula;
    const TermId *operands = &set->links.items[term->operands];
    unsigned width = lane_bits(type_in(&call->frame, id));
    switch ((TermKind)term->kind) {
    case TERM_VARIABLE: return read_variable(call, id, call->frame.lane, call->thread);
    case TERM_CALL: return apply(call, definition_at(set, term->operation), operands, type_in(&call->frame, id));
    case TERM_INDEX:
    case TERM_ACROSS:
    case TERM_BITS: {
        Lane index = evaluate(call, operands[1]);
        Lane read = term->kind == TERM_BITS ? read_bits(call, operands[0], index.value, width)
                                            : read_indexed(call, operands[0], index.value, term->kind == TERM_ACROSS);
        return after(formula, read.value, index, read);
    }
    case TERM_REPEAT: return evaluate_repeat(call, term);
    case TERM_LOCAL: return plain(make_resize(formula, call->locals[term->value], width));
    case TERM_FACT: return plain(make_resize(formula, fact_of(call, term), width));
    case TERM_FLAG: {
        const Term *node = term->operand_count ? term_at(set, operands[0]) : call->node;
        return plain(node ? has_flag(call->meaning, node, (unsigned)term->value) : FALSE_EXPRESSION);
    }
    default: return plain(make_constant(formula, evaluate_lane(&call->frame, id), width));
    }
}

static Lane evaluate(Call *call, TermId id)
{
    Lane *known = &call->known[id - call->frame.scope->first_term];
    if (!known->value)
        *known = evaluate_afresh(call, id);
    return *known;
}

/* ---- Nodes ---- */

static Call open_node(Meaning *meaning, TermId id, unsigned lane, unsigned thread)
{
    const RuleSet *set = meaning->frame.set;
    const Term *term = term_at(set, id);
    Type types[MAX_OPERANDS];
    for (unsigned i = 0; i < term->operand_count; i++)
        types[i] = type_in(&meaning->frame, term_operand(set, term, i));
    Frame frame;
    open_operation(&frame, set, NULL, term->operation, types, type_in(&meaning->frame, id), false);
    Call call = open_call(meaning, &frame, lane, thread);
    call.node = term;
    return call;
}

static Expression is_true_or_poison(Call *call, TermId condition)
{
    Lane lane = condition ? evaluate(call, condition) : plain(FALSE_EXPRESSION);
    return make_or(call->meaning->formula, lane.value, lane.poison);
}

static unsigned widest_operand(const Meaning *meaning, const Term *term)
{
    unsigned most = 1;
    for (unsigned i = 0; i < term->operand_count; i++) {
        unsigned count = lane_count(type_in(&meaning->frame, term_operand(meaning->frame.set, term, i)));
        most = count > most ? count : most;
    }
    return most;
}

static Lane store_effect(Meaning *meaning, TermId id, const Definition *definition, unsigned thread)
{
    Formula *formula = meaning->formula;
    Lane effect = plain(make_constant(formula, 0, 9));
    for (unsigned lane = 0; lane < widest_operand(meaning, term_at(meaning->frame.set, id)); lane++) {
        Call call = open_node(meaning, id, lane, thread);
        Lane stored = evaluate(&call, definition->value), address = evaluate(&call, definition->address);
        Lane enabled = definition->enabled ? evaluate(&call, definition->enabled) : plain(TRUE_EXPRESSION);
        unsigned width = (unsigned)align_up(width_of(formula, stored.value), 8);
        Expression offset = probe_offset(formula, address.value);
        Expression shift = make_with(formula, PRIMITIVE_SHL, make_resize(formula, offset, width), 3);
        Expression byte = make_binary(formula, PRIMITIVE_LSHR, make_resize(formula, stored.value, width), shift);
        Expression is_hit = make_and(formula, enabled.value, make_with(formula, PRIMITIVE_ULT, offset, width / 8));
        effect.value = make_select(
            formula, is_hit, make_with(formula, PRIMITIVE_OR, make_resize(formula, byte, 9), 0x100), effect.value);
        effect = after(
            formula, effect.value, effect,
            after(formula, NO_EXPRESSION, enabled,
                  choose(formula, enabled.value, after(formula, stored.value, stored, address), plain(stored.value))));
    }
    return effect;
}

/* An operation with no definition, whose every lane may depend on every lane of its operands. */
static Lane opaque_lane(Call *call, const Definition *definition, unsigned width)
{
    Formula *formula = call->meaning->formula;
    Expressions values = {0};
    Lane reads = plain(NO_EXPRESSION);
    for (TermId parameter = definition->scope.first_term;
         parameter - definition->scope.first_term < definition->operand_count; parameter++)
        for (unsigned lane = 0; lane < lane_count(type_in(&call->frame, parameter)); lane++) {
            Lane read = read_variable(call, parameter, lane, call->thread);
            reads = after(formula, NO_EXPRESSION, reads, read);
            list_push(formula->arena, &values, read.value);
        }
    reads.value = apply_unknown(formula, pair_key(call->frame.lane + 1, definition->number), values.items, values.count,
                                width ? width : 9);
    return reads;
}

static Lane node_lane(Meaning *meaning, TermId id, unsigned lane, unsigned thread)
{
    Formula *formula = meaning->formula;
    const Definition *definition = definition_at(meaning->frame.set, term_at(meaning->frame.set, id)->operation);
    if (definition->address)
        return store_effect(meaning, id, definition, thread);
    Type type = type_in(&meaning->frame, id);
    Call call = open_node(meaning, id, lane, thread);
    TermId parameters[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < definition->operand_count; i++)
        parameters[i] = definition->scope.first_term + i;
    Lane result = definition->value                               ? evaluate(&call, definition->value)
                  : definition->is_lane_wise && type != TYPE_VOID ? apply(&call, definition, parameters, type)
                                                                  : opaque_lane(&call, definition, lane_bits(type));
    if (definition->primitive == PRIMITIVE_FREEZE)
        return plain(make_select(formula, result.poison, choice(formula, result.poison + CHOICE_NAN, lane_bits(type)),
                                 result.value));
    result.poison = make_or(formula, result.poison, is_true_or_poison(&call, definition->poison));
    return result;
}

static Lane variable_lane(Meaning *meaning, TermId id, unsigned lane, unsigned thread)
{
    Formula *formula = meaning->formula;
    Type type = type_in(&meaning->frame, id);
    bool is_constant = term_at(meaning->frame.set, id)->traits & TERM_IS_CONSTANT;
    Unknown unknown = {id, is_constant ? ROLE_CONSTANT : ROLE_VALUE, is_float(type), (uint8_t)lane, (uint8_t)thread};
    Lane result = plain(make_unknown(formula, unknown, lane_bits(type)));
    unknown.role = ROLE_POISON;
    result.value = is_float(type) ? mend_float(formula, result.value) : result.value;
    result.poison = is_constant ? FALSE_EXPRESSION : make_unknown(formula, unknown, 1);
    return result;
}

Lane term_lane(Meaning *meaning, TermId id, unsigned lane, unsigned thread)
{
    const Term *term = term_at(meaning->frame.set, id);
    bool is_constant = term->traits & TERM_IS_CONSTANT;
    if (!is_constant || term->kind == TERM_VARIABLE)
        lane %= lane_count(type_in(&meaning->frame, id));
    thread = is_constant ? 0 : thread;
    uint64_t place = pair_key(id, lane * WAVE_THREADS + thread);
    uint32_t index = table_get(&meaning->lanes_by_place, place);
    if (index)
        return meaning->lanes.items[index - 1];
    Lane result;
    if (term->kind == TERM_VARIABLE) {
        result = variable_lane(meaning, id, lane, thread);
    } else if (is_constant) {
        Call call = open_call(meaning, &meaning->frame, lane, 0);
        result = evaluate(&call, id);
    } else {
        result = node_lane(meaning, id, lane, thread);
    }
    list_push(meaning->formula->arena, &meaning->lanes, result);
    *table_slot(meaning->formula->arena, &meaning->lanes_by_place, place) = meaning->lanes.count;
    return result;
}

Expression undefined_lane(Meaning *meaning, TermId id, unsigned lane, unsigned thread)
{
    TermId condition = definition_at(meaning->frame.set, term_at(meaning->frame.set, id)->operation)->undefined;
    if (!condition)
        return FALSE_EXPRESSION;
    Call call = open_node(meaning, id, lane, thread);
    return is_true_or_poison(&call, condition);
}

unsigned lanes_to_check(const Meaning *meaning, TermId id)
{
    return meaning->is_lane_wise ? 1 : lane_count(type_in(&meaning->frame, id));
}
