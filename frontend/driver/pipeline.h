/* One source file's way through the compiler, from its text to the text that the command asks for. */
#pragma once

#include "driver/command.h"
#include "driver/crash.h"
#include "passes/run.h"
#include "report/trail.h"

typedef struct {
    const Command *command;
    Input input;
    Progress *progress;
    const char *rule_target; /* of the rule for make */

    Output text; /* preprocessed source, IR or assembly */
    Output make_rule;

    Sources sources;
    Diagnostics diagnostics;
    Names names;
    Preprocessor *preprocessor;
    Options options;
    PassTimes times;
    Module *module;
    Trail trail; /* if a report needs one */
    Arena scratch;
} Compilation;

/* The first four members must be set, and `diagnostics.collected` may be. Returns whether there was no error. */
bool compile(Compilation *compilation);
void compilation_destroy(Compilation *compilation);
