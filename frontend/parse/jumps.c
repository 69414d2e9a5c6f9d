/* Builds a body's list of statements: labels, jumps, and the scopes that jumps leave and may not enter. */
#include "parse/parser.h"

static Statement *new_statement(Parser *parser, StatementKind kind, SourcePosition position)
{
    Statement *statement = arena_take(parser->sema.arena, sizeof *statement);
    *statement = (Statement){.kind = kind, .position = position, .scope = parser->scope};
    return statement;
}

static void append(Parser *parser, Statement *statement)
{
    *parser->tail = statement;
    parser->tail = &statement->next;
    parser->last_expression = NULL;
}

Statement *add_statement(Parser *parser, StatementKind kind, Expression *value, SourcePosition position)
{
    Statement *statement = new_statement(parser, kind, position);
    statement->value = value;
    append(parser, statement);
    return statement;
}

Statement *new_label(Parser *parser) { return new_statement(parser, STATEMENT_LABEL, here(parser)); }

void place_label(Parser *parser, Statement *label)
{
    label->is_placed = true;
    parser->bypass_count += label->may_bypass;
    label->scope = parser->scope;
    if (label->name || label->jump_count || label->is_loop_head)
        append(parser, label);
    parser->last_expression = NULL;
}

Statement *add_jump(Parser *parser, StatementKind kind, Expression *condition, Statement *label,
                    SourcePosition position)
{
    Statement *jump = add_statement(parser, kind, condition, position);
    jump->label = label;
    label->jump_count++;
    return jump;
}

static Statement *new_named_label(Parser *parser, Name name, SourcePosition position)
{
    Statement *label = new_statement(parser, STATEMENT_LABEL, position);
    label->name = name;
    label->may_bypass = true;
    list_push(parser->sema.arena, &parser->labels, label);
    return label;
}

Statement *named_label(Parser *parser, Name name, SourcePosition position)
{
    Meaning *meaning = meaning_of(&parser->sema, name);
    if (!meaning->label)
        meaning->label = new_named_label(parser, name, position);
    return meaning->label;
}

void declare_local_label(Parser *parser, Name name, SourcePosition position)
{
    bind_local_label(&parser->sema, new_named_label(parser, name, position));
}

/* A label's address is a small number, unique in the file, and all of a function's computed gotos share one switch
 * on it. The IR therefore needs no addresses of blocks. Since no jump may enter a statement expression, that has a
 * switch of its own, which passes other numbers outward. */
Expression *label_address(Parser *parser, Name name, SourcePosition position)
{
    Sema *sema = &parser->sema;
    if (!sema->function)
        fail(sema, position, "the address of a label can only be taken in a function");
    Statement *label = named_label(parser, name, position);
    if (!label->address)
        label->address = ++parser->label_address_count;
    return integer_constant(sema, sema->types.void_pointer, label->address, position);
}

static Statement *dispatch_label(Parser *parser)
{
    if (!parser->dispatch)
        parser->dispatch = new_label(parser);
    return parser->dispatch;
}

void add_computed_goto(Parser *parser, Expression *address, SourcePosition position)
{
    Sema *sema = &parser->sema;
    CType *number = basic_type(sema, C_UNSIGNED_INT);
    if (!parser->dispatch_address)
        parser->dispatch_address = new_entity(sema, ENTITY_LOCAL, NO_NAME, number, position);
    for (const Cleanup *scope = parser->scope; scope; scope = scope->outer)
        if (scope->action)
            fail(sema, position, "a computed goto in the scope of '%s' is not supported",
                 text_of(sema, scope->variable->name));
    CType *any_pointer =
        pointer_to(&sema->types, add_qualifiers(&sema->types, basic_type(sema, C_VOID), QUALIFIER_CONST));
    address = convert(sema, convert_implicitly(sema, address, any_pointer, "a computed goto"), number);
    Expression *variable = entity_expression(sema, parser->dispatch_address, position);
    add_statement(parser, STATEMENT_EVALUATE, make_assignment(sema, variable, address, position), position);
    add_jump(parser, STATEMENT_JUMP, NULL, dispatch_label(parser), position);
}

