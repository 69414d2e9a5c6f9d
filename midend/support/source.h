/* Source texts in one 32-bit position space. A text owns a run of positions, one a byte, and so does each macro
 * expansion, whose run mirrors the macro's definition. Lines are only counted when somebody asks for one.
 * A zeroed Sources is empty. */
#pragma once

#include "support/list.h"
#include "support/names.h"

typedef uint32_t SourcePosition;
enum { NO_POSITION = 0 };
#define FIRST_EXPANSION_POSITION 0x40000000U /* which is also the limit on the bytes of all texts together */

/* From `line` of the text on, `#line` asks for another number and path. */
typedef struct {
    uint32_t line, presumed_line;
    const char *path;
    bool is_system;
} LineMark;

typedef struct {
    const char *path;
    const char *text; /* has no byte-order mark or CR, and is followed by a newline and a byte group of NULs */
    uint32_t length;
    SourcePosition start; /* of text[0] */
    SourcePosition included_from;
    uint64_t identity; /* the same for every path to one file */
    bool is_system;    /* warnings about it are dropped */
    List(uint32_t) line_starts;
    List(LineMark) marks;
} SourceFile;

typedef struct {
    SourcePosition start;
    SourcePosition definition; /* what `start` mirrors */
    SourcePosition use;
    Name macro;
} Expansion;

typedef struct {
    Arena arena;
    List(SourceFile *) files;
    List(Expansion) expansions;
    uint32_t text_size, expansion_size;
    const Names *macro_names;
} Sources;

typedef struct {
    const char *path;      /* NULL for NO_POSITION */
    uint32_t line, column; /* from 1; the column counts bytes */
    const char *line_text; /* not NUL-ended */
    uint32_t line_length;
    bool is_system;
    SourceFile *file;
} Location;

static inline uint64_t file_identity(uint64_t device, uint64_t inode) { return device << 40 ^ inode; }

void sources_destroy(Sources *sources);

/* These return NULL and set errno on failure. Paths and texts are copied. The path "-" is the standard input. */
SourceFile *read_source(Sources *sources, const char *path);
SourceFile *add_source(Sources *sources, const char *path, const char *text, size_t length);
/* The same text under fresh positions, for a header that is included once more. */
SourceFile *repeat_source(Sources *sources, const SourceFile *file);

static inline SourcePosition position_in(const SourceFile *file, const char *character)
{
    return file->start + (uint32_t)(character - file->text);
}

/* Gives the line after the one that holds `position` a new number, and a new path unless that is NULL. */
void mark_line(Sources *sources, SourcePosition position, uint32_t line, const char *path, bool is_system);

/* Reserves `length` positions that mirror those from `definition` on. Returns the first, or NO_POSITION when the
 * space is used up; the tokens should then take the position `use`. */
SourcePosition add_expansion(Sources *sources, Name macro, SourcePosition definition, uint32_t length,
                             SourcePosition use);
/* The expansion that a position belongs to, or NULL if it lies in a text. */
const Expansion *expansion_at(const Sources *sources, SourcePosition position);
/* Steps out of macro expansions, to the use of the outermost macro. */
SourcePosition written_position(const Sources *sources, SourcePosition position);

/* Where the written position is. Logarithmic, after the first call for a file. */
Location locate(Sources *sources, SourcePosition position);
/* What `locate` would say of it, mostly without counting lines. */
bool is_in_system_text(Sources *sources, SourcePosition position);
