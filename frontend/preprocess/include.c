/* Finding and entering headers (C17 6.10.2). Each path is opened at most once, whether or not there is a file, and a
 * header with an include guard or `#pragma once` is not even scanned a second time. */
#include "preprocess/state.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    const char *name;
    SourcePosition position;
    bool is_quoted;
    uint32_t next_folder; /* after the search, the folder past the one that had it */
    bool is_system;
} HeaderRequest;

/* Trigraphs (C17 5.2.1.1) exist only in the strict modes, as in gcc. They cost a copy of the text. */
static SourceFile *replace_trigraphs(Preprocessor *pp, SourceFile *file)
{
    static const char endings[] = "=(/)'<!>-", meanings[] = "#[\\]^{|}~";
    if (!pp->options.standard.is_strict || pp->options.standard.year >= 2023 || pp->options.is_preprocessed ||
        !strstr(file->text, "??"))
        return file;
    pp->text.length = 0;
    for (const char *next = file->text; next < file->text + file->length; next++) {
        const char *ending = next[0] == '?' && next[1] == '?' && next[2] ? strchr(endings, next[2]) : NULL;
        write_char(&pp->text, ending ? meanings[ending - endings] : *next);
        next += ending ? 2 : 0;
    }
    SourceFile *copy = add_source(pp->sources, file->path, pp->text.text, pp->text.length);
    if (!copy)
        report_fatal(pp->diagnostics, file->start, "the program's text is too large");
    copy->included_from = file->included_from;
    copy->identity = file->identity;
    copy->is_system = file->is_system;
    return copy;
}

void enter_text(Preprocessor *pp, SourceFile *file, Header *header, uint32_t next_folder)
{
    file = replace_trigraphs(pp, file);
    Inclusion inclusion = {file,
                           header,
                           next_folder,
                           pp->conditions.count,
                           NO_POSITION,
                           pp->lexer,
                           header && list_last(&pp->inclusions).gives_only_macros};
    start_lexer(&pp->lexer, file->text, file->text + file->length, file->start);
    pp->lexer.in_directive = false;
    pp->lexer.flags = TOKEN_STARTS_LINE;
    skip_blanks(&pp->lexer);
    inclusion.first_token = lexer_position(&pp->lexer);
    list_push(&pp->arena, &pp->inclusions, inclusion);
    list_push(&pp->arena, &pp->entered, file);
}

/* Whether the folder whose path is the first `length` bytes of `pp->text` is missing. Most of libc's headers lie in a
 * few subfolders, so one question spares many failed searches in each folder of the path. */
static bool is_folder_missing(Preprocessor *pp, size_t length)
{
    enum { UNKNOWN, MISSING, PRESENT };
    Name path = intern(pp->names, pp->text.text, length);
    uint32_t *state = table_slot(&pp->arena, &pp->folder_states, path);
    if (*state == UNKNOWN)
        *state = access(name_text(pp->names, path), F_OK) != 0 && errno == ENOENT ? MISSING : PRESENT;
    return *state == MISSING;
}

/* The header at `folder` (of which `folder_length` bytes count), or NULL if there is none. */
static Header *try_folder(Preprocessor *pp, const char *folder, size_t folder_length, const HeaderRequest *request)
{
    pp->text.length = 0;
    write_bytes(&pp->text, folder, folder_length);
    if (folder_length > 0 && folder[folder_length - 1] != '/')
        write_char(&pp->text, '/');
    write_text(&pp->text, pp->text.length == 0 && strcmp(request->name, "-") == 0 ? "./-" : request->name);
    const char *path = output_text(&pp->text), *slash = strchr(request->name, '/');
    if (slash && is_folder_missing(pp, pp->text.length - strlen(slash + 1)))
        return NULL;
    uint32_t *number = table_slot(&pp->arena, &pp->header_at_path, intern(pp->names, path, pp->text.length));
    if (*number == 0) {
        Header *header = arena_new(&pp->arena, Header);
        header->file = read_source(pp->sources, path);
        if (!header->file && errno != ENOENT && errno != ENOTDIR && errno != EISDIR)
            report_fatal(pp->diagnostics, request->position, "cannot read '%s': %s", path, strerror(errno));
        list_push(&pp->arena, &pp->headers, header);
        *number = pp->headers.count;
    }
    Header *header = pp->headers.items[*number - 1];
    return header->file ? header : NULL;
}

