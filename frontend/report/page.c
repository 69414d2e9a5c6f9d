/* --compare as one self-contained web page. The script is fixed text: nothing of the user's reaches it. Sections are
 * laid out only when scrolled to, so a page of thousands of functions opens at once. */
#include "report/comparison.h"
#include "report/escape.h"

enum { MAX_FILLED_GAP = 4, SHOWN_LINE_LIMIT = 1000 };

static const char style[] =
    ":root{color-scheme:light dark;--back:#fff;--text:#1d2329;--faint:#626c76;--rule:#d5dbe1;--tint:92%;--lit:76%}\n"
    "@media(prefers-color-scheme:dark){:root{--back:#15191e;--text:#dde3e9;--faint:#909ba6;--rule:#353d46;--tint:17%;--"
    "lit:32%}}\n"
    "body{margin:1.5rem;background:var(--back);color:var(--text);font:15px/1.45 system-ui,sans-serif}\n"
    "h1{font-size:1.35rem}h2{font:600 1.1rem ui-monospace,monospace;margin:0 0 .4rem}a{color:inherit}\n"
    "h3{font-size:.85rem;margin:0 0 .3rem;padding-bottom:.2rem;border-bottom:1px solid var(--rule)}\n"
    "table{border-collapse:collapse;font-size:.9rem}th,td{padding:.15rem 1.2rem .15rem 0;text-align:left}\n"
    "th,tfoot td{border-block:1px solid var(--rule)}.summary{max-height:45vh;overflow:auto;width:fit-content}\n"
    "section{margin-top:1.8rem;content-visibility:auto;contain-intrinsic-size:auto 30rem}\n"
    ".panes{display:grid;grid-auto-flow:column;grid-auto-columns:minmax(16rem,1fr);gap:1.2rem;overflow-x:auto}\n"
    "pre{margin:0;font:13px/1.5 ui-monospace,monospace;white-space:pre-wrap;tab-size:4;overflow-wrap:anywhere}\n"
    "pre p{margin:0;padding:0 .3rem 0 2.3rem;text-indent:-2rem}[data-l]{background:hsl(var(--hue) 55% var(--tint))}\n"
    ".lit{background:hsl(var(--hue) 70% var(--lit))}i,small,summary{color:var(--faint);font-style:normal}\n"
    "summary{cursor:pointer;font-size:.85rem}small{display:block;margin-top:.3rem}\n"
    ".c0{--hue:5}.c1{--hue:130}.c2{--hue:45}.c3{--hue:215}.c4{--hue:295}.c5{--hue:175}\n";

static const char script[] =
    "let lit=[];\n"
    "addEventListener('mouseover',event=>{\n"
    "  const line=event.target.closest('[data-l]');\n"
    "  for(const other of lit)other.classList.remove('lit');\n"
    "  lit=line?line.closest('section').querySelectorAll(`[data-l=\"${line.dataset.l}\"]`):[];\n"
    "  for(const other of lit)other.classList.add('lit');\n"
    "});\n";

static void write_between(Output *out, const char *before, const char *text, const char *after)
{
    write_text(out, before);
    write_html_text(out, text, strlen(text));
    write_text(out, after);
}

static void open_line(Output *out, uint32_t source_line)
{
    if (source_line)
        write_format(out, "<p class=c%u data-l=%u>", source_line % LINE_COLOURS, source_line);
    else
        write_text(out, "<p>");
}

static void write_summary(Output *out, const Comparison *comparison)
{
    write_text(out, "<div class=summary><table><thead><tr><th>Instructions");
    for (uint32_t column = 0; column < comparison->column_count; column++)
        write_between(out, "<th>", comparison->titles[column], "");
    write_text(out, "<tbody>\n");
    for (uint32_t i = 0; i < comparison->rows.count; i++) {
        const Row *row = &comparison->rows.items[i];
        write_format(out, "<tr><td><a href=#f%u>", i);
        write_between(out, "", name_text(&comparison->names, row->name), "</a>");
        for (const Cell *cell = row->cells; cell < row->cells + comparison->column_count; cell++)
            write_format(out, cell->code ? "<td>%u" : "<td>&ndash;", cell->code ? cell->code->instruction_count : 0);
        write_char(out, '\n');
    }
    write_text(out, "<tfoot><tr><td>Total");
    for (uint32_t column = 0; column < comparison->column_count; column++) {
        uint64_t total = 0;
        for (const Row *row = comparison->rows.items; row < comparison->rows.items + comparison->rows.count; row++)
            total += row->cells[column].code ? row->cells[column].code->instruction_count : 0;
        write_format(out, "<td>%lu", total);
    }
    write_text(out, "</table></div>\n");
}

