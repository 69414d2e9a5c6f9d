/* A record of the rules that fire in one compilation, and the reports made from it. */
#pragma once

#include "combine/combine.h"
#include "report/request.h"

typedef struct {
    SymbolId function;
    SourcePosition function_position;
    Location location;
    const char *name, *before, *after; /* `after` is NULL for a rule that was stopped by `obstacle` */
    const char *obstacle;
    const char *rule_path; /* NULL for constant folding and the algorithms in C */
    uint32_t rule_line;
    uint64_t sequence;
    bool is_for_target;
} Step;

typedef struct {
    const char *name;
    uint32_t count;
} RuleCount;

/* A zeroed Trail is empty. */
typedef struct {
    const ReportRequest *request;
    Module *module;
    List(Step) steps; /* once finished: by function, source line, and then time */
    List(RuleCount) counts;
    Table count_places;   /* by the address of a rule's name */
    Table routine_counts; /* by function */
    Table outcomes;       /* by rule name and source position */
    Output before, after;
} Trail;

/* The trail lives in the module's arena. */
void start_trail(Trail *trail, Module *module, const ReportRequest *request);
void finish_trail(Trail *trail);

bool is_wanted_name(const char *pattern, const char *name);

/* explain.c */
void write_explanation(Output *out, const Trail *trail, bool uses_colour);
void write_explanation_json(Output *out, const Trail *trail);
void write_rule_counts(Output *out, Trail *trail);
void write_rule_list(Output *out, const RuleSet *set, const char *pattern);
