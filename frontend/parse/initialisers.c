/* Initialisers (C17 6.7.9), flattened to a list of parts by offset. A stack of levels follows the current object
 * through designators and omitted braces. Static and automatic objects share all of it. */
#include "parse/parser.h"

enum { RANGE_PART_LIMIT = 1 << 25, UNDESIGNATED = INT32_MAX };

typedef struct {
    Parser *parser;
    bool is_static, has_overrides;
    uint32_t first_level; /* those before it belong to initialisers around this one */
    uint64_t extent_in_bits;
    uint64_t length;           /* of the outermost array, as far as it has been reached */
    Table union_members;       /* 1 + the member last chosen, for each union met */
    List(UnionChoice) choices; /* in order, for a range to repeat */
} Initialising;

/* How much had been noted at some point. */
typedef struct {
    uint32_t part_count, choice_count;
} Mark;

static void add_part(Initialising *state, InitialPart part)
{
    uint64_t start = part.offset * 8 + (part.bit_field ? part.bit_field->bit_offset : 0);
    uint64_t size = part.type->is_complete || !part.value ? part.type->size : part.value->type->size;
    uint64_t end = start + (part.bit_field ? part.bit_field->bit_width : size * 8);
    state->has_overrides |= start < state->extent_in_bits;
    if (end > state->extent_in_bits)
        state->extent_in_bits = end;
    list_push(NULL, &state->parser->parts, part);
}

static void clear_if_written(Initialising *state, CType *type, uint64_t offset)
{
    if (offset * 8 < state->extent_in_bits)
        add_part(state, (InitialPart){.offset = offset, .type = type});
}

/* Returns 1 + the member that was chosen before, or 0. */
static uint32_t note_choice(Initialising *state, UnionChoice choice)
{
    Arena *arena = state->parser->sema.arena;
    uint32_t *chosen = table_slot(arena, &state->union_members, hash_step(choice.offset, (uintptr_t)choice.type->tag));
    uint32_t earlier = *chosen;
    *chosen = choice.member_index + 1;
    list_push(arena, &state->choices, choice);
    return earlier;
}

static bool is_string_for(const CType *type, const Expression *value)
{
    return value->kind == EXPRESSION_STRING && type->kind == C_ARRAY && is_integer_ctype(type->base) &&
           type->base->kind != C_BOOL && type->base->size == value->type->base->size;
}

/* Looks through the conversions that keep every byte. */
static const Expression *without_copying(const Expression *value)
{
    while (value->kind == EXPRESSION_REINTERPRET ||
           (value->kind == EXPRESSION_CONVERT && value->left->type->plain == value->type))
        value = value->left;
    return value;
}

/* GNU C lets a static object copy a compound literal or a const object. */
static const Initialiser *constant_source(const Expression *value)
{
    value = without_copying(value);
    if (value->kind != EXPRESSION_ENTITY && value->kind != EXPRESSION_LITERAL)
        return NULL;
    const Entity *object = value->entity;
    bool is_fixed =
        !object->name || (object->type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)) == QUALIFIER_CONST;
    return is_fixed && object->kind != ENTITY_FUNCTION ? object->initialiser : NULL;
}

/* A copy brings its source's choices of union members with it. */
static void copy_choices(Initialising *state, const Initialiser *source, InitialPart copy)
{
    for (uint32_t i = 0; i < source->choice_count; i++) {
        UnionChoice choice = source->choices[i];
        if (choice.offset >= copy.type->size)
            continue;
        choice.offset += copy.offset;
        note_choice(state, choice);
    }
}

