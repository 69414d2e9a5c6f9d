/* The make rule that -M and its family write. */
#pragma once

#include "driver/command.h"

const char *quote_for_make(Arena *arena, const char *path);
/* `target` is used unless the options name some. */
void write_dependencies(Output *out, const Command *command, const char *target, const char *source,
                        const Preprocessor *pp, Arena scratch);
