/* The way into and out of a body. An always_inline function is lowered afresh at each call, which is how constant
 * operands reach intrinsics, and object sizes reach glibc's fortified wrappers, even at -O0. */
#include "combine/combine.h"
#include "lower/lower.h"
#include "passes/run.h"

/* Deeper calls are left to the inlining pass, which keeps lowering's own recursion within the stack. */
enum { INLINING_DEPTH_LIMIT = 256 };

static void receive_argument(Lowering *lowering, Entity *parameter, Place argument)
{
    if (!is_aggregate(argument.type))
        argument = value_place(parameter->type,
                               convert_value(lowering, load_place(lowering, argument), argument.type, parameter->type));
    copy_place(lowering, local_place(lowering, parameter), argument);
    fix_value(lowering, parameter, true);
}

static void receive_parameters(Lowering *lowering, const Entity *function)
{
    Function *fn = lowering->fn;
    const Prototype *prototype = function->body->prototype;
    const AbiPassing *passing = classify(lowering, function->type, function, NULL, 0).passings;
    uint32_t index = 0;
    lowering->result_passing = *passing;
    if (passing->mode != ABI_PIECES)
        list_push(&fn->arena, &fn->parameter_names, intern_text(fn->module->names, "result"));
    if (passing->mode != ABI_PIECES)
        lowering->frame->result =
            memory_place(lowering, function->type->base, build_parameter(fn, index++), function->type->base->alignment);
    for (uint32_t i = 0; i < prototype->parameter_count; i++) {
        Entity *parameter = prototype->parameters[i];
        CType *type = arriving_type(lowering, function, i);
        Place argument;
        passing++;
        while (fn->parameter_names.count < index + (passing->mode == ABI_PIECES ? passing->piece_count : 1))
            list_push(&fn->arena, &fn->parameter_names, parameter->name);
        if (passing->mode != ABI_PIECES) {
            /* Callers know nothing of an alignment that a typedef or _Atomic adds. */
            argument = memory_place(lowering, type->plain, build_parameter(fn, index++), type->plain->alignment);
            if (is_aggregate(type) && type->plain->alignment >= parameter->type->alignment) {
                local_of(lowering, parameter)->address = argument.node;
                continue;
            }
        } else {
            NodeId *pieces = arena_raw_array(lowering->scratch, NodeId, passing->piece_count);
            for (uint32_t piece = 0; piece < passing->piece_count; piece++)
                pieces[piece] = build_parameter(fn, index++);
            bool is_in_place = type == parameter->type && is_aggregate(type) && !type->qualifiers;
            argument = join_pieces(
                lowering, is_in_place ? local_place(lowering, parameter) : value_place(type, NO_NODE), passing, pieces);
            if (is_in_place)
                continue;
        }
        receive_argument(lowering, parameter, argument);
    }
}

/* The value is computed before the cleanups run. Falling off the end, with no value, gives zero. */
void lower_return(Lowering *lowering, const Expression *value, const Cleanup *scope)
{
    Function *fn = lowering->fn;
    Frame *frame = lowering->frame;
    const AbiPassing *passing = &lowering->result_passing;
    NodeId pieces[MAX_ABI_RESULTS];
    uint32_t count = !frame->caller && passing->mode == ABI_PIECES ? passing->piece_count : 0;
    if (!value) {
        for (uint32_t i = 0; i < count; i++)
            pieces[i] = build_constant(fn, passing->pieces[i].type, 0);
    } else if (frame->caller || passing->mode != ABI_PIECES) {
        initialise_place(lowering, frame->result, value);
    } else {
        split_into_pieces(lowering, lower_place(lowering, value), passing, pieces);
    }
    run_cleanups(lowering, scope, NULL);
    if (frame->caller) {
        jump_to(lowering, &frame->end);
    } else if (!is_dead(lowering)) {
        build_return(fn, pieces, count);
        enter_limbo(lowering);
    }
}

static void enter_frame(Lowering *lowering, Frame *frame, Entity *function)
{
    const Options *options = lowering->module->options;
    const Frame *caller = lowering->frame;
    uint32_t flags = function->attributes->flags | lowering->sema->cautions;
    *frame = (Frame){.caller = lowering->frame, .function = function};
    frame->wraps_signed_overflow =
        flags & ATTRIBUTE_WRAPS || (caller ? caller->wraps_signed_overflow : options->wraps_signed_overflow);
    frame->has_strict_aliasing =
        !(flags & ATTRIBUTE_ALIASES_FREELY) && (caller ? caller->has_strict_aliasing : options->has_strict_aliasing);
    frame->contracts_floats =
        !(flags & ATTRIBUTE_NEVER_CONTRACTS) && (caller ? caller->contracts_floats : options->contracts_floats);
    lowering->frame = frame;
}

