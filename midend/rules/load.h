/* Reads rule files into a RuleSet. */
#pragma once

#include "rules/rules.h"
#include "support/diagnostics.h"

/* Adds the files' declarations to `set`, which is zeroed or a copy of another set, and rebuilds its matcher. The new
 * rules are those past the old count. What is added lives in `arena`. False if an error was reported. */
bool load_rules(RuleSet *set, Arena *arena, Diagnostics *diagnostics, SourceFile *const *files, size_t file_count);
