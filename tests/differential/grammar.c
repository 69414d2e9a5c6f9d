/* Expands a grammar straight from its text. Rules and bindings share one stack of names, searched from the top. */
#include "differential/grammar.h"

#include "harness/check.h"
#include "support/arena.h"
#include "support/list.h"
#include "support/output.h"

#include <ctype.h>

typedef struct {
    const char *start, *end;
} Text;

typedef struct {
    Text name;
    List(Text) choices;
    unsigned depth, depth_limit;
} Definition;

struct Grammar {
    uint64_t random;
    Arena arena;
    List(Definition) definitions;
};

static Text whole(const char *text) { return (Text){text, strchr(text, '\0')}; }

static Text word_at(const char *start)
{
    const char *end = start;
    while (isalpha((unsigned char)*end))
        end++;
    return (Text){start, end};
}

static void define(Grammar *grammar, Text name, Text meaning)
{
    Definition definition = {.name = name};
    list_push(&grammar->arena, &definition.choices, meaning);
    list_push(&grammar->arena, &grammar->definitions, definition);
}

/* The first of `stops` that is outside all brackets. */
static const char *find_outside_brackets(const char *at, const char *stops)
{
    for (int depth = 0; depth > 0 || !strchr(stops, *at); at++) {
        CHECK(*at, "a bracket is not closed");
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
    }
    return at;
}

static void expand(Grammar *grammar, Output *out, Text text);

static void expand_name(Grammar *grammar, Output *out, Text name)
{
    size_t length = (size_t)(name.end - name.start);
    uint32_t count = grammar->definitions.count, i = count;
    for (Text other = {0};
         (size_t)(other.end - other.start) != length || memcmp(other.start, name.start, length) != 0;) {
        CHECK(i > 0, "'%.*s' is not defined", (int)length, name.start);
        other = grammar->definitions.items[--i].name;
    }
    Definition *definition = &grammar->definitions.items[i];
    bool is_deep = definition->depth++ >= definition->depth_limit && definition->depth_limit;
    expand(grammar, out, definition->choices.items[is_deep ? 0 : BELOW(grammar, definition->choices.count)]);
    grammar->definitions.items[i].depth--;
    grammar->definitions.count = count;
}

static void expand_choice(Grammar *grammar, Output *out, Text text)
{
    Text chosen = {0};
    for (unsigned count = 1; text.start <= text.end; count++) {
        Text choice = {text.start, find_outside_brackets(text.start, "|)")};
        chosen = BELOW(grammar, count) == 0 ? choice : chosen;
        text.start = choice.end + 1;
    }
    expand(grammar, out, chosen);
}

static void expand_range(Grammar *grammar, Output *out, Text text)
{
    char *rest;
    long least = strtol(text.start, &rest, 10), most = strtol(rest + 2, &rest, 10);
    long number = least + BELOW(grammar, most - least + 1);
    if (rest == text.end) {
        write_signed(out, number);
        return;
    }
    for (long i = 0; i < number; i++) {
        uint32_t count = grammar->definitions.count;
        define(grammar, whole("index"), whole(arena_format(&grammar->arena, "%ld", i)));
        expand(grammar, out, (Text){rest, text.end});
        grammar->definitions.count = count;
    }
}

static void expand_braces(Grammar *grammar, Output *out, Text text)
{
    Text name = word_at(text.start), rest = {name.end + 1, text.end};
    if (name.end == name.start) {
        expand_range(grammar, out, text);
    } else if (*name.end == '=') {
        Output value = {0};
        expand(grammar, &value, rest);
        define(grammar, name, whole(arena_format(&grammar->arena, "%s", output_text(&value))));
        output_free(&value);
    } else if (*name.end == ':') {
        define(grammar, name, rest);
    } else {
        expand_name(grammar, out, name);
    }
}

static void expand(Grammar *grammar, Output *out, Text text)
{
    for (const char *at = text.start; at < text.end;) {
        if (*at != '$') {
            write_char(out, *at++);
        } else if (at[1] == '(' || at[1] == '{') {
            Text inside = {at + 2, find_outside_brackets(at + 2, ")}")};
            (at[1] == '(' ? expand_choice : expand_braces)(grammar, out, inside);
            at = inside.end + 1;
        } else {
            expand_name(grammar, out, word_at(at + 1));
            at = word_at(at + 1).end;
        }
    }
}

Grammar *read_grammar(const char *path)
{
    Grammar *grammar = reallocate(NULL, sizeof *grammar);
    *grammar = (Grammar){.arena = arena_create()};
    FILE *file = fopen(path, "r");
    CHECK(file, "cannot read %s", path);
    Text *last = NULL;
    for (char buffer[BUFSIZ]; fgets(buffer, sizeof buffer, file);) {
        char *line = arena_string(&grammar->arena, buffer, strcspn(buffer, "\n"));
        if (isalpha((unsigned char)*line)) {
            Definition rule = {.name = word_at(line), .depth_limit = strtoul(word_at(line).end, NULL, 10)};
            list_push(&grammar->arena, &grammar->definitions, rule);
        } else if (*line == '|') {
            Definition *rule = &list_last(&grammar->definitions);
            for (int weight = line[1] == ' ' ? 1 : line[1] - '0'; weight > 0; weight--)
                list_push(&grammar->arena, &rule->choices, whole(strchr(line, ' ') + 1));
            last = &list_last(&rule->choices);
        } else if (*line == ' ') {
            CHECK(last, "'%s' continues nothing", line);
            const char *before = last->start;
            Text longer = whole(arena_format(&grammar->arena, "%s\n%s", before, line));
            for (Text *copy = list_last(&grammar->definitions).choices.items; copy <= last; copy++)
                *copy = copy->start == before ? longer : *copy;
        }
    }
    fclose(file);
    return grammar;
}

void print_from_grammar(Grammar *grammar, uint64_t seed, const char *start)
{
    Output out = {0};
    uint32_t count = grammar->definitions.count;
    grammar->random = seed;
    expand(grammar, &out, whole(start));
    grammar->definitions.count = count;
    puts(output_text(&out));
    output_free(&out);
}

void destroy_grammar(Grammar *grammar)
{
    arena_destroy(&grammar->arena);
    free(grammar);
}