static void lower_body(Lowering *lowering, Body *body)
{
    body->is_being_lowered = true;
    lower_statements(lowering, body->statements);
    body->is_being_lowered = false;
    seal_labels(lowering);
}

bool can_inline(Lowering *lowering, Entity *function, const Place *arguments, uint32_t count)
{
    if (!(function->attributes->flags & ATTRIBUTE_ALWAYS_INLINE) || !function->body ||
        lowering->depth > INLINING_DEPTH_LIMIT)
        return false;
    const Body *body = body_of(lowering, function);
    if (body->is_being_lowered || body->needs_own_frame || body->calls_setjmp ||
        count < body->prototype->parameter_count)
        return false;
    for (uint32_t i = 0; i < body->prototype->parameter_count; i++)
        if (!are_compatible_unqualified(arguments[i].type, arriving_type(lowering, function, i)))
            return false;
    return true;
}

Place inline_call(Lowering *lowering, Entity *function, const Place *arguments, uint32_t count)
{
    const Prototype *prototype = function->body->prototype;
    CType *type = function->type->base;
    Place result = type->kind == C_VOID ? value_place(type, NO_NODE) : temporary_place(lowering, type);
    if (!require_features(lowering, features_of(lowering, function), text_of(lowering->sema, function->name),
                          lowering->fn->position))
        return settle_place(lowering, result);
    Frame frame;
    enter_frame(lowering, &frame, function);
    frame.result = result;
    frame.extra_arguments = arguments + prototype->parameter_count;
    frame.extra_count = count - prototype->parameter_count;
    lowering->depth++;
    for (uint32_t i = 0; i < prototype->parameter_count; i++)
        receive_argument(lowering, prototype->parameters[i], arguments[i]);
    lower_body(lowering, function->body);
    arrive_at(lowering, &frame.end);
    lowering->depth--;
    lowering->frame = frame.caller;
    return settle_place(lowering, frame.result);
}

void lower_function(Lowering *lowering, Entity *function)
{
    Sema *sema = lowering->sema;
    Body *body = body_of(lowering, function);
    Function *fn = lowering->fn = create_function(lowering->module, function->number);
    Frame frame;
    enter_frame(lowering, &frame, function);
    lowering->variables = create_variables(fn, lowering->scratch);
    enter_block(lowering->variables, ENTRY_BLOCK);
    lowering->limbo = create_block(fn);
    lowering->refers_to_itself = false;
    lowering->step_count = 0;
    lowering->exposed_address = NO_NODE;
    lowering->uses_only_memory = body->calls_setjmp;
    lowering->protection = function->attributes->flags & ATTRIBUTE_NO_STACK_PROTECTOR
                               ? PROTECT_NONE
                               : lowering->module->options->stack_protection;
    protect_stack(lowering, PROTECT_ALL);
    bool combines = lowering->module->options->optimisation_level > 0 && is_pass_enabled(lowering->module, "combine");
    attach_combiner(fn, combines ? RULES_COMBINE : 0);
    fn->position = function->position;
    receive_parameters(lowering, function);
    lower_body(lowering, body);

    BlockId last = fn->cursor.block;
    fn->position = body->end;
    lower_return(lowering, NULL, NULL);
    build_unreachable(fn); /* ends limbo */
    remove_unreachable_blocks(fn, *lowering->scratch);
    const char *name = text_of(sema, function->name);
    if (!fn->blocks[last].is_deleted && function->type->base->kind != C_VOID && strcmp(name, "main") != 0 &&
        is_warning_wanted(sema, "return-type"))
        report_named_warning(sema->diagnostics, body->end, "return-type",
                             "'%s' can reach its end without returning a value", name);
    pack_function(fn);

    /* glibc has inline bodies that call the real function under another name. Inlining one would never end. */
    Symbol *symbol = symbol_at(lowering->module, fn->symbol);
    if (symbol->linkage == LINKAGE_INLINE_ONLY && lowering->refers_to_itself) {
        destroy_function(fn);
        symbol->body = NULL;
        symbol->is_defined = false;
        symbol->linkage = LINKAGE_EXTERNAL;
    }
    lowering->frame = NULL;
}
