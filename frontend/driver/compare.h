/* --compare: compiles one file once for each column, and writes the result. */
#pragma once

#include "driver/command.h"
#include "driver/crash.h"

void compare_configurations(Output *out, Command *command, Input input, Progress *progress, ReadFiles *read_files,
                            Diagnostics *diagnostics);
/* Whether the output is to be a web page. */
bool wants_page(const Command *command);
