/* --compare on a terminal. Each instruction carries the number of its source line, and its colour where there is any.
 * Text that is too long for its column wraps. */
#include "report/comparison.h"
#include "report/escape.h"

enum { GUTTER = 2, MIN_COLUMN_WIDTH = 24, WRAP_INDENT = 2 };

typedef struct {
    const char *text;
    int length, indent;
    uint32_t source_line;
    bool is_continued;
} Fragment;

typedef List(Fragment) Fragments;

typedef struct {
    Output *out;
    Arena arena;
    uint32_t column_count;
    int room;         /* for a column */
    int number_width; /* of source line numbers */
    bool uses_colour;
    Fragments *columns;
    int *widths;
} Layout;

static void add_text(Layout *layout, uint32_t column, const char *text, int indent, uint32_t source_line)
{
    for (bool is_continued = false; *text || !is_continued; is_continued = true) {
        int room = layout->room - indent, length = (int)strnlen(text, (size_t)room + 1);
        if (length > room) {
            const char *space = memrchr(text, ' ', (size_t)length);
            length = space && space > text ? (int)(space - text) : room;
        }
        list_push(&layout->arena, &layout->columns[column],
                  (Fragment){text, length, indent, source_line, is_continued});
        if (indent + length > layout->widths[column])
            layout->widths[column] = indent + length;
        text += length + (text[length] == ' ');
        indent += is_continued ? 0 : WRAP_INDENT;
    }
}

static void start_colour(const Layout *layout, uint32_t source_line)
{
    if (layout->uses_colour && source_line)
        write_format(layout->out, "\033[%um", 31 + source_line % LINE_COLOURS);
}

static void end_line(const Layout *layout)
{
    Output *out = layout->out;
    while (out->text[out->length - 1] == ' ')
        out->length--;
    write_char(out, '\n');
}

static void write_fragment(const Layout *layout, const Fragment *fragment)
{
    start_colour(layout, fragment->source_line);
    if (fragment->source_line && !fragment->is_continued)
        write_format(layout->out, "%*u ", fragment->indent - 1, fragment->source_line);
    else
        write_format(layout->out, "%*s", fragment->indent, "");
    write_plain_line(layout->out, fragment->text, (size_t)fragment->length);
    write_text(layout->out, layout->uses_colour && fragment->source_line ? "\033[0m" : "");
}

static uint32_t tallest_column(const Layout *layout)
{
    uint32_t height = 0;
    for (uint32_t column = 0; column < layout->column_count; column++)
        height = layout->columns[column].count > height ? layout->columns[column].count : height;
    return height;
}

/* Makes what is added next start level in all columns. */
static void level_columns(Layout *layout)
{
    uint32_t height = tallest_column(layout);
    for (uint32_t column = 0; column < layout->column_count; column++)
        while (layout->columns[column].count < height)
            add_text(layout, column, "", 0, 0);
}

static void write_layout(Layout *layout)
{
    level_columns(layout);
    for (uint32_t line = 0; line < layout->columns[0].count; line++) {
        for (uint32_t column = 0; column < layout->column_count; column++) {
            const Fragment *fragment = &layout->columns[column].items[line];
            write_text(layout->out, column ? "| " : "");
            write_fragment(layout, fragment);
            write_format(layout->out, "%*s", layout->widths[column] - fragment->indent - fragment->length + GUTTER, "");
        }
        end_line(layout);
    }
}

static void write_source(const Layout *layout, const Comparison *comparison, const Row *row, int width)
{
    for (uint32_t i = 0; i < row->source_lines.count; i++) {
        Location line = source_line_at(comparison, row->source_lines.items[i]);
        size_t indent = strspn(line.line_text, " \t"), room = (size_t)(width - layout->number_width - 1);
        size_t length = line.line_length > indent ? line.line_length - indent : 0;
        start_colour(layout, row->source_lines.items[i]);
        write_format(layout->out, "%*u ", layout->number_width, row->source_lines.items[i]);
        write_plain_line(layout->out, line.line_text + indent, length > room ? room - 3 : length);
        write_format(layout->out, "%s%s", length > room ? "..." : "", layout->uses_colour ? "\033[0m" : "");
        end_line(layout);
    }
}

static void write_row(Layout layout, const Comparison *comparison, const Row *row, int width)
{
    layout.columns = arena_array(&layout.arena, Fragments, layout.column_count);
    layout.widths = arena_array(&layout.arena, int, layout.column_count);
    layout.number_width =
        (int)strlen(arena_format(&layout.arena, "%u", row->source_lines.count ? list_last(&row->source_lines) : 0));
    write_format(layout.out, layout.uses_colour ? "\033[1m%s\033[0m\n" : "%s\n",
                 name_text(&comparison->names, row->name));
    write_source(&layout, comparison, row, width);
    write_char(layout.out, '\n');

    for (uint32_t column = 0; column < layout.column_count; column++)
        add_text(&layout, column, comparison->titles[column], 0, 0);
    level_columns(&layout);
    for (uint32_t column = 0; column < layout.column_count; column++) {
        const Cell *cell = &row->cells[column];
        if (!cell->code)
            add_text(&layout, column, cell->reason, layout.number_width + 1, 0);
        for (uint32_t i = 0; cell->code && i < cell->code->lines.count; i++) {
            ListedLine line = cell->code->lines.items[i];
            add_text(&layout, column, line.text, line.is_label ? 0 : layout.number_width + 1, line.source_line);
        }
    }
    level_columns(&layout);
    for (uint32_t column = 0; column < layout.column_count; column++) {
        const ListedFunction *code = row->cells[column].code;
        const char *combines = list_target_combines(&layout.arena, &row->cells[column]);
        if (code) {
            add_text(&layout, column, arena_format(&layout.arena, "instructions: %u", code->instruction_count), 0, 0);
            add_text(&layout, column, arena_format(&layout.arena, "registers: %s", code->registers), 0, 0);
        }
        if (code && combines)
            add_text(&layout, column, arena_format(&layout.arena, "combines: %s", combines), 0, 0);
    }
    write_layout(&layout);
}

void write_columns(Output *out, Comparison *comparison, unsigned width, bool uses_colour)
{
    int count = (int)comparison->column_count, room = ((int)width - (count - 1) * (GUTTER + 2)) / count;
    Layout layout = {.out = out,
                     .arena = comparison->arena,
                     .column_count = comparison->column_count,
                     .room = room < MIN_COLUMN_WIDTH ? MIN_COLUMN_WIDTH : room,
                     .uses_colour = uses_colour};
    for (uint32_t i = 0; i < comparison->rows.count; i++) {
        write_text(out, i ? "\n" : "");
        write_row(layout, comparison, &comparison->rows.items[i],
                  width < MIN_COLUMN_WIDTH ? MIN_COLUMN_WIDTH : (int)width);
    }
}
