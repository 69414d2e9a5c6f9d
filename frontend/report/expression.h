/* A rewrite in a short form that reads like C, or like the rule. */
#pragma once

#include "combine/combine.h"
#include "support/output.h"

/* `after` is left alone if the rule was stopped. What the rule did not look into is named t1, t2 and so on. */
void describe_rewrite(Output *before, Output *after, const Function *fn, const RuleSet *set, const Rewrite *rewrite);