static void add_static_part(Initialising *state, InitialPart part)
{
    AddressConstant address;
    const Expression *value = part.value;
    if (!value || is_literal_constant(value) || is_string_for(part.type, value) ||
        (!part.bit_field && evaluate_address(value, &address))) {
        add_part(state, part);
        return;
    }
    const Initialiser *source = constant_source(value);
    if (!source || part.bit_field)
        fail(&state->parser->sema, value->position, "this initialiser is not a constant");
    enter_nesting(state->parser);
    clear_if_written(state, part.type, part.offset);
    copy_choices(state, source, part);
    for (uint32_t i = 0; i < source->part_count; i++) {
        InitialPart copied = source->parts[i];
        if (copied.offset >= part.type->size) /* in a flexible array, which is not copied */
            continue;
        copied.offset += part.offset;
        add_static_part(state, copied);
    }
    leave_nesting(state->parser);
}

static void store_value(Initialising *state, InitialPart part, Expression *value)
{
    Sema *sema = &state->parser->sema;
    if (is_string_for(part.type, value)) {
        if (part.type->is_complete && value->type->length - 1 > part.type->length)
            report_warning(sema->diagnostics, value->position, "this string is too long for '%s'",
                           spell(sema, part.type));
    } else if (part.type->kind != C_ARRAY) {
        value = convert_implicitly(sema, value, part.type, "an initialisation");
    } else if (!are_compatible_unqualified(part.type, value->type) || !constant_source(value) || value->entity->name) {
        fail(sema, value->position, "an array must be initialised with a list in braces%s",
             is_integer_ctype(part.type->base) ? " or a suitable string" : "");
    }
    part.value = value;
    if (state->is_static) {
        add_static_part(state, part);
        return;
    }
    add_part(state, part);
    const Expression *copied = without_copying(value);
    if (copied->kind == EXPRESSION_LITERAL && copied->entity->initialiser)
        copy_choices(state, copied->entity->initialiser, part);
}

/* ---- The current object ---- */

static bool has_members(const CType *type) { return type->kind == C_STRUCT || type->kind == C_UNION; }
static bool has_elements(const CType *type)
{
    return has_members(type) || type->kind == C_ARRAY || type->kind == C_VECTOR;
}

/* Moves past unnamed bit-fields, and says whether the level has an element left. */
static bool settle(InitialLevel *level)
{
    const CType *type = level->type;
    if (!has_members(type))
        return !type->is_complete || level->index < (has_elements(type) ? type->length : 1);
    const Member *members = type->tag->members;
    while (level->index < type->tag->member_count && members[level->index].is_bit_field && !members[level->index].name)
        level->index++;
    return level->index < type->tag->member_count;
}

static void step(InitialLevel *level)
{
    level->index = level->type->kind == C_UNION ? level->type->tag->member_count : level->index + 1;
}

/* What another member of the union was given is dropped. */
static void choose_member(Initialising *state, UnionChoice choice)
{
    uint32_t earlier = note_choice(state, choice);
    if (earlier && earlier != choice.member_index + 1)
        clear_if_written(state, choice.type, choice.offset);
    /* What is left out of another member than the first has null pointers in places of its own. */
    const Member *member = &choice.type->tag->members[choice.member_index];
    if (earlier != choice.member_index + 1 && holds_short_pointer(choice.type) && is_aggregate(member->type))
        add_part(state, (InitialPart){.offset = choice.offset, .type = member->type});
}

/* Whether the object can grow past the end of the innermost level, as a flexible array needs. */
static bool has_room_after(const Initialising *state)
{
    const Parser *parser = state->parser;
    for (uint32_t i = state->first_level; i + 1 < parser->levels.count; i++) {
        const CType *outer = parser->levels.items[i].type;
        if (outer->kind == C_ARRAY || (outer->kind == C_STRUCT && outer->tag->member_count > 1))
            return false;
    }
    return state->is_static;
}

