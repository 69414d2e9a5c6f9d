/* The rule parser's cursor, errors and name tables. */
#include "rules/parser.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_NESTING = 200 };

void fail_at(Parser *parser, SourcePosition position, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report_error(parser->diagnostics, parser->alias_use ? parser->alias_use : position, "%s", message);
    if (parser->alias_use && parser->alias_use != position)
        report_note(parser->diagnostics, position, "reached through an alias from here");
    longjmp(parser->failure, 1);
}

void fail_expecting(Parser *parser, const char *what)
{
    const Word *word = parser->word;
    if (word->kind == WORD_END)
        fail_at(parser, word->position, "expected %s at the end", what);
    fail_at(parser, word->position, "expected %s before '%s'", what, word->text);
}

void fail_unknown(Parser *parser, const Word *word, const char *what, const char *suggestion)
{
    if (suggestion)
        fail_at(parser, word->position, "unknown %s '%s'; did you mean '%s'?", what, word->text, suggestion);
    fail_at(parser, word->position, "unknown %s '%s'", what, word->text);
}

bool is_at(const Parser *parser, const char *text)
{
    return parser->word->text[0] == text[0] && !strcmp(parser->word->text, text);
}

bool accept_word(Parser *parser, const char *text)
{
    bool is_found = is_at(parser, text);
    parser->word += is_found;
    return is_found;
}

void expect_word(Parser *parser, const char *text)
{
    if (!accept_word(parser, text))
        fail_expecting(parser, arena_format(&parser->scratch, "'%s'", text));
}

const Word *expect_name(Parser *parser)
{
    if (parser->word->kind != WORD_NAME)
        fail_expecting(parser, "a name");
    if (strchr(parser->word->text, '$'))
        fail_at(parser, parser->word->position, "the '$' in '%s' names no variable of a loop", parser->word->text);
    return parser->word++;
}

Words skip_brackets(Parser *parser)
{
    const Word *opening = parser->word++;
    for (unsigned depth = 1; depth > 0; parser->word++) {
        if (parser->word->kind == WORD_END)
            fail_at(parser, opening->position, "this '%s' is never closed", opening->text);
        depth += is_at(parser, "(") || is_at(parser, "[") || is_at(parser, "{");
        depth -= is_at(parser, ")") || is_at(parser, "]") || is_at(parser, "}");
    }
    return (Words){opening + 1, parser->word - 1};
}

void enter_nesting(Parser *parser)
{
    if (++parser->depth > MAX_NESTING)
        fail_at(parser, parser->word->position, "nested more than %d deep", MAX_NESTING);
}

bool is_capital(const char *name) { return isupper((unsigned char)name[0]); }

TextId add_text(Parser *parser, const char *text)
{
    RuleSet *set = parser->set;
    TextId id = set->text.count;
    do
        list_push(parser->arena, &set->text, *text);
    while (*text++);
    return id;
}

TermList add_links(Parser *parser, const TermId *terms, size_t count)
{
    TermList list = {parser->set->links.count, count};
    for (size_t i = 0; i < count; i++)
        list_push(parser->arena, &parser->set->links, terms[i]);
    return list;
}

const Definition *find_definition(Parser *parser, const char *name)
{
    uint32_t entry = table_get(&parser->operations, intern_text(&parser->names, name));
    return entry ? definition_at(parser->set, entry - 1) : NULL;
}

const Macro *find_macro(Parser *parser, const char *name)
{
    uint32_t entry = table_get(&parser->macro_indices, intern_text(&parser->names, name));
    return entry ? &parser->macros.items[entry - 1] : NULL;
}

const Binding *find_binding(const Parser *parser, const char *name)
{
    for (uint32_t i = parser->bindings.count; i-- > parser->first_visible;)
        if (!strcmp(parser->bindings.items[i].name, name))
            return &parser->bindings.items[i];
    return NULL;
}

void add_binding(Parser *parser, const Word *name, Binding binding)
{
    if (find_binding(parser, name->text))
        fail_at(parser, name->position, "'%s' already has a meaning here", name->text);
    binding.name = name->text;
    list_push(&parser->scratch, &parser->bindings, binding);
}
