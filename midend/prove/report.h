/* Says in words what is wrong with a rule. */
#pragma once

#include "prove/claim.h"
#include "prove/prove.h"

/* Starts a line of the report with the rule's place, the severity and its name. */
void begin_report(RuleCheck *check, const char *severity);
/* The types of the instance's variables, as in "x: i8, C: i8". */
void write_instance(Output *out, const Rule *rule, const Frame *instance);
/* `values` has those of the question's unknowns. */
void report_counterexample(RuleCheck *check, const Frame *instance, const Question *question, const Fault *fault,
                           Wide *values);
