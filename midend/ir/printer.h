/* What the parts of the printer share: print.c writes symbols and constants, print_body.c and print_calls.c
 * instructions. */
#pragma once

#include "analysis/flow.h"
#include "ir/spelling.h"
#include "ir/text.h"

typedef struct {
    Output *out;
    const Module *module;
    Names declared;      /* the lines in `declarations` */
    Output declarations; /* of the intrinsics that were called */
} Printer;

typedef struct {
    Printer *printer;
    Output *out;
    const Function *fn;
    const Flow *flow;
    uint32_t *numbers; /* by NodeId */
} BodyPrinter;

void print_quoted(Output *out, const void *bytes, size_t length);
void print_symbol_name(Output *out, const Module *module, SymbolId id);
void print_constant(Output *out, const Function *fn, NodeId id);
/* These put a space after the word, and write nothing for a value that has none. */
void print_keyword(Output *out, const Keyword *words, uint32_t value);
void print_flags(Output *out, const Keyword *words, uint32_t flags);
/* The type and attributes, and a space. */
void print_parameter(Output *out, const Parameter *parameter);
void print_results(Output *out, const Parameter *results, uint32_t count, bool with_flags);

void print_body(Printer *printer, Function *fn, Arena scratch);
/* Writes `format`, in which these take an argument: $v a value, $V a value after its type, $t a type, $u an unsigned,
 * $s a string. */
void print_pattern(const BodyPrinter *body, const char *format, ...);
void print_intrinsic(const BodyPrinter *body, NodeId id);
void print_result_types(const BodyPrinter *body, NodeId id, bool with_flags);
void print_call(const BodyPrinter *body, NodeId id);
void print_inline_assembly(const BodyPrinter *body, NodeId id);
