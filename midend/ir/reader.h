/* What the parts of the IR reader share: read_values.c takes words, types and constants from the text, read.c
 * symbols, read_locals.c local names, and read_body.c and read_calls.c instructions. */
#pragma once

#include "ir/builder.h"
#include "ir/spelling.h"

/* A local name. Values and blocks share one name space. */
typedef struct {
    NodeId value;
    BlockId block;
    uint32_t aggregate;        /* index into Reader.aggregates */
    const char *first_mention; /* NULL once the name is defined */
} Local;

/* The result of a call or a cmpxchg, or a structure being built for a `ret`. */
typedef struct {
    NodeId fields[MAX_ABI_RESULTS];
    uint32_t count;
} Aggregate;

typedef struct {
    Module *module;
    Arena *arena;
    const char *text, *next; /* `next` is never at white space or a comment */
    SourcePosition start;
    List(const char *) symbol_mentions; /* by SymbolId; NULL once it is declared */

    Function *fn;
    Table local_indices; /* by Name */
    List(Local) locals;
    List(Aggregate) aggregates;
    Aggregate aggregate; /* what the current instruction gives, if that is a structure */
} Reader;

enum { MAX_TYPE_DEPTH = 64 };

typedef struct {
    Parameter items[MAX_ABI_RESULTS];
    uint32_t count;
} Results;

static inline SourcePosition position_of(const Reader *reader, const char *place)
{
    return reader->start + (uint32_t)(place - reader->text);
}
#define FAIL_AT(reader, place, ...) report_fatal((reader)->module->diagnostics, position_of(reader, place), __VA_ARGS__)
#define FAIL(reader, ...) FAIL_AT(reader, (reader)->next, __VA_ARGS__)

/* The printer declares these for LLVM's sake. Here they are operations. */
static inline bool is_intrinsic_name(const char *text)
{
    return strncmp(text, "@llvm.", 6) == 0 || strncmp(text, "@mcc.", 5) == 0;
}

void advance_to(Reader *reader, const char *place);
bool take_whole_word(Reader *reader, const char *token);
/* Takes `token` if it comes next, and is not just the start of a longer word. A space in it stands for any spacing. */
static inline bool take_word(Reader *reader, const char *token)
{
    return *reader->next == *token && take_whole_word(reader, token);
}
void require_word(Reader *reader, const char *token);
/* Takes one of the words and returns its value, or returns 0. */
uint32_t take_keyword(Reader *reader, const Keyword *words);
/* Skips to the next line, or over the brackets that open here. */
void skip_rest_of_line(Reader *reader);
void skip_bracketed_text(Reader *reader);

uint64_t read_number(Reader *reader, uint64_t limit);
uint32_t read_alignment(Reader *reader);
/* Returns the bytes, ended with a NUL, in the module's arena. `length` may be NULL. */
char *read_string(Reader *reader, size_t *length);
Name read_name(Reader *reader);
SymbolId read_symbol_name(Reader *reader);
void require_declared(const Reader *reader, SymbolId id);
unsigned read_address_space(Reader *reader);
Type read_type(Reader *reader);
/* The size of a type that may be an array or a packed structure. */
uint64_t read_type_size(Reader *reader);
void read_attributes(Reader *reader, Parameter *parameter);
Parameter read_parameter(Reader *reader);
Results read_results(Reader *reader);

/* A scalar or vector constant that names no symbol. Poison and undef read as zero. */
void read_lanes(Reader *reader, Type type, Wide lanes[MAX_LANES]);
/* Takes `@name` or a constant getelementptr of it. */
bool take_address(Reader *reader, SymbolId *symbol, int64_t *addend);

/* The pointers are good until the next name is met. */
Local *read_local(Reader *reader);
Local *define_local(Reader *reader, Name name, const char *place);
void define_value(Reader *reader, Name name, NodeId value, const char *place);
BlockId block_of_local(Reader *reader, Local *local);
BlockId read_label(Reader *reader);
Aggregate read_aggregate(Reader *reader);
NodeId read_value(Reader *reader, Type type);
NodeId read_typed_value(Reader *reader);
NodeId read_next_value(Reader *reader);

NodeId read_call(Reader *reader);
/* Reads from after the `{` to past the `}`. */
void read_body(Reader *reader, SymbolId symbol, const Name *parameter_names);
