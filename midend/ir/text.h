/* The IR as text, which is a subset of LLVM's. docs/ir.md lists the differences. */
#pragma once

#include "ir/module.h"
#include "support/output.h"

void print_type(Output *out, Type type);
void print_function(Output *out, Function *fn, Arena scratch);
/* Prints every symbol that is defined or referred to. */
void print_module(Output *out, Module *module, Arena scratch);

/* Adds the contents of an IR file to the module, without folding. `text` ends with a NUL, and its first byte has the
 * position `start`. A fault ends in report_fatal. */
void read_module(Module *module, const char *text, SourcePosition start, Arena scratch);
