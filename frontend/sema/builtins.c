/* Checks calls of builtins against their signatures, and builds those that are not for numbers, vectors or atomics. */
#include "sema/builtins.h"

void fail_argument(Sema *sema, const BuiltinCall *call, uint32_t index, const char *wanted)
{
    fail(sema, call->arguments[index]->position, "argument %u of '%s' must be %s", index + 1, text_of(sema, call->name),
         wanted);
}

Expression *make_effect(Sema *sema, Opcode op, CType *type, Expression *argument, SourcePosition position)
{
    Expression *effect =
        new_list_expression(sema, EXPRESSION_BUILTIN, BUILTIN_EFFECT, type, &argument, argument != NULL, position);
    effect->detail = op;
    return effect;
}

Expression *keep_for_lowering(Sema *sema, const BuiltinCall *call, CType *type)
{
    const Builtin *builtin = call->match.builtin;
    Expression *expression = new_list_expression(sema, EXPRESSION_BUILTIN, builtin->kind, type, call->arguments,
                                                 call->count, call->position);
    expression->detail = builtin->detail;
    if (builtin->kind >= BUILTIN_EXPECT && builtin->kind <= BUILTIN_SHUFFLE)
        inherit_effects(expression);
    return expression;
}

Expression *after_effects_of_arguments(Sema *sema, const BuiltinCall *call, uint32_t first, Expression *result)
{
    Expression *effects = NULL;
    for (uint32_t i = first; i < call->count; i++)
        if (call->arguments[i]->has_effects)
            effects = make_comma(sema, effects, call->arguments[i]);
    return make_comma(sema, effects, result);
}

/* ---- Variable arguments ---- */

static CType *va_list_type(Sema *sema)
{
    return meaning_of(sema, intern_text(sema->names, "__builtin_va_list"))->ordinary->type;
}

/* Where va_list is an array, a parameter of that type is a pointer already. */
Expression *va_list_address(Sema *sema, Expression *list)
{
    CType *type = va_list_type(sema);
    Expression *address = type->kind == C_ARRAY ? as_value(sema, list) : make_address(sema, list, list->position);
    if (address->type->kind != C_POINTER ||
        !are_compatible_unqualified(address->type->base, type->kind == C_ARRAY ? type->base : type))
        fail(sema, list->position, "expected a 'va_list', not '%s'", spell(sema, list->type));
    return address;
}

static Expression *make_va_start(Sema *sema, BuiltinCall *call)
{
    if (!sema->function || !sema->function->body->prototype->is_variadic)
        fail(sema, call->position, "'va_start' is only allowed in a function with '...'");
    sema->function->body->needs_own_frame = true;
    return make_effect(sema, OP_VA_START, basic_type(sema, C_VOID), va_list_address(sema, call->arguments[0]),
                       call->position);
}

static Expression *make_va_copy(Sema *sema, BuiltinCall *call)
{
    Expression *to = make_dereference(sema, va_list_address(sema, call->arguments[0]), call->position);
    Expression *from = make_dereference(sema, va_list_address(sema, call->arguments[1]), call->position);
    return convert(sema, make_assignment(sema, to, from, call->position), basic_type(sema, C_VOID));
}

/* ---- Library functions ---- */

Expression *library_callee(Sema *sema, Name builtin_name, SourcePosition position)
{
    const char *text = text_of(sema, builtin_name);
    Name name = has_builtin_prefix(text) ? intern_text(sema->names, text + strlen(BUILTIN_PREFIX)) : builtin_name;
    CType *type = library_function_type(sema, builtin_name);
    Expression *callee = entity_expression(sema, library_function(sema, name, type, position), position);
    callee->type = type; /* whatever the program has declared */
    return callee;
}

Expression *make_library_call(Sema *sema, const BuiltinCall *call)
{
    Expression **arguments = arena_raw_array(sema->arena, Expression *, call->count + 1);
    arguments[0] = as_value(sema, library_callee(sema, call->name, call->position));
    memcpy(arguments + 1, call->arguments, call->count * sizeof *arguments);
    return make_call(sema, arguments, call->count + 1, call->position);
}

static Expression *fold_string_length(Sema *sema, const BuiltinCall *call)
{
    const char *text = constant_text(call->arguments[0]);
    return text ? integer_constant(sema, basic_type(sema, C_UNSIGNED_LONG), strlen(text), call->position) : NULL;
}

static Expression *fold_string_order(Sema *sema, const BuiltinCall *call)
{
    const char *left = constant_text(call->arguments[0]), *right = constant_text(call->arguments[1]);
    if (!left || !right)
        return NULL;
    int order = strcmp(left, right);
    return integer_constant(sema, basic_type(sema, C_INT), (Wide)((order > 0) - (order < 0)), call->position);
}

/* A fortified call keeps the checking function at hand, for when lowering cannot see that the size fits. */
static Expression *make_memory_builtin(Sema *sema, const BuiltinCall *call)
{
    Expression *arguments[5];
    BuiltinCall whole = *call;
    whole.arguments = memcpy(arguments, call->arguments, call->count * sizeof *arguments);
    if (call->count == 4)
        arguments[whole.count++] = as_value(sema, library_callee(sema, call->name, call->position));
    return keep_for_lowering(sema, &whole, sema->types.void_pointer);
}

