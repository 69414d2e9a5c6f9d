/* Gathers the columns' functions into rows, by name. */
#include "report/comparison.h"

#include <stdlib.h>

Cell *find_cell(Comparison *comparison, const char *function, uint32_t column)
{
    if (!is_wanted_name(comparison->request->function_pattern, function))
        return NULL;
    Name name = intern_text(&comparison->names, function);
    uint32_t *place = table_slot(&comparison->arena, &comparison->row_places, name);
    if (!*place) {
        Row row = {.name = name, .cells = arena_array(&comparison->arena, Cell, comparison->column_count)};
        list_push(&comparison->arena, &comparison->rows, row);
        *place = comparison->rows.count;
    }
    return &comparison->rows.items[*place - 1].cells[column];
}

void add_assembly(Comparison *comparison, uint32_t column, const char *assembly)
{
    Listing listing = read_listing(&comparison->arena, &comparison->names, assembly, comparison->source->path);
    for (uint32_t i = 0; i < listing.count; i++) {
        Cell *cell = find_cell(comparison, name_text(&comparison->names, listing.items[i].name), column);
        if (cell)
            cell->code = &listing.items[i];
    }
}

void add_trail(Comparison *comparison, uint32_t column, const Trail *trail)
{
    for (uint32_t i = 0; i < trail->steps.count; i++) {
        const Step *step = &trail->steps.items[i];
        Name name = intern_text(&comparison->names, symbol_name(trail->module, step->function));
        uint32_t place = table_get(&comparison->row_places, name);
        Cell *cell = place ? &comparison->rows.items[place - 1].cells[column] : NULL;
        if (cell && cell->step_count++ == 0)
            cell->steps = step;
    }
}

static int compare_lines(const void *left, const void *right)
{
    uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

static void collect_source_lines(Comparison *comparison, Row *row)
{
    Table seen = {0};
    for (uint32_t column = 0; column < comparison->column_count; column++) {
        const ListedFunction *code = row->cells[column].code;
        for (uint32_t i = 0; code && i < code->lines.count; i++) {
            uint32_t line = code->lines.items[i].source_line;
            if (line && (*table_slot(&comparison->arena, &seen, line))++ == 0)
                list_push(&comparison->arena, &row->source_lines, line);
        }
    }
    if (row->source_lines.count > 0)
        qsort(row->source_lines.items, row->source_lines.count, sizeof(uint32_t), compare_lines);
}

/* By the last line, since the first may belong to an inlined function. */
static int compare_rows(const void *left, const void *right)
{
    const Row *rows[] = {left, right};
    uint32_t lines[2];
    for (int i = 0; i < 2; i++)
        lines[i] = rows[i]->source_lines.count ? list_last(&rows[i]->source_lines) : UINT32_MAX;
    return lines[0] != lines[1] ? compare_lines(&lines[0], &lines[1]) : compare_lines(&rows[0]->name, &rows[1]->name);
}

void finish_comparison(Comparison *comparison)
{
    for (uint32_t i = 0; i < comparison->rows.count; i++) {
        Row *row = &comparison->rows.items[i];
        collect_source_lines(comparison, row);
        for (uint32_t column = 0; column < comparison->column_count; column++)
            if (!row->cells[column].code && !row->cells[column].reason)
                row->cells[column].reason = comparison->failures[column] ? comparison->failures[column]
                                                                         : "no code: inlined, unused or not defined";
    }
    if (comparison->rows.count > 0)
        qsort(comparison->rows.items, comparison->rows.count, sizeof(Row), compare_rows);
}

Location source_line_at(const Comparison *comparison, uint32_t line)
{
    SourceFile *source = comparison->source;
    locate(comparison->sources, source->start); /* which counts the lines */
    if (line == 0 || line >= source->line_starts.count)
        return (Location){.line_text = ""};
    return locate(comparison->sources, source->start + source->line_starts.items[line - 1]);
}

const char *list_target_combines(Arena *arena, const Cell *cell)
{
    Table seen = {0};
    const char *list = NULL;
    for (uint32_t i = 0; i < cell->step_count; i++) {
        const Step *step = &cell->steps[i];
        if (step->is_for_target && step->after && (*table_slot(arena, &seen, (uintptr_t)step->name))++ == 0)
            list = list ? arena_format(arena, "%s, %s", list, step->name) : step->name;
    }
    return list;
}
