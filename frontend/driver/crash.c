/* The handler runs on a stack of its own, so that it survives an overflow. */
#include "driver/crash.h"

#include "support/arena.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    HANDLER_STACK_SIZE = 1 << 16,
    STACK_SIZE = 120 << 20, /* Linux leaves the main stack at least 128 MiB to grow into */
    INTERNAL_ERROR_STATUS = 70,
};

static Progress progress;
static char handler_stack[HANDLER_STACK_SIZE];

static void say(const char *before, const char *text)
{
    if (text && write(STDERR_FILENO, before, strlen(before)) >= 0 && write(STDERR_FILENO, text, strlen(text)) < 0)
        _exit(INTERNAL_ERROR_STATUS);
}

static void report_crash(int signal_number)
{
    say("mcc: internal error: ", signal_number == SIGABRT ? "a check failed" : "the compiler crashed");
    say("\n  file: ", progress.file);
    say("\n  function: ", progress.module ? progress.module->current_function : NULL);
    say("\n  pass: ", progress.module ? progress.module->current_pass : NULL);
    say("\n", "This is a fault in mcc, not in your program. No output was written.\n");
    _exit(INTERNAL_ERROR_STATUS);
}

Progress *catch_crashes(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < STACK_SIZE) {
        limit.rlim_cur = limit.rlim_max < STACK_SIZE ? limit.rlim_max : STACK_SIZE;
        setrlimit(RLIMIT_STACK, &limit);
    }
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    static const int signals[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
    return &progress;
}
