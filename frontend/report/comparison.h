/* One source file as several configurations compile it, and the ways to show that. */
#pragma once

#include "report/listing.h"
#include "report/trail.h"

/* One function in one column. */
typedef struct {
    const ListedFunction *code; /* NULL if there is none; `reason` then says why */
    const char *reason;
    const Step *steps;
    uint32_t step_count;
} Cell;

typedef struct {
    Name name;
    Cell *cells;                 /* by column */
    List(uint32_t) source_lines; /* those that some instruction comes from, ascending */
} Row;

typedef struct {
    Arena arena;
    Names names;
    const ReportRequest *request;
    SourceFile *source;
    Sources *sources;
    uint32_t column_count;
    const char **titles;
    const char **failures; /* by column: why it compiled nothing, or NULL */
    List(Row) rows;
    Table row_places; /* by name */
} Comparison;

/* NULL for a function that the request leaves out. The pointer is good until the next call. */
Cell *find_cell(Comparison *comparison, const char *function, uint32_t column);
void add_assembly(Comparison *comparison, uint32_t column, const char *assembly);
/* The trail must last as long as the comparison. */
void add_trail(Comparison *comparison, uint32_t column, const Trail *trail);
/* Puts the rows in source order, and gives every empty cell a reason. */
void finish_comparison(Comparison *comparison);

/* The text of a line of the source file; empty if there is no such line. */
Location source_line_at(const Comparison *comparison, uint32_t line);
/* The names of the target's combines that fired in a cell, each once, or NULL. */
const char *list_target_combines(Arena *arena, const Cell *cell);

enum { LINE_COLOURS = 6 };

/* columns.c, page.c */
void write_columns(Output *out, Comparison *comparison, unsigned width, bool uses_colour);
void write_page(Output *out, Comparison *comparison);