/* ---- Questions and hints ---- */

/* gcc's numbers. */
static int type_class(const CType *type)
{
    static const int8_t classes[] = {
        [C_POINTER] = 5, [C_VECTOR] = 19, [C_STRUCT] = 12, [C_UNION] = 13, [C_COMPLEX] = 9};
    return is_integer_ctype(type) ? 1 : is_floating(type) ? 8 : classes[type->kind];
}

static uint32_t constant_argument(Sema *sema, const BuiltinCall *call, uint32_t index, uint32_t limit)
{
    const Expression *argument = call->arguments[index];
    if (argument->kind != EXPRESSION_INTEGER || argument->bits > limit)
        fail_argument(sema, call, index,
                      limit ? arena_format(sema->arena, "a constant from 0 to %u", limit) : "0; no other is supported");
    return (uint32_t)argument->bits;
}

/* These two ask what lowering can see, and never evaluate their argument. */
static Expression *make_question(Sema *sema, const BuiltinCall *call, CType *type)
{
    const Expression *subject = call->arguments[0];
    bool is_size = call->match.builtin->kind == BUILTIN_OBJECT_SIZE;
    if (is_size && subject->type->kind != C_POINTER)
        fail_argument(sema, call, 0, "a pointer");
    if (!is_size && (is_literal_constant(subject) ||
                     (subject->kind == EXPRESSION_ADDRESS && subject->left->kind == EXPRESSION_STRING))) {
        Expression *answer = integer_constant(sema, type, 1, call->position);
        answer->tests_constancy = true;
        return answer;
    }
    bool wants_least = is_size && constant_argument(sema, call, 1, 3) >= 2;
    if (subject->has_effects || wants_least || sema->is_constant_context || !is_scalar(subject->type))
        return integer_constant(sema, type, is_size && !wants_least ? SIZE_MAX : 0, call->position);
    return keep_for_lowering(sema, call, type);
}

static Expression *make_hint(Sema *sema, const BuiltinCall *call, CType *type)
{
    return after_effects_of_arguments(sema, call, 1, as_rvalue(sema, convert(sema, call->arguments[0], type)));
}

static Expression *make_alignment_hint(Sema *sema, BuiltinCall *call, CType *type)
{
    SourcePosition position = call->position;
    const Expression *alignment = call->arguments[1];
    if (call->count > 2 || !is_literal_constant(alignment) || !is_power_of_two((uint64_t)alignment->bits) ||
        sema->is_constant_context)
        return make_hint(sema, call, type);
    Expression *first = save_value(sema, &call->arguments[0]), *pointer = call->arguments[0];
    Expression *low_bits =
        apply_binary_operator(sema, '&', convert(sema, pointer, alignment->type),
                              integer_constant(sema, alignment->type, alignment->bits - 1, position), position);
    Expression *is_aligned =
        convert(sema, apply_unary_operator(sema, '!', low_bits, position), basic_type(sema, C_BOOL));
    first = make_comma(sema, first, make_effect(sema, OP_ASSUME, basic_type(sema, C_VOID), is_aligned, position));
    return make_comma(sema, first, convert(sema, pointer, type));
}

static Expression *make_prefetch(Sema *sema, BuiltinCall *call)
{
    require_argument_count(sema, text_of(sema, call->name), call->count, 1, 3, call->position);
    if (!is_scalar(call->arguments[0]->type) || is_floating(call->arguments[0]->type))
        fail_argument(sema, call, 0, "a pointer");
    uint32_t is_write = call->count > 1 ? constant_argument(sema, call, 1, 1) : 0;
    uint32_t locality = call->count > 2 ? constant_argument(sema, call, 2, 3) : 3;
    call->arguments[0] = convert(sema, call->arguments[0], sema->types.void_pointer);
    call->count = 1;
    Expression *prefetch = keep_for_lowering(sema, call, basic_type(sema, C_VOID));
    prefetch->detail = locality + 4 * is_write;
    return prefetch;
}

static Expression *make_effect_call(Sema *sema, const BuiltinCall *call, CType *type)
{
    Opcode op = call->match.builtin->detail;
    Expression *argument = call->count ? call->arguments[0] : NULL;
    if (op == OP_FRAME_ADDRESS || op == OP_RETURN_ADDRESS) {
        constant_argument(sema, call, 0, 0);
        argument = NULL;
    }
    if (op == OP_ASSUME && argument->has_effects) /* which clang does not evaluate either */
        argument = integer_constant(sema, argument->type, 1, call->position);
    return make_effect(sema, op, type, argument, call->position);
}

