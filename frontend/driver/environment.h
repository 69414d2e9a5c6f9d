/* What a command sets up for the preprocessor: the folders to search, and the macros that describe the options. */
#pragma once

#include "driver/command.h"

/* Completes `command->preprocess`. */
void prepare_preprocessing(Command *command);
