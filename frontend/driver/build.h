/* Carrying out a command: each input is compiled and assembled as far as asked, and the results are linked. */
#pragma once

#include "driver/command.h"

void build(Command *command, Diagnostics *diagnostics);
