/* What the user sees when mcc itself is at fault. */
#pragma once

#include "ir/module.h"

/* What mcc is working on. Either may be NULL. */
typedef struct {
    const char *file;
    const Module *module;
} Progress;

/* From now on a failed assertion or a memory fault ends the program with a message that quotes the result. */
Progress *catch_crashes(void);
