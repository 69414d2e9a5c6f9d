/* A pass that breaks the IR, fails an assertion or overflows the stack ends in the report of an internal error. */
#include "driver/crash.h"

#include "harness/check.h"
#include "ir/builder.h"
#include "passes/run.h"

#include <sys/wait.h>
#include <unistd.h>

static bool leave_block_open(Function *fn, Arena scratch)
{
    (void)scratch;
    create_block(fn);
    return true;
}

static bool fail_check(Function *fn, Arena scratch)
{
    (void)fn, (void)scratch;
    abort();
}

static bool overflow_stack(Function *fn, Arena scratch)
{
    Pass *volatile again = overflow_stack;
    return !again(fn, scratch);
}

static _Noreturn void run_faulty(Pass *pass)
{
    Names names = names_create();
    const Target target = {0};
    const Options options = {.verifies = true};
    Module *module = create_module(&target, &options, NULL, &names);
    Function *fn = create_function(module, declare_symbol(module, intern_text(&names, "sample")));
    build_unreachable(fn);
    *catch_crashes() = (Progress){"sample.c", module};
    run_pass(fn, "slots", pass, arena_create());
    _exit(0);
}

static void check_report(Pass *pass, const char *cause)
{
    FILE *messages = tmpfile();
    if (fork() == 0) {
        dup2(fileno(messages), STDERR_FILENO);
        run_faulty(pass);
    }
    int status;
    wait(&status);
    char text[BUFSIZ] = {0};
    CHECK(pread(fileno(messages), text, sizeof text - 1, 0) > 0, "no message for '%s'", cause);
    fclose(messages);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 70, "the status is %#x", status);
    CHECK(strstr(text, cause) && strstr(text, "mcc: internal error") &&
              strstr(text, "file: sample.c\n  function: sample\n  pass: slots\n"),
          "%s", text);
}

int main(void)
{
    check_report(leave_block_open, "the IR is malformed");
    check_report(fail_check, "a check failed");
    check_report(overflow_stack, "the compiler crashed");
    return 0;
}
