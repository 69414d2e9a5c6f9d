/* Runs the commands in a test file's comments, and matches what they print. A directive follows `//`, `;` or `#`:
 *
 *   REQUIRES: program   skips the test if the program is not on the PATH
 *   RUN: command        for bash, with pipefail; it must succeed. %s is the file, %S its folder, %t a fresh folder.
 *   CHECK: pattern      a POSIX extended expression that matches in the last command's output, after the last match
 *   CHECK-NEXT: pattern the same, in the line after the last match
 *   CHECK-NOT: pattern  matches nowhere between the matches around it
 *
 * The build folder comes first on the PATH. Standard error counts as output. */
#include "support/list.h"
#include "support/output.h"

#include <ctype.h>
#include <libgen.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

enum { STATUS_SKIPPED = 77, SHOWN_OUTPUT_LIMIT = 6000 };

typedef enum { REQUIRES, RUN, CHECK, CHECK_NEXT, CHECK_NOT, DIRECTIVE_COUNT } Directive;

static const char *const directive_names[] = {"REQUIRES:", "RUN:", "CHECK:", "CHECK-NEXT:", "CHECK-NOT:"};

typedef struct {
    const char *pattern;
    unsigned line;
} Check;

typedef struct {
    Arena arena;
    const char *path, *folder, *temporary;
    const char *command;
    Output output;
    size_t matched; /* the end of the last match */
    List(Check) forbidden;
} Test;

static bool fail(Test *test, Check check, const char *problem)
{
    printf("%s:%u: %s: %s\n$ %s\n%.*s\n", test->path, check.line, problem, check.pattern,
           test->command ? test->command : "", SHOWN_OUTPUT_LIMIT, output_text(&test->output) + test->matched);
    return false;
}

/* Searches the output from `start` to `end`. */
static bool search(Test *test, Check check, size_t start, size_t end, regmatch_t *match)
{
    regex_t compiled;
    if (regcomp(&compiled, check.pattern, REG_EXTENDED | REG_NEWLINE) != 0) {
        fail(test, check, "malformed pattern");
        exit(1);
    }
    *match = (regmatch_t){(regoff_t)start, (regoff_t)end};
    bool is_found = regexec(&compiled, output_text(&test->output), 1, match, REG_STARTEND) == 0;
    regfree(&compiled);
    return is_found;
}

static bool check_forbidden(Test *test, size_t end)
{
    regmatch_t match;
    while (test->forbidden.count > 0) {
        Check check = list_pop(&test->forbidden);
        if (search(test, check, test->matched, end, &match))
            return fail(test, check, "found what must not be there");
    }
    return true;
}

static bool check_wanted(Test *test, Check check, bool is_next_line)
{
    const char *text = output_text(&test->output);
    size_t start = test->matched, end = test->output.length;
    if (is_next_line) {
        start = (size_t)(strchrnul(text + start, '\n') - text);
        start += start < end;
        end = (size_t)(strchrnul(text + start, '\n') - text);
    }
    regmatch_t match;
    if (!search(test, check, start, end, &match))
        return fail(test, check, "not found");
    if (!check_forbidden(test, (size_t)match.rm_so))
        return false;
    test->matched = (size_t)match.rm_eo;
    return true;
}

static bool run(Test *test, Check check)
{
    if (!check_forbidden(test, test->output.length))
        return false;
    Output command = {0};
    for (const char *next = check.pattern; *next; next++) {
        bool is_mark = next[0] == '%' && next[1] && strchr("sSt%", next[1]);
        if (!is_mark || *++next == '%')
            write_char(&command, *next);
        else
            write_text(&command, *next == 's' ? test->path : *next == 'S' ? test->folder : test->temporary);
    }
    test->command = arena_string(&test->arena, output_text(&command), command.length);
    output_free(&command);
    setenv("EXPECT_COMMAND", test->command, true);
    // NOLINTNEXTLINE(bugprone-command-processor): running the test's shell commands is this program's job
    FILE *child = popen("PATH=$MCC_BUILD:$PATH bash -o pipefail -c \"$EXPECT_COMMAND\" 2>&1 </dev/null", "r");
    test->output.length = test->matched = 0;
    for (int character; (character = getc(child)) != EOF;)
        write_char(&test->output, (char)(character ? character : ' '));
    return pclose(child) == 0 || fail(test, check, "the command failed");
}

/* The text after `name`, if the line is a comment that starts with it. */
static const char *directive(Test *test, const char *line, const char *name)
{
    line += strspn(line, " \t");
    size_t marks = strspn(line, "/;#* ");
    if (marks == 0 || strncmp(line + marks, name, strlen(name)) != 0)
        return NULL;
    const char *text = line + marks + strlen(name);
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return arena_string(&test->arena, text, length);
}

static int follow_directives(Test *test, FILE *file)
{
    char line[8192];
    for (unsigned number = 1; fgets(line, sizeof line, file); number++) {
        const char *text = NULL;
        Directive kind = REQUIRES;
        for (; kind < DIRECTIVE_COUNT; kind++) {
            text = directive(test, line, directive_names[kind]);
            if (text)
                break;
        }
        Check check = {text, number};
        bool passes = true;
        switch (kind) {
        case REQUIRES:
            check.pattern = arena_format(&test->arena, "for p in %s; do command -v $p || echo missing; done", text);
            if (run(test, check) && strstr(output_text(&test->output), "missing")) {
                printf("skipped: needs %s\n", text);
                return STATUS_SKIPPED;
            }
            break;
        case RUN: passes = run(test, check); break;
        case CHECK:
        case CHECK_NEXT: passes = check_wanted(test, check, kind == CHECK_NEXT); break;
        case CHECK_NOT: list_push(&test->arena, &test->forbidden, check); break;
        case DIRECTIVE_COUNT: break;
        }
        if (!passes)
            return 1;
    }
    if (!test->command)
        printf("%s: no RUN line\n", test->path);
    return !test->command || !check_forbidden(test, test->output.length);
}

int main(int count, char **arguments)
{
    char temporary[] = "/tmp/mcc-test-XXXXXX";
    FILE *file = count == 2 ? fopen(arguments[1], "r") : NULL;
    if (!file || !mkdtemp(temporary)) {
        perror("usage: expect FILE");
        return 1;
    }
    Test test = {.arena = arena_create(), .path = arguments[1], .temporary = temporary};
    test.folder = dirname(arena_format(&test.arena, "%s", test.path));
    int status = follow_directives(&test, file);
    test.forbidden.count = 0;
    run(&test, (Check){"rm -rf %t", 0});
    fclose(file);
    output_free(&test.output);
    arena_destroy(&test.arena);
    return status;
}