void enter_cleanup(Parser *parser, const Entity *variable, Expression *action)
{
    Cleanup *cleanup = arena_new(parser->sema.arena, Cleanup);
    *cleanup = (Cleanup){parser->scope, parser->scope ? parser->scope->depth + 1 : 1, variable, action};
    if (cleanup->depth > CLEANUP_DEPTH_LIMIT)
        report_fatal(parser->sema.diagnostics, here(parser),
                     "too many variable-length arrays and cleanups are in scope: the limit is %d", CLEANUP_DEPTH_LIMIT);
    parser->scope = cleanup;
}

void leave_cleanups(Parser *parser, const Cleanup *outer)
{
    if (parser->scope != outer)
        add_statement(parser, STATEMENT_LEAVE, NULL, parser->previous.position)->outer_scope = outer;
    parser->scope = outer;
    parser->last_expression = NULL;
}

void check_jump(Parser *parser, const Cleanup *from, const Cleanup *to, SourcePosition position)
{
    Sema *sema = &parser->sema;
    while (from && to && from->depth > to->depth)
        from = from->outer;
    if (!to || from == to)
        return;
    if (to->variable)
        report_error(sema->diagnostics, position, "this jump enters the scope of '%s', which has %s",
                     text_of(sema, to->variable->name),
                     to->variable->type->is_variably_modified ? "a variable-length array type" : "a cleanup");
    else
        report_error(sema->diagnostics, position, "this jump enters a statement expression");
}

/* The switch gets its cases at the end of the body. */
static Switch *add_dispatch(Parser *parser, Statement *label)
{
    Sema *sema = &parser->sema;
    SourcePosition position = label->position;
    Statement *end = new_label(parser);
    add_jump(parser, STATEMENT_JUMP, NULL, end, position);
    place_label(parser, label);
    Statement *dispatch =
        add_statement(parser, STATEMENT_SWITCH, entity_expression(sema, parser->dispatch_address, position), position);
    list_push(sema->arena, &parser->dispatch_switches, dispatch);
    place_label(parser, end);
    return dispatch->choices = arena_new(sema->arena, Switch);
}

void leave_dispatch(Parser *parser, const Cleanup *own, Statement *outer_dispatch)
{
    Statement *inner = parser->dispatch;
    parser->dispatch = outer_dispatch;
    if (!inner)
        return;
    leave_cleanups(parser, own);
    Switch *choices = add_dispatch(parser, inner);
    choices->default_label = dispatch_label(parser);
    choices->default_label->jump_count++;
}

static void add_dispatch_cases(Parser *parser)
{
    Sema *sema = &parser->sema;
    Table switch_of_scope = {0};
    for (uint32_t i = 0; i < parser->dispatch_switches.count; i++)
        *table_slot(sema->arena, &switch_of_scope, (uintptr_t)parser->dispatch_switches.items[i]->scope) = i + 1;
    for (uint32_t i = 0; i < parser->labels.count; i++) {
        Statement *label = parser->labels.items[i];
        if (!label->address)
            continue;
        const Cleanup *scope = label->scope;
        while (scope && scope->variable && !scope->action)
            scope = scope->outer;
        uint32_t place = table_get(&switch_of_scope, (uintptr_t)scope);
        if (!place) {
            check_jump(parser, NULL, scope, parser->dispatch_address->position);
            continue;
        }
        Statement *dispatch = parser->dispatch_switches.items[place - 1];
        list_push(sema->arena, &dispatch->choices->cases,
                  (CaseRange){label->address, label->address, label, dispatch->position});
        label->jump_count++;
    }
}

void finish_labels(Parser *parser, bool is_sound)
{
    Sema *sema = &parser->sema;
    for (uint32_t i = 0; i < parser->labels.count; i++) {
        const Statement *label = parser->labels.items[i];
        meaning_of(sema, label->name)->label = NULL;
        if (is_sound && !label->is_placed && (label->jump_count || label->address))
            report_error(sema->diagnostics, label->position, "label '%s' is used but not defined",
                         text_of(sema, label->name));
    }
    for (uint32_t i = 0; is_sound && i < parser->gotos.count; i++) {
        const Statement *jump = parser->gotos.items[i];
        if (jump->label->is_placed)
            check_jump(parser, jump->scope, jump->label->scope, jump->position);
    }
    if (parser->dispatch) {
        add_dispatch(parser, parser->dispatch);
        add_dispatch_cases(parser);
    }
    parser->labels.count = parser->gotos.count = parser->dispatch_switches.count = 0;
    parser->dispatch_address = NULL;
    parser->dispatch = NULL;
}
