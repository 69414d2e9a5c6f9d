/* The top level of a rule file: phases, features, aliases, lists and loops. The first error ends a file. */
#include "rules/load.h"

#include "rules/matcher.h"
#include "rules/parser.h"

enum { MAX_FEATURES = 64, MAX_PREDICATES = 200, MAX_EXPANDED_WORDS = 4000000 };

typedef List(Words) Items;

static void parse_declarations(Parser *parser, Words words);

static bool is_at_declaration(const Parser *parser)
{
    static const char keywords[][10] = {"rule", "op",    "define",  "alias",    "list",
                                        "for",  "phase", "feature", "predicate"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (is_at(parser, keywords[i]))
            return true;
    return parser->word->kind == WORD_END;
}

static void skip_word(Parser *parser)
{
    if (is_at(parser, "(") || is_at(parser, "[") || is_at(parser, "{"))
        skip_brackets(parser);
    else
        parser->word++;
}

/* Splits at the commas that are outside brackets. */
static Items split_items(Parser *parser, Words words)
{
    const Word *rest = parser->word;
    Items items = {0};
    for (parser->word = words.begin; words.begin < words.end && parser->word <= words.end; parser->word++) {
        const Word *first = parser->word;
        while (parser->word < words.end && !is_at(parser, ","))
            skip_word(parser);
        list_push(&parser->scratch, &items, (Words){first, parser->word});
    }
    parser->word = rest;
    return items;
}

/* `a` or `(a, b)`. */
static Items parse_variables(Parser *parser)
{
    Words words = is_at(parser, "(") ? skip_brackets(parser) : (Words){expect_name(parser), NULL};
    words.end = words.end ? words.end : parser->word;
    Items variables = split_items(parser, words);
    for (uint32_t i = 0; i < variables.count; i++) {
        const Words *variable = &variables.items[i];
        if (variable->end - variable->begin != 1 || variable->begin->kind != WORD_NAME)
            fail_at(parser, variable->begin->position, "expected a name");
    }
    return variables;
}

static void parse_macro(Parser *parser, bool is_list)
{
    const Word *keyword = parser->word - 1, *name = expect_name(parser);
    if (find_definition(parser, name->text) || find_macro(parser, name->text))
        fail_at(parser, name->position, "'%s' is already declared", name->text);
    Items parameters = !is_list && is_at(parser, "(") ? parse_variables(parser) : (Items){0};
    expect_word(parser, "=");
    Macro macro = {parameters.items, parameters.count, {parser->word, NULL}, is_list};
    while (!is_at_declaration(parser))
        skip_word(parser);
    macro.body.end = parser->word;
    list_push(&parser->scratch, &parser->macros, macro);
    *table_slot(&parser->scratch, &parser->macro_indices, intern_text(&parser->names, name->text)) =
        parser->macros.count;
    for (const char *text = join_words(&parser->scratch, (Words){keyword, parser->word}); *text; text++)
        list_push(parser->arena, &parser->set->prelude, *text);
    list_push(parser->arena, &parser->set->prelude, '\n');
}

static void repeat_body(Parser *parser, Items variables, Words list, Words body)
{
    Items items = split_items(parser, list);
    enter_nesting(parser);
    for (const Words *item = items.items; item < items.items + items.count; item++) {
        const Macro *macro = item->end - item->begin == 1 ? find_macro(parser, item->begin->text) : NULL;
        if (macro && macro->is_list) {
            repeat_body(parser, variables, macro->body, body);
            continue;
        }
        Items values = {(Words *)item, 1, 1};
        if (variables.count > 1 && !strcmp(item->begin->text, "("))
            values = split_items(parser, (Words){item->begin + 1, item->end - 1});
        if (values.count != variables.count)
            fail_at(parser, item->begin->position, "the loop has %u variables, but this item has %u part%s",
                    variables.count, values.count, values.count == 1 ? "" : "s");
        Words copy = substitute_words(&parser->scratch, body, variables.items, values.items, values.count);
        parser->expanded_words += copy.end - copy.begin + 1;
        if (parser->expanded_words > MAX_EXPANDED_WORDS)
            fail_at(parser, body.begin->position, "loops expand to more than %d words", MAX_EXPANDED_WORDS);
        parse_declarations(parser, copy);
    }
    parser->depth--;
}

static void parse_loop(Parser *parser)
{
    Items variables = parse_variables(parser);
    expect_word(parser, "in");
    Words list = {parser->word, NULL};
    while (!is_at(parser, "{")) {
        if (parser->word->kind == WORD_END)
            fail_expecting(parser, "'{'");
        skip_word(parser);
    }
    list.end = parser->word;
    repeat_body(parser, variables, list, skip_brackets(parser));
}

static void parse_phases(Parser *parser)
{
    parser->phases = 0;
    do {
        const Word *name = expect_name(parser);
        Suggestion suggestion = {.wanted = name->text};
        Phase phase = 0;
        for (; phase < PHASE_COUNT && strcmp(phase_name(phase), name->text) != 0; phase++)
            consider_spelling(&suggestion, phase_name(phase));
        if (phase == PHASE_COUNT)
            fail_unknown(parser, name, "phase", suggestion.best);
        parser->phases |= 1U << phase;
    } while (accept_word(parser, ","));
}

static void parse_target_words(Parser *parser, bool is_feature)
{
    RuleSet *set = parser->set;
    do {
        const Word *name = expect_name(parser);
        if (is_feature ? set->features.count == MAX_FEATURES : set->predicates.count == MAX_PREDICATES)
            fail_at(parser, name->position, "too many %s", is_feature ? "features" : "predicates");
        TextId text = add_text(parser, name->text);
        if (is_feature)
            list_push(parser->arena, &set->features, text);
        else
            list_push(parser->arena, &set->predicates, text);
    } while (accept_word(parser, ","));
}

static void parse_declarations(Parser *parser, Words words)
{
    const Word *rest = parser->word;
    for (parser->word = words.begin; parser->word < words.end;) {
        if (accept_word(parser, "rule"))
            parse_rule(parser);
        else if (accept_word(parser, "op") || accept_word(parser, "define"))
            parse_operation(parser, parser->word[-1].text[0] == 'd');
        else if (accept_word(parser, "alias") || accept_word(parser, "list"))
            parse_macro(parser, parser->word[-1].text[0] == 'l');
        else if (accept_word(parser, "feature") || accept_word(parser, "predicate"))
            parse_target_words(parser, parser->word[-1].text[0] == 'f');
        else if (accept_word(parser, "for"))
            parse_loop(parser);
        else if (accept_word(parser, "phase"))
            parse_phases(parser);
        else
            fail_expecting(parser, "a declaration such as 'rule' or 'op'");
    }
    parser->word = rest;
}

static void parse_file(Parser *parser, const SourceFile *file)
{
    parser->path = add_text(parser, file->path);
    parser->phases = 1U << PHASE_COMBINE;
    parser->depth = parser->alias_use = 0;
    if (!setjmp(parser->failure))
        parse_declarations(parser, split_words(&parser->scratch, file));
}

/* Makes the names of the set's earlier declarations known. */
static void resume(Parser *parser)
{
    RuleSet *set = parser->set;
    for (uint32_t i = 0; i < set->defines.count + set->operations.count; i++) {
        unsigned number = i < set->defines.count ? FIRST_DEFINE + i : i - set->defines.count;
        Name name = intern_text(&parser->names, rule_text(set, definition_at(set, number)->name));
        *table_slot(&parser->scratch, &parser->operations, name) = number + 1;
    }
    for (uint32_t i = 0; i < set->rules.count; i++) {
        Name name = intern_text(&parser->names, rule_text(set, set->rules.items[i].name));
        *table_slot(&parser->scratch, &parser->rule_positions, name) = UINT32_MAX;
    }
    SourceFile *prelude =
        add_source(parser->diagnostics->sources, "<built in>", set->prelude.items, set->prelude.count);
    memset(&set->prelude, 0, sizeof set->prelude);
    if (prelude)
        parse_file(parser, prelude);
}

bool load_rules(RuleSet *set, Arena *arena, Diagnostics *diagnostics, SourceFile *const *files, size_t file_count)
{
    Parser parser = {.set = set, .arena = arena, .scratch = arena_create(), .diagnostics = diagnostics};
    uint32_t old_error_count = diagnostics->error_count;
    parser.names = names_create();
    if (set->terms.count) {
        resume(&parser);
    } else {
        list_push(arena, &set->terms, (Term){0}); /* NO_TERM */
        add_text(&parser, "");
    }
    for (size_t i = 0; i < file_count; i++)
        parse_file(&parser, files[i]);
    bool is_loaded = diagnostics->error_count == old_error_count;
    if (is_loaded)
        build_matcher(set, arena, parser.scratch);
    names_destroy(&parser.names);
    arena_destroy(&parser.scratch);
    return is_loaded;
}