static InitialPart current_element(Initialising *state)
{
    Sema *sema = &state->parser->sema;
    const InitialLevel *level = &list_last(&state->parser->levels);
    CType *type = level->type;
    if (!has_elements(type))
        return (InitialPart){.offset = level->offset, .type = type, .bit_field = level->bit_field};
    if (!has_members(type))
        return (InitialPart){.offset = level->offset + level->index * type->base->size, .type = type->base};
    if (type->kind == C_UNION)
        choose_member(state, (UnionChoice){type, level->offset, (uint32_t)level->index});
    const Member *member = &type->tag->members[level->index];
    if (!member->type->is_complete && !has_room_after(state) &&
        !(is_at(state->parser, '{') && look_ahead(state->parser).kind == '}'))
        fail(sema, here(state->parser), "only a static structure's own flexible array can be initialised");
    return (InitialPart){level->offset + member->offset, member->type, member->is_bit_field ? member : NULL, NULL};
}

static InitialLevel *enter_element(Parser *parser, InitialPart element)
{
    list_push(NULL, &parser->levels,
              (InitialLevel){.type = element.type, .bit_field = element.bit_field, .offset = element.offset});
    return &list_last(&parser->levels);
}

static void designate_member(Initialising *state, Name name, SourcePosition position)
{
    Parser *parser = state->parser;
    for (InitialLevel *level = &list_last(&parser->levels);; level = enter_element(parser, current_element(state))) {
        const Member *member = require_member(&parser->sema, level->type, name, position);
        level->index = (uint64_t)(member - level->type->tag->members);
        if (member->name)
            return;
    }
}

static void parse_index_designator(Initialising *state)
{
    Parser *parser = state->parser;
    Sema *sema = &parser->sema;
    SourcePosition position = advance(parser).position;
    SignedWide first = constant_value(parse_integer_constant(parser, "an array designator"));
    SignedWide last =
        accept(parser, TOKEN_ELLIPSIS) ? constant_value(parse_integer_constant(parser, "an array designator")) : first;
    expect(parser, ']');
    InitialLevel *level = &list_last(&parser->levels);
    const CType *type = level->type;
    if (type->kind != C_ARRAY && type->kind != C_VECTOR)
        fail(sema, position, "an index cannot designate part of '%s'", spell(sema, type));
    uint64_t limit = type->is_complete ? type->length : OBJECT_SIZE_LIMIT / (type->base->size + 1);
    if (first < 0 || last < first || last >= limit)
        fail(sema, position, "this designator lies outside '%s'", spell(sema, type));
    level->index = (uint64_t)first;
    level->repeats = (uint64_t)(last - first);
    level->first_choice = state->choices.count;
}

static void parse_designation(Initialising *state)
{
    Parser *parser = state->parser;
    if (is_at(parser, TOKEN_IDENTIFIER)) { /* the old GNU form, `name: value` */
        Token name = advance(parser);
        advance(parser);
        designate_member(state, name.name, name.position);
        return;
    }
    for (;;) {
        if (is_at(parser, '[')) {
            parse_index_designator(state);
        } else {
            SourcePosition position = advance(parser).position;
            designate_member(state, expect_identifier(parser), position);
        }
        if (!is_at(parser, '[') && !is_at(parser, '.'))
            break;
        enter_element(parser, current_element(state));
    }
    accept(parser, '=');
}

/* Copies what was noted from `mark` on to the rest of a range. Each value is still evaluated once. */
static void repeat_parts(Initialising *state, const InitialLevel *level, Mark mark)
{
    Parser *parser = state->parser;
    uint32_t end = parser->parts.count, choice_end = state->choices.count;
    if ((Wide)level->repeats * (end - mark.part_count + choice_end - mark.choice_count + 1) + end > RANGE_PART_LIMIT)
        fail(&parser->sema, here(parser), "this range is too long: the limit is %d values", RANGE_PART_LIMIT);
    uint64_t stride = level->type->base->size;
    for (uint64_t copy = 1; copy <= level->repeats; copy++) {

        for (uint32_t i = mark.choice_count; i < choice_end; i++) {
            UnionChoice choice = state->choices.items[i];
            choice.offset += copy * stride;
            choose_member(state, choice);
        }
        for (uint32_t i = mark.part_count; i < end; i++) {
            InitialPart part = parser->parts.items[i];
            if (part.value && part.value->kind == EXPRESSION_ASSIGN && part.value->left->kind == EXPRESSION_ENTITY &&
                !part.value->left->entity->name)
                part.value = part.value->left;
            else if (part.value && part.value->has_effects && !state->is_static)
                parser->parts.items[i].value = save_value(&parser->sema, &part.value);
            part.offset += copy * stride;
            add_part(state, part);
        }
    }
}