static Header *find_header(Preprocessor *pp, HeaderRequest *request, bool is_next)
{
    const Inclusion *from = &list_last(&pp->inclusions);
    request->is_system = from->header && from->file->is_system;
    if (request->name[0] == '/')
        return try_folder(pp, "", 0, request);
    if (request->is_quoted && !is_next) {
        const char *path = from->file->path;
        Header *header = try_folder(pp, path, (size_t)(basename(path) - path), request);
        if (header)
            return header;
    }
    for (uint32_t i = is_next ? from->next_folder : 0; i < pp->options.folder_count; i++) {
        const IncludeFolder *folder = &pp->options.folders[i];
        Header *header = folder->is_for_quotes_only && !request->is_quoted
                             ? NULL
                             : try_folder(pp, folder->path, strlen(folder->path), request);
        if (header) {
            request->next_folder = i + 1;
            request->is_system |= folder->is_system;
            return header;
        }
    }
    return NULL;
}

/* Meson puts only the precompiled form of a header on the search path. */
static Header *find_stand_in(Preprocessor *pp, HeaderRequest request)
{
    request.name = arena_format(&pp->arena, "%s.gch", request.name);
    Header *header = find_header(pp, &request, false);
    return header && strncmp(header->file->text, STAND_IN_START, strlen(STAND_IN_START)) == 0 ? header : NULL;
}

/* Written out, a header's name is no token: it has no escapes or comments. Otherwise macros have to spell it. */
static bool read_header_name(Preprocessor *pp, HeaderRequest *request)
{
    Output name = {0};
    char opener = pp->contexts.count == 0 ? skip_blanks(&pp->lexer) : '\0';
    bool is_closed;
    if (opener == '<' || opener == '"') {
        request->position = lexer_position(&pp->lexer);
        request->is_quoted = opener == '"';
        const char *next = skip_splices(pp->lexer.next + 1);
        for (; *next != (request->is_quoted ? '"' : '>') && *next != '\n'; next = skip_splices(next + 1))
            write_char(&name, *next);
        is_closed = *next != '\n';
        pp->lexer.next = next + is_closed;
    } else {
        Token token = read_expanded(pp);
        const char *spelling = name_text(pp->names, token.name);
        request->position = token.position;
        is_closed = request->is_quoted = token.kind == TOKEN_STRING && spelling[0] == '"';
        if (request->is_quoted)
            write_bytes(&name, spelling + 1, strlen(spelling) - 2);
        for (bool is_open = token.kind == '<'; is_open && !ends_line(token = read_expanded(pp));) {
            is_closed = token.kind == '>';
            if (is_closed)
                break;
            if (token.flags & TOKEN_AFTER_SPACE && name.length > 0)
                write_char(&name, ' ');
            write_token(pp, &name, token);
        }
    }
    request->name = arena_string(&pp->arena, output_text(&name), name.length);
    output_free(&name);
    if (is_closed && request->name[0])
        return true;
    report_error(pp->diagnostics, request->position, "expected \"FILENAME\" or <FILENAME>");
    return false;
}

bool read_has_include(Preprocessor *pp, bool is_next)
{
    HeaderRequest request = {0};
    return read_header_name(pp, &request) && find_header(pp, &request, is_next);
}

void include_header(Preprocessor *pp, bool is_next)
{
    HeaderRequest request = {0};
    bool has_name = read_header_name(pp, &request);
    if (has_name)
        expect_line_end(pp);
    while (read_unexpanded(pp).kind != TOKEN_LINE_END)
        continue;
    if (!has_name)
        return;
    Header *header = find_header(pp, &request, is_next);
    if (!header && !is_next)
        header = find_stand_in(pp, request);
    if (!header && pp->options.allows_missing_headers) {
        SourceFile missing = {.path = request.name, .is_system = !request.is_quoted};
        list_push(&pp->arena, &pp->dependencies, arena_copy(&pp->arena, &missing, sizeof missing));
        return;
    }
    if (!header)
        report_fatal(pp->diagnostics, request.position, "'%s' file not found", request.name);
    if (find_macro(pp, header->guard) || table_get(&pp->once_only, header->file->identity))
        return;
    if (pp->inclusions.count > INCLUDE_DEPTH_LIMIT)
        report_fatal(pp->diagnostics, request.position, "#include is nested more than %d deep", INCLUDE_DEPTH_LIMIT);
    if (pp->entered.count > INCLUSION_LIMIT)
        report_fatal(pp->diagnostics, request.position, "headers are included more than %d times", INCLUSION_LIMIT);
    SourceFile *file = header->is_entered ? repeat_source(pp->sources, header->file) : header->file;
    if (!file)
        report_fatal(pp->diagnostics, request.position, "the program's text is too large");
    if (!header->is_entered)
        list_push(&pp->arena, &pp->dependencies, file);
    header->is_entered = true;
    file->included_from = lexer_position(&pp->lexer);
    file->is_system = request.is_system;
    enter_text(pp, file, header, request.next_folder);
}

const char *included_header(const Preprocessor *pp, uint32_t index, bool *is_system)
{
    if (index >= pp->dependencies.count)
        return NULL;
    *is_system = pp->dependencies.items[index]->is_system;
    return pp->dependencies.items[index]->path;
}
