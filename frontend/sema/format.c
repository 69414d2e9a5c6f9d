/* Compares the arguments of a function like printf or scanf with its format (C17 7.21.6). It only warns, and gives up
 * at anything it does not know. */
#include "sema/sema.h"

typedef struct {
    Sema *sema;
    Expression *const *arguments;
    uint32_t count, used;
    SourcePosition position;
} FormatCheck;

/* Only what travels differently is a mismatch: sign is not, and neither is `long` for `long long`. */
static bool suits(const CType *given, const CType *wanted)
{
    if (is_integer_ctype(wanted))
        return is_integer_ctype(given) && given->size == wanted->size;
    if (wanted->kind != C_POINTER || given->kind != C_POINTER)
        return given->kind == wanted->kind;
    return wanted->base->kind == C_VOID || given->base->kind == C_VOID || suits(given->base, wanted->base);
}

static bool take_argument(FormatCheck *check, const char *start, const char *end, const CType *wanted)
{
    Sema *sema = check->sema;
    int length = (int)(end - start);
    if (check->used == check->count) {
        report_named_warning(sema->diagnostics, check->position, "format", "'%.*s' has no argument", length, start);
        return false;
    }
    const Expression *argument = check->arguments[check->used++];
    if (!suits(argument->type, wanted))
        report_named_warning(sema->diagnostics, argument->position, "format",
                             "'%.*s' takes '%s', but the argument is '%s'", length, start, spell(sema, wanted),
                             spell(sema, argument->type->plain));
    return true;
}

static const CType *converted_type(Sema *sema, char conversion, char modifier)
{
    bool is_long = modifier && modifier != 'h';
    if (strchr("diouxXbB", conversion))
        return basic_type(sema, is_long ? C_LONG : C_INT);
    if (strchr("aAeEfFgG", conversion))
        return basic_type(sema, modifier == 'L' ? C_LONG_DOUBLE : C_DOUBLE);
    if (conversion == 's')
        return pointer_to(&sema->types, basic_type(sema, is_long ? C_INT : C_CHAR));
    if (conversion == 'c')
        return basic_type(sema, C_INT);
    return conversion == 'p' || conversion == 'n' ? sema->types.void_pointer : NULL;
}

static void finish_check(const FormatCheck *check)
{
    if (check->used < check->count)
        report_named_warning(check->sema->diagnostics, check->arguments[check->used]->position, "format-extra-args",
                             "the format does not use this argument");
}

void check_format(Sema *sema, const Expression *format, Expression *const *arguments, uint32_t count)
{
    const char *text = constant_text(format);
    if (!text) {
        if (count == 0 && is_warning_named(sema, "format-security") && format->kind != EXPRESSION_CONDITIONAL &&
            !evaluate_address(format, &(AddressConstant){0}))
            report_named_warning(sema->diagnostics, format->position, "format-security",
                                 "the format is not a string literal, and has no arguments");
        return;
    }
    FormatCheck check = {sema, arguments, count, 0, format->position};
    for (const char *start = text, *next; (start = strchr(start, '%')); start = next + 1) {
        for (next = start + 1; *next && strchr("-+ #0'123456789.*", *next); next++)
            if (*next == '*' && !take_argument(&check, start, next + 1, basic_type(sema, C_INT)))
                return;
        char modifier = 0;
        while (*next && strchr("hljztLq", *next))
            modifier = *next++;
        if (*next == '%' || *next == 'm')
            continue;
        const CType *wanted = *next ? converted_type(sema, *next, modifier) : NULL;
        if (!wanted || !take_argument(&check, start, next + 1, wanted))
            return;
    }
    finish_check(&check);
}

static CType *scanned_type(Sema *sema, char conversion, const char *modifiers, size_t modifier_count)
{
    bool is_long = modifier_count && *modifiers != 'h';
    if (strchr("diouxXn", conversion))
        return basic_type(sema, is_long ? C_LONG : modifier_count == 2 ? C_CHAR : modifier_count ? C_SHORT : C_INT);
    if (strchr("eEfFgG", conversion))
        return basic_type(sema, !is_long ? C_FLOAT : *modifiers == 'L' ? C_LONG_DOUBLE : C_DOUBLE);
    return conversion == 's' || conversion == 'c' ? basic_type(sema, is_long ? C_INT : C_CHAR) : NULL;
}

void check_scanning(Sema *sema, const Entity *function, Expression *const *arguments, uint32_t count)
{
    const char *name = text_of(sema, function->name);
    uint32_t index = strcmp(name, "scanf") == 0                                   ? 1
                     : strcmp(name, "fscanf") == 0 || strcmp(name, "sscanf") == 0 ? 2
                                                                                  : count;
    const char *text = index < count ? constant_text(arguments[index]) : NULL;
    if (!text || !is_warning_wanted(sema, "format"))
        return;
    FormatCheck check = {sema, arguments + index + 1, count - index - 1, 0, arguments[index]->position};
    for (const char *start = text, *next; (start = strchr(start, '%')); start = next + 1) {
        const char *modifiers = start + 1 + strspn(start + 1, "*0123456789");
        next = modifiers + strspn(modifiers, "hljztL");
        if (*next == '%')
            continue;
        CType *wanted = *next ? scanned_type(sema, *next, modifiers, (size_t)(next - modifiers)) : NULL;
        if (!wanted || (start[1] != '*' && !take_argument(&check, start, next + 1, pointer_to(&sema->types, wanted))))
            return;
    }
    finish_check(&check);
}