/* Short gaps between the lines that made code are filled, so that the source reads whole. */
static void write_source_pane(Output *out, const Comparison *comparison, const Row *row)
{
    write_text(out, "<div><h3>Source</h3><pre>");
    for (uint32_t i = 0; i < row->source_lines.count; i++) {
        uint32_t keyed = row->source_lines.items[i];
        bool is_near = i > 0 && keyed - row->source_lines.items[i - 1] <= MAX_FILLED_GAP;
        for (uint32_t number = is_near ? row->source_lines.items[i - 1] + 1 : keyed; number <= keyed; number++) {
            Location line = source_line_at(comparison, number);
            open_line(out, number == keyed ? number : 0);
            write_format(out, "<i>%3u </i>", number);
            write_html_text(out, line.line_text,
                            line.line_length < SHOWN_LINE_LIMIT ? line.line_length : SHOWN_LINE_LIMIT);
            write_text(out, line.line_length > SHOWN_LINE_LIMIT ? "..." : "");
        }
    }
    write_text(out, "</pre></div>\n");
}

static void write_steps(Output *out, const Comparison *comparison, const Cell *cell)
{
    enum { MOST_STEPS_OPEN = 6 };
    write_format(out, "<details%s><summary>Rules: %u</summary><pre>",
                 cell->step_count <= MOST_STEPS_OPEN ? " open" : "", cell->step_count);
    for (const Step *step = cell->steps; step < cell->steps + cell->step_count; step++) {
        bool is_in_source = step->location.path && strcmp(step->location.path, comparison->source->path) == 0;
        open_line(out, is_in_source ? step->location.line : 0);
        write_between(out, "<b title=\"", step->rule_path ? step->rule_path : "built in", "");
        write_format(out, step->rule_path ? ":%u\">" : "\">", step->rule_line);
        write_between(out, "", step->name, "</b> ");
        write_between(out, "", step->before, step->after ? " &rArr; " : " <i>missed:</i> ");
        write_between(out, "", step->after ? step->after : step->obstacle, "");
    }
    write_text(out, "</pre></details>");
}

static void write_cell(Output *out, const Comparison *comparison, const Cell *cell)
{
    if (!cell->code) {
        write_between(out, "<small>", cell->reason, "</small>");
        return;
    }
    write_text(out, "<pre>");
    for (uint32_t i = 0; i < cell->code->lines.count; i++) {
        ListedLine line = cell->code->lines.items[i];
        open_line(out, line.source_line);
        write_between(out, line.is_label ? "<i>" : "", line.text, line.is_label ? "</i>" : "");
    }
    write_format(out, "</pre><small>Instructions: %u. Registers: %s.</small>", cell->code->instruction_count,
                 cell->code->registers);
    if (cell->step_count > 0)
        write_steps(out, comparison, cell);
}

void write_page(Output *out, Comparison *comparison)
{
    write_between(out,
                  "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport "
                  "content=\"width=device-width\">\n<title>",
                  comparison->source->path, "</title>\n");
    write_format(out, "<style>\n%s</style>\n", style);
    write_between(out, "<h1>", comparison->source->path, "</h1>\n");
    write_summary(out, comparison);
    for (uint32_t i = 0; i < comparison->rows.count; i++) {
        const Row *row = &comparison->rows.items[i];
        write_format(out, "<section id=f%u>", i);
        write_between(out, "<h2>", name_text(&comparison->names, row->name), "</h2><div class=panes>\n");
        write_source_pane(out, comparison, row);
        for (uint32_t column = 0; column < comparison->column_count; column++) {
            write_between(out, "<div><h3>", comparison->titles[column], "</h3>");
            write_cell(out, comparison, &row->cells[column]);
            write_text(out, "</div>\n");
        }
        write_text(out, "</div></section>\n");
    }
    write_format(out, "<script>\n%s</script>\n</html>\n", script);
}
