/* What the command line asks to be shown. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool explains, compares, counts_rules;
    bool shows_routine, shows_missed, writes_json;
    const char *function_pattern, *rule_pattern; /* shell patterns, or NULL for all */
} ReportRequest;
