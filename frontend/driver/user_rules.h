/* The options that change the rules in force: -frules=, -fno-rule= and -frule-limit=. */
#pragma once

#include "driver/command.h"
#include "ir/module.h"

/* Loads and checks the user's rules, and switches off the ones named. Any fault is fatal. Preprocessed text brings its
 * own rule files, which then stand in for the command's. `preprocessed` may be NULL. */
void apply_rule_options(Module *module, const Command *command, const SourceFile *preprocessed);

/* Puts the rule files into -E output, after its first line marker, where caches and compile servers will see them. */
void embed_rule_files(Output *text, const Command *command, Diagnostics *diagnostics);
