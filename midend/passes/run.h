/* The one way to run a pass, in the midend or the back end. It switches passes off by name, prints and verifies the
 * function after them, times them, and leaves a note of what is running for the report of an internal error. */
#pragma once

#include "ir/module.h"
#include "support/output.h"

/* Returns whether it changed anything. */
typedef bool Pass(Function *fn, Arena scratch);

/* A pass that only improves the code. It is skipped when Options.disabled_passes names it, or holds "all". */
bool run_pass(Function *fn, const char *name, Pass *pass, Arena scratch);
/* A pass that cannot be switched off. */
bool run_required_pass(Function *fn, const char *name, Pass *pass, Arena scratch);

/* For checking what a user asks for. Every name that is given to the functions here must be listed in run.c. */
bool is_pass_name(const char *name, bool must_be_optional);

/* The parts of those two, for work of another shape, such as a pass over machine code. Passes may nest. */
typedef struct {
    Module *module;
    const char *name, *outer_pass, *outer_function;
    uint64_t start;
} PassRun;

bool is_pass_enabled(const Module *module, const char *name);
/* `function` may be NO_SYMBOL. */
PassRun begin_pass(Module *module, SymbolId function, const char *name);
/* Returns whether Options.printed_passes asks for the result. If so, it has written a heading to the standard error. */
bool end_pass(PassRun run);
/* end_pass for a pass that leaves IR: prints and verifies it as the options ask. */
void end_function_pass(PassRun run, Function *fn, Arena scratch);

enum { MAX_TIMED_PASSES = 96 };

/* For Options.times. A zeroed one is empty. A pass's time leaves out that of the passes nested in it. */
typedef struct PassTimes {
    struct {
        const char *name;
        int64_t nanoseconds;
        uint32_t run_count;
    } passes[MAX_TIMED_PASSES];
    uint32_t count;
} PassTimes;

void write_pass_times(Output *out, const PassTimes *times);