/* Just before a value: takes the way to it in every element of the ranges that designate it, which are the levels from
 * `depth` on. Each element drops only what its own unions held. Returns where the value's parts will start. */
static Mark enter_ranges(Initialising *state, uint32_t depth)
{
    Parser *parser = state->parser;
    for (uint32_t i = parser->levels.count; i >= depth; i--) {
        const InitialLevel *level = &parser->levels.items[i - 1];
        if (level->repeats)
            repeat_parts(state, level, (Mark){parser->parts.count, level->first_choice});
    }
    return (Mark){parser->parts.count, state->choices.count};
}

/* Just after the value: copies it, and goes on within the last element. */
static void leave_ranges(Initialising *state, uint32_t depth, Mark mark)
{
    Parser *parser = state->parser;
    for (uint32_t i = parser->levels.count; i >= depth; i--) {
        InitialLevel *level = &parser->levels.items[i - 1];
        if (!level->repeats)
            continue;
        repeat_parts(state, level, mark);
        for (uint32_t inner = i; inner < parser->levels.count; inner++)
            parser->levels.items[inner].offset += level->repeats * level->type->base->size;
        level->index += level->repeats;
        level->repeats = 0;
    }
}

static void parse_braces(Initialising *state, InitialPart object);

static void skip_excess(Parser *parser, const CType *type)
{
    report_named_warning(parser->sema.diagnostics, here(parser), "excess-initializers",
                         "too many initialisers for '%s'", spell(&parser->sema, type));
    if (is_at(parser, '{'))
        skip_bracketed(parser);
    else
        parse_assignment(parser);
}

static bool fills_whole(const CType *type, const Expression *value)
{
    return !has_elements(type) || is_string_for(type, value) ||
           (type->kind == C_VECTOR ? value->type->kind == C_VECTOR
                                   : is_record(type) && type->plain == value->type->plain);
}

/* `depth` is that of the level where the element's designation starts, or UNDESIGNATED. */
static void parse_element(Initialising *state, uint32_t depth, bool is_first)
{
    Parser *parser = state->parser;
    InitialPart element = current_element(state);
    if (is_at(parser, '{')) {
        Mark mark = enter_ranges(state, depth);
        if (has_elements(element.type))
            clear_if_written(state, element.type, element.offset);
        parse_braces(state, element);
        leave_ranges(state, depth, mark);
        return;
    }
    Expression *value = parse_assignment(parser);
    InitialLevel *level = &list_last(&parser->levels);
    if (is_first && depth == UNDESIGNATED && is_string_for(level->type, value)) { /* char text[] = {"abc"} */
        level->index = (level->type->is_complete ? level->type : value->type)->length - 1;
        store_value(state, (InitialPart){.offset = level->offset, .type = level->type}, value);
        return;
    }
    while (!fills_whole(element.type, value)) { /* braces were left out */
        if (!settle(enter_element(parser, element))) {
            report_named_warning(parser->sema.diagnostics, value->position, "excess-initializers",
                                 "'%s' has nothing to initialise", spell(&parser->sema, element.type));
            leave_ranges(state, depth, enter_ranges(state, depth));
            return;
        }
        element = current_element(state);
    }
    Mark mark = enter_ranges(state, depth);
    store_value(state, element, value);
    leave_ranges(state, depth, mark);
}

