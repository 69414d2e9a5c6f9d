/* Runs passes under the options that inspect them. With none of those set, a pass costs a few stores extra. */
#include "passes/run.h"

#include "ir/text.h"

#include <assert.h>
#include <stdio.h>
#include <time.h>

/* clang-format off */
static const char *const optional_passes[] = {
    "all", "assumptions", "combine", "conditions", "control-flow", "counted-loops", "counter-flags", "dead-ends",
    "early-exits", "effects", "flattening", "form", "hoisting", "if-conversion", "inline", "known-memory", "loads",
    "loop-memory", "loop-tests", "lower-arithmetic", "membership", "numbering", "returns", "rotation", "search", "slots",
    "store-merging", "stores", "strength", "switch-tables", "tail-calls", "tail-recursion", "tails", "target-combine",
    "threading", "vector-loops", "vector-stores", "widening",
};
static const char *const required_passes[] = {
    "after-layout", "after-legalising", "allocate", "before-allocation", "before-selection", "frame", "front-end",
    "layout", "legalise", "lower-switches", "prepare", "select", "translate", "write",
};
/* clang-format on */

bool is_pass_name(const char *name, bool must_be_optional)
{
    for (size_t i = 0; i < COUNT_OF(optional_passes); i++)
        if (strcmp(name, optional_passes[i]) == 0)
            return true;
    for (size_t i = 0; i < COUNT_OF(required_passes); i++)
        if (strcmp(name, required_passes[i]) == 0)
            return !must_be_optional;
    return false;
}

static bool is_item(const char *item, const char *name)
{
    size_t length = strlen(name);
    return strncmp(item, name, length) == 0 && item[length] == ',';
}

static bool is_listed(const char *list, const char *name)
{
    for (const char *item = list; item && *item; item = strchr(item, ',') + 1)
        if (is_item(item, name) || is_item(item, "all"))
            return true;
    return false;
}

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static void add_time(PassTimes *times, const char *name, int64_t nanoseconds, uint32_t run_count)
{
    uint32_t i = 0;
    while (i < times->count && strcmp(times->passes[i].name, name) != 0)
        i++;
    if (i == times->count) {
        assert(times->count < MAX_TIMED_PASSES);
        times->passes[times->count++].name = name;
    }
    times->passes[i].nanoseconds += nanoseconds;
    times->passes[i].run_count += run_count;
}

bool is_pass_enabled(const Module *module, const char *name)
{
    assert(!module->options->verifies || is_pass_name(name, true));
    return !is_listed(module->options->disabled_passes, name);
}

PassRun begin_pass(Module *module, SymbolId function, const char *name)
{
    PassRun run = {module, name, module->current_pass, module->current_function, module->options->times ? now() : 0};
    assert(!module->options->verifies || is_pass_name(name, false));
    module->current_pass = name;
    module->current_function = function ? symbol_name(module, function) : NULL;
    return run;
}

bool end_pass(PassRun run)
{
    Module *module = run.module;
    PassTimes *times = module->options->times;
    if (times) {
        int64_t elapsed = (int64_t)(now() - run.start);
        add_time(times, run.name, elapsed, 1);
        if (run.outer_pass)
            add_time(times, run.outer_pass, -elapsed, 0);
    }
    bool is_printed = is_listed(module->options->printed_passes, run.name);
    if (is_printed)
        fprintf(stderr, "; after %s\n", run.name);
    module->current_pass = run.outer_pass;
    module->current_function = run.outer_function;
    return is_printed;
}

void end_function_pass(PassRun run, Function *fn, Arena scratch)
{
    Module *module = fn->module;
    if (end_pass(run)) {
        Output out = {0};
        print_function(&out, fn, scratch);
        fputs(output_text(&out), stderr);
        output_free(&out);
    }
    const char *fault = module->options->verifies ? verify_function(fn, scratch) : NULL;
    if (fault) {
        begin_pass(module, fn->symbol, run.name);
        report_fault("the IR is malformed: %s", fault);
    }
}

bool run_required_pass(Function *fn, const char *name, Pass *pass, Arena scratch)
{
    PassRun run = begin_pass(fn->module, fn->symbol, name);
    bool has_changed = pass(fn, scratch);
    end_function_pass(run, fn, scratch);
    return has_changed;
}

bool run_pass(Function *fn, const char *name, Pass *pass, Arena scratch)
{
    return is_pass_enabled(fn->module, name) && run_required_pass(fn, name, pass, scratch);
}

void write_pass_times(Output *out, const PassTimes *times)
{
    int64_t total = 0;
    for (uint32_t i = 0; i < times->count; i++)
        total += times->passes[i].nanoseconds;
    write_format(out, "%-20s %10s %7s %8s\n", "pass", "ms", "share", "runs");
    for (uint32_t i = 0; i < times->count; i++) {
        double nanoseconds = (double)times->passes[i].nanoseconds;
        write_format(out, "%-20s %10.3f %6.1f%% %8u\n", times->passes[i].name, nanoseconds / 1e6,
                     total ? 100 * nanoseconds / (double)total : 0, times->passes[i].run_count);
    }
    write_format(out, "%-20s %10.3f\n", "total", (double)total / 1e6);
}