/* NULL if it is best left to the library. */
static Expression *make_checked_builtin(Sema *sema, BuiltinCall *call)
{
    const Builtin *builtin = call->match.builtin;
    CType *type = signature_type(sema, call->match, builtin->signature[0]);
    Expression *const *arguments = call->arguments;
    switch (builtin->kind) {
    case BUILTIN_LIBRARY: return NULL;
    case BUILTIN_STRING_LENGTH: return fold_string_length(sema, call);
    case BUILTIN_STRING_ORDER: return fold_string_order(sema, call);
    case BUILTIN_MEMORY: return make_memory_builtin(sema, call);
    case BUILTIN_VA_START: return make_va_start(sema, call);
    case BUILTIN_VA_COPY: return make_va_copy(sema, call);
    case BUILTIN_VA_ARG_PACK:
    case BUILTIN_VA_ARG_PACK_LENGTH: return keep_for_lowering(sema, call, type);
    case BUILTIN_CLASSIFY_TYPE: return integer_constant(sema, type, type_class(arguments[0]->type), call->position);
    case BUILTIN_COMPLEX:
        if (!is_floating(arguments[0]->type) || arguments[1]->type->plain != arguments[0]->type->plain)
            fail_argument(sema, call, is_floating(arguments[0]->type), "of one floating type with the other");
        return make_complex(sema, arguments[0]->type, arguments[0], arguments[1], call->position);
    case BUILTIN_COMPLEX_PART: return as_rvalue(sema, make_part(sema, arguments[0], builtin->detail, call->position));
    case BUILTIN_CONJUGATE: return apply_unary_operator(sema, '~', arguments[0], call->position);
    case BUILTIN_CONSTANT_P:
    case BUILTIN_OBJECT_SIZE: return make_question(sema, call, type);
    case BUILTIN_EXPECT:
        if (!is_literal_constant(arguments[0]) && is_literal_constant(arguments[1]))
            return keep_for_lowering(sema, call, type);
        /* fall through */
    case BUILTIN_FIRST_ARGUMENT: return make_hint(sema, call, type);
    case BUILTIN_ASSUME_ALIGNED: return make_alignment_hint(sema, call, type);
    case BUILTIN_PREFETCH: return make_prefetch(sema, call);
    case BUILTIN_EFFECT: return make_effect_call(sema, call, type);
    case BUILTIN_ELEMENTWISE:
    case BUILTIN_REDUCE:
    case BUILTIN_SHUFFLE_VECTOR:
    case BUILTIN_SHUFFLE: return make_vector_builtin(sema, call);
    case BUILTIN_LOCK_FREE: return make_atomic_builtin(sema, call);
    default:
        return builtin->kind >= BUILTIN_ATOMIC_LOAD ? make_atomic_builtin(sema, call)
                                                    : make_numeric_builtin(sema, call);
    }
}

Expression *make_builtin(Sema *sema, BuiltinCall *call)
{
    const uint8_t *codes = call->match.builtin->signature + 1;
    uint32_t fixed = 0;
    while (fixed < SIGNATURE_LIMIT - 1 && codes[fixed] && codes[fixed] != AS_MORE)
        fixed++;
    bool takes_more = fixed < SIGNATURE_LIMIT - 1 && codes[fixed] == AS_MORE;
    require_argument_count(sema, text_of(sema, call->name), call->count, fixed, takes_more ? UINT32_MAX : fixed,
                           call->position);
    for (uint32_t i = 0; i < call->count; i++) {
        CType *type = i < fixed ? signature_type(sema, call->match, codes[i]) : NULL;
        call->arguments[i] = type ? convert_implicitly(sema, call->arguments[i], type, "an argument")
                                  : as_value(sema, call->arguments[i]);
    }
    Expression *result = make_checked_builtin(sema, call);
    if (!result)
        return make_library_call(sema, call);
    result->is_loose = false;
    return result;
}

/* Under a strict -std, a name that the standard does not reserve is free for a function of the program's own. */
static bool may_be_own_function(Sema *sema, const Entity *function)
{
    if (!sema->standard.is_strict || is_in_system_text(sema->diagnostics->sources, function->position))
        return false;
    const char *word = arena_format(sema->arena, " %s ", text_of(sema, function->name));
    if (sema->standard.year == 1989)
        return !strstr(" abs ceil fabs floor labs memcpy memmove memset sqrt strcmp strlen ", word);
    return strstr(" alloca ffs ffsl ffsll ", word) || (sema->standard.year < 2023 && strstr(word, "roundeven"));
}

Expression *replace_library_call(Sema *sema, const Entity *function, Expression **arguments, uint32_t count,
                                 SourcePosition position)
{
    if (!sema->module->options->has_builtins || function->is_internal || function->is_defined ||
        function->attributes->assembly_name)
        return NULL;
    BuiltinCall call = {find_builtin(sema, function->name), function->name, arguments, count, position};
    if (!call.match.builtin || call.match.builtin->kind == BUILTIN_LIBRARY || may_be_own_function(sema, function))
        return NULL;
    const CType *type = library_function_type(sema, function->name);
    if (!type || type->prototype->parameter_count != count || !are_compatible(type->base, function->type->base))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        if (type->prototype->parameters[i]->type->kind != arguments[i]->type->kind ||
            type->prototype->parameters[i]->type->size != arguments[i]->type->size)
            return NULL;
    return make_checked_builtin(sema, &call);
}