static void parse_braces(Initialising *state, InitialPart object)
{
    Parser *parser = state->parser;
    enter_nesting(parser);
    advance(parser);
    enter_element(parser, object);
    uint32_t depth = parser->levels.count;
    uint64_t length = 0;
    for (bool is_first = true; !is_at(parser, '}'); is_first = false) {
        bool is_designated = is_at(parser, '.') || is_at(parser, '[') ||
                             (is_at(parser, TOKEN_IDENTIFIER) && look_ahead(parser).kind == ':');

        if (is_designated) {
            parser->levels.count = depth;
            parse_designation(state);
        }
        while (!settle(&list_last(&parser->levels)) && parser->levels.count > depth)
            step(&parser->levels.items[--parser->levels.count - 1]);
        if (settle(&list_last(&parser->levels))) {
            parse_element(state, is_designated ? depth : UNDESIGNATED, is_first);
            if (parser->levels.items[depth - 1].index >= length)
                length = parser->levels.items[depth - 1].index + 1;
            step(&list_last(&parser->levels));
        } else {
            skip_excess(parser, object.type);
        }
        if (!accept(parser, ',') && !is_at(parser, '}'))
            fail_wanting(parser, "',' or '}'");
    }
    advance(parser);
    parser->levels.count = depth - 1;
    state->length = length;
    if (!object.type->is_complete && (object.offset + length * object.type->base->size) * 8 > state->extent_in_bits)
        state->extent_in_bits = (object.offset + length * object.type->base->size) * 8;
    leave_nesting(parser);
}

/* `value` is NULL for a list in braces, which is at hand. */
void initialise_with(Parser *parser, Entity *object, Expression *value)
{
    Sema *sema = &parser->sema;
    Initialising state = {.parser = parser,
                          .first_level = parser->levels.count,
                          .is_static = object->kind == ENTITY_GLOBAL || object->is_constexpr};
    uint32_t mark = parser->parts.count;
    InitialPart whole = {.type = object->type};
    if (value) {
        store_value(&state, whole, value);
        state.length = value->type->kind == C_ARRAY ? value->type->length : 0;
    } else {
        parse_braces(&state, whole);
    }
    Initialiser *initialiser = arena_new(sema->arena, Initialiser);
    initialiser->part_count = parser->parts.count - mark;
    initialiser->parts = take_from(parser, &parser->parts, mark);
    initialiser->choices = state.choices.items;
    initialiser->choice_count = state.choices.count;
    initialiser->has_overrides = state.has_overrides;
    initialiser->extent = (state.extent_in_bits + 7) / 8;
    object->initialiser = initialiser;
    if (!object->type->is_complete) {
        CType *sized = array_of(&sema->types, object->type->base, state.length);
        bool keeps_alignment =
            object->type->is_realigned && !object->name; /* a compound literal has it only in its type */
        object->type = keeps_alignment ? with_alignment(&sema->types, sized, object->type->alignment) : sized;
    }
    bool is_fixed = (object->type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)) == QUALIFIER_CONST;
    if (is_fixed && is_scalar(object->type) && initialiser->part_count == 1 &&
        is_literal_constant(initialiser->parts[0].value) && initialiser->parts[0].type->plain == object->type->plain)
        object->constant = initialiser->parts[0].value;
}

void parse_initialiser(Parser *parser, Entity *object)
{
    Sema *sema = &parser->sema;
    if (object->type->kind != C_ARRAY)
        require_complete(sema, object->type, object->position, "this object");
    bool is_variable =
        object->type->size_variable || (object->type->kind == C_ARRAY && object->type->base->size_variable);
    if (is_variable && !(object->type->is_complete && is_at(parser, '{') && look_ahead(parser).kind == '}'))
        fail(sema, here(parser), "a variable-length array can only be initialised with {}");
    bool was_constant_context = sema->is_constant_context;
    sema->is_constant_context = object->kind == ENTITY_GLOBAL || object->is_constexpr;
    initialise_with(parser, object, is_at(parser, '{') ? NULL : parse_assignment(parser));
    sema->is_constant_context = was_constant_context;
}
