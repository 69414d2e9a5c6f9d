/* Splits a rule file into words, and does the textual substitution of `for`. Any character is some word, since
 * attributes are C that passes through unread; the parser rejects what it does not expect. */
#include "rules/tokens.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_identifier_character(char character) { return isalnum((unsigned char)character) || character == '_'; }

static const char *skip_name(const char *text)
{
    for (;; text++) {
        size_t braced = text[0] == '$' && text[1] == '{' ? strcspn(text, "}\n") : 0;
        if (braced && text[braced] == '}')
            text += braced;
        else if (!is_identifier_character(*text) && *text != '$' && *text != '.')
            return text;
    }
}

/* An integer stops at a letter, so that `2N` is two words. */
static const char *skip_number(const char *text, WordKind *kind)
{
    char *integer_end, *float_end;
    strtoull(text, &integer_end, tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    strtod(text, &float_end);
    *kind = float_end > integer_end ? WORD_FLOAT : WORD_INTEGER;
    return float_end > integer_end ? float_end : integer_end;
}

/* An unclosed string is a lone quote. */
static const char *skip_string(const char *text, WordKind *kind)
{
    const char *end = text + 1;
    while (*end != '"' && *end != '\n')
        end += end[0] == '\\' && end[1] != '\n' ? 2 : 1;
    *kind = *end == '"' ? WORD_STRING : WORD_PUNCTUATOR;
    return *end == '"' ? end + 1 : text + 1;
}

static const char *skip_punctuator(const char *text)
{
    static const char pairs[][3] = {"=>", "->", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||"};
    const char *end = text + 1;
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (text[0] == pairs[i][0] && text[1] == pairs[i][1])
            end++;
    while ((*end & 0xc0) == 0x80) /* the rest of a UTF-8 character */
        end++;
    bool is_signed = *text && strchr("<>/%", *text) && *end == 's' && isspace((unsigned char)end[1]);
    return end + is_signed;
}

static const char *skip_word(const char *text, WordKind *kind)
{
    if (isdigit((unsigned char)*text))
        return skip_number(text, kind);
    if (*text == '"')
        return skip_string(text, kind);
    *kind = is_identifier_character(*text) || *text == '$' ? WORD_NAME : WORD_PUNCTUATOR;
    return *kind == WORD_NAME ? skip_name(text) : skip_punctuator(text);
}

static Words end_words(Arena *arena, WordList *list, SourcePosition position)
{
    list_push(arena, list, (Word){.text = "", .position = position, .follows_space = true});
    return (Words){list->items, &list_last(list)};
}

Words split_words(Arena *arena, const SourceFile *file)
{
    WordList list = {0};
    const char *text = file->text, *previous_end = text;
    while (text < file->text + file->length) {
        if (*text == '#') {
            text += strcspn(text, "\n");
        } else if (isspace((unsigned char)*text)) {
            text++;
        } else {
            Word word = {.position = position_in(file, text), .follows_space = text != previous_end};
            previous_end = skip_word(text, &word.kind);
            word.text = arena_string(arena, text, previous_end - text);
            list_push(arena, &list, word);
            text = previous_end;
        }
    }
    return end_words(arena, &list, position_in(file, previous_end));
}

static char *take_text(Arena *arena, Output *out)
{
    char *text = arena_string(arena, output_text(out), out->length);
    output_free(out);
    return text;
}

char *join_words(Arena *arena, Words words)
{
    Output out = {0};
    for (const Word *word = words.begin; word < words.end; word++) {
        if (word->follows_space && word != words.begin)
            write_char(&out, ' ');
        write_text(&out, word->text);
    }
    return take_text(arena, &out);
}

static const Words *value_of(const char *name, size_t length, const Words *variables, const Words *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strlen(variables[i].begin->text) == length && !memcmp(variables[i].begin->text, name, length))
            return &values[i];
    return NULL;
}

/* Replaces `$name` and `${name}`. Any other dollar stays, for an inner loop or for the assembler. */
static const char *paste(Arena *arena, const char *text, const Words *variables, const Words *values, size_t count)
{
    Output out = {0};
    while (*text) {
        bool is_braced = text[0] == '$' && text[1] == '{';
        const char *name = text + 1 + is_braced;
        size_t length = 0;
        while (*text == '$' && is_identifier_character(name[length]))
            length++;
        const Words *value = value_of(name, length, variables, values, count);
        if (!value || (is_braced && name[length] != '}')) {
            write_char(&out, *text++);
            continue;
        }
        const char *pasted = join_words(arena, *value);
        bool is_string = value->end - value->begin == 1 && value->begin->kind == WORD_STRING;
        write_bytes(&out, pasted + is_string, strlen(pasted) - (is_string ? 2 : 0));
        text = name + length + is_braced;
    }
    return take_text(arena, &out);
}

Words substitute_words(Arena *arena, Words body, const Words *variables, const Words *values, size_t count)
{
    WordList list = {0};
    for (const Word *word = body.begin; word < body.end; word++) {
        bool is_field = !word->follows_space && word > body.begin && !strcmp(word[-1].text, ".");
        const Words *value = is_field ? NULL : value_of(word->text, strlen(word->text), variables, values, count);
        if (!value) {
            list_push(arena, &list, *word);
            if (strchr(word->text, '$'))
                list_last(&list).text = paste(arena, word->text, variables, values, count);
            continue;
        }
        for (const Word *part = value->begin; part < value->end; part++) {
            bool follows_space = part == value->begin ? word->follows_space : part->follows_space;
            list_push(arena, &list, (Word){part->text, word->position, part->kind, follows_space});
        }
    }
    return end_words(arena, &list, body.end->position);
}
