/* From optimised IR to assembly text: what the driver calls. A construct that the target cannot compile is reported
 * to the module's diagnostics. */
#pragma once

#include "ir/module.h"
#include "support/output.h"

typedef struct CodeFile CodeFile;

/* Writes what opens the file, including Module.file_assemblies so far. */
CodeFile *begin_code_file(Module *module, Output *out);
/* Runs everything from the target's combine on, and writes the function. The body is left in no state for further
 * use; the caller destroys it. */
void generate_function(CodeFile *file, Function *fn, Arena scratch);
/* Writes a defined data symbol. */
void generate_data(CodeFile *file, SymbolId id);
/* Writes aliases, the attributes of weak and hidden declarations, pooled constants and what closes the file, and frees
 * `file`. */
void end_code_file(CodeFile *file);
