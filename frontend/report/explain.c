/* --explain as text and as JSON, --stats and --list-rules. */
#include "report/escape.h"
#include "report/trail.h"

#include <stdlib.h>

enum { SHOWN_LINE_LIMIT = 160 };

static void write_routine_count(Output *out, const Trail *trail, SymbolId function)
{
    uint32_t count = table_get(&trail->routine_counts, function);
    if (count > 0)
        write_format(out, "  and %u routine rewrite%s\n", count, count == 1 ? "" : "s");
}

static void write_source_line(Output *out, const Location *location)
{
    write_text(out, "  ");
    write_plain_line(out, location->path, strlen(location->path));
    write_format(out, ":%u: ", location->line);
    write_plain_line(out, location->line_text,
                     location->line_length < SHOWN_LINE_LIMIT ? location->line_length : SHOWN_LINE_LIMIT);
    write_text(out, location->line_length > SHOWN_LINE_LIMIT ? "...\n" : "\n");
}

void write_explanation(Output *out, const Trail *trail, bool uses_colour)
{
    const char *bold = uses_colour ? "\033[1m" : "", *faint = uses_colour ? "\033[2m" : "",
               *plain = uses_colour ? "\033[0m" : "";
    for (uint32_t i = 0; i < trail->steps.count; i++) {
        const Step *step = &trail->steps.items[i];
        bool starts_function = i == 0 || step[-1].function != step->function;
        if (starts_function)
            write_format(out, "%s%s%s%s\n", i ? "\n" : "", bold, symbol_name(trail->module, step->function), plain);
        if (step->location.path && (starts_function || step[-1].location.line_text != step->location.line_text))
            write_source_line(out, &step->location);
        write_format(out, "    %s%s%s", !uses_colour ? "" : step->after ? "\033[32m" : "\033[33m", step->name, plain);
        if (step->rule_path)
            write_format(out, "  %s%s:%u%s", faint, step->rule_path, step->rule_line, plain);
        if (step->after)
            write_format(out, "\n      %s  =>  %s\n", step->before, step->after);
        else
            write_format(out, "\n      %s  missed: %s\n", step->before, step->obstacle);
        if (i + 1 == trail->steps.count || step[1].function != step->function)
            write_routine_count(out, trail, step->function);
    }
    if (trail->steps.count == 0 && trail->module->options->optimisation_level == 0)
        write_text(out, "No combine fired. The combiner runs from -O1 up.\n");
    else if (trail->steps.count == 0)
        write_text(out, trail->routine_counts.count ? "Only routine rewrites fired; --explain=all shows them.\n"
                                                    : "No rule fired.\n");
}

static void write_member(Output *out, const char *key, const char *text)
{
    if (text) {
        write_format(out, ", \"%s\": ", key);
        write_json_string(out, text, strlen(text));
    }
}

void write_explanation_json(Output *out, const Trail *trail)
{
    write_char(out, '[');
    for (uint32_t i = 0; i < trail->steps.count; i++) {
        const Step *step = &trail->steps.items[i];
        write_format(out, "%s\n{\"fired\": %s", i ? "," : "", step->after ? "true" : "false");
        write_member(out, "function", symbol_name(trail->module, step->function));
        write_member(out, "file", step->location.path);
        write_format(out, ", \"line\": %u, \"column\": %u", step->location.line, step->location.column);
        write_member(out, "rule", step->name);
        write_member(out, "rule_file", step->rule_path);
        if (step->rule_path)
            write_format(out, ", \"rule_line\": %u", step->rule_line);
        write_member(out, "before", step->before);
        write_member(out, "after", step->after);
        write_member(out, "obstacle", step->obstacle);
        write_char(out, '}');
    }
    write_text(out, "\n]\n");
}

static int compare_counts(const void *left, const void *right)
{
    const RuleCount *first = left, *second = right;
    return first->count != second->count ? (first->count < second->count ? 1 : -1) : strcmp(first->name, second->name);
}

void write_rule_counts(Output *out, Trail *trail)
{
    uint64_t total = 0;
    if (trail->counts.count > 0)
        qsort(trail->counts.items, trail->counts.count, sizeof(RuleCount), compare_counts);
    for (uint32_t i = 0; i < trail->counts.count; i++) {
        write_format(out, "%9u  %s\n", trail->counts.items[i].count, trail->counts.items[i].name);
        total += trail->counts.items[i].count;
    }
    write_format(out, "%9lu  in all\n", total);
}

void write_rule_list(Output *out, const RuleSet *set, const char *pattern)
{
    for (uint32_t i = 0; i < set->rules.count; i++) {
        const Rule *rule = &set->rules.items[i];
        const char *name = rule_text(set, rule->name);
        bool is_repeat = i > 0 && rule[-1].line == rule->line && strcmp(rule_text(set, rule[-1].name), name) == 0;
        if (!is_repeat && is_wanted_name(pattern, name))
            write_format(out, "%-44s %-8s %s:%u\n", name, phase_name((Phase)__builtin_ctz(rule->phases)),
                         rule_text(set, rule->path), rule->line);
    }
}
