/* -fverbose-asm: source lines and rule names as comments in the assembly. */
#pragma once

#include "report/trail.h"

/* Rewrites assembly that was made with line tables, and leaves those out unless `keeps_line_tables`. */
void annotate_assembly(Output *assembly, const Trail *trail, const char *comment, bool keeps_line_tables);
