/* From --target, -march, -mcpu and -mFEATURE to a target and a set of its features. */
#pragma once

#include "driver/command.h"

/* Sets `command->target`, and the processor and features in `command->options`. */
void choose_processor(Command *command, Diagnostics *diagnostics);
