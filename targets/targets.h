/* The targets that mcc is built with. */
#pragma once

#include "ir/target.h"

/* Ended by NULL. The first is the default. */
extern const Target *const all_targets[];

/* By its name, or by a triple that starts with its architecture. NULL if there is none. */
const Target *find_target(const char *name);
