/* The mcc program: reads its command line, and either answers a question or builds. */
#include "driver/build.h"
#include "driver/build_facts.h"
#include "driver/environment.h"
#include "driver/platform.h"
#include "driver/user_rules.h"
#include "report/trail.h"

#include <malloc.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Page faults are a large part of a compilation. So the heap starts wide, keeps what is freed, and asks for huge pages,
 * which must be done before anything in them is touched. A small file stays on small pages: under a hypervisor that
 * takes free memory back, one fresh huge page can cost as much as its whole compilation. */
static void prepare_heap(void)
{
    enum { HEAP_STEP = 96 << 20, HUGE_PAGE_SIZE = 2 << 20, SMALL_PART = 3 << 20 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 &&
        limit.rlim_cur < 8UL * HEAP_STEP) /* `ulimit -v` counts what is untouched */
        return;
    mallopt(M_MMAP_THRESHOLD, 2 * HUGE_PAGE_SIZE);
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, 4 * HEAP_STEP);
    sbrk((intptr_t)(-((uintptr_t)sbrk(0) + SMALL_PART) & (HUGE_PAGE_SIZE - 1)));
    char *huge_part = (char *)sbrk(0) + SMALL_PART;
    void *volatile too_large_for_the_old_heap = reallocate(NULL, SMALL_PART / 2);
    free(too_large_for_the_old_heap);
    madvise(huge_part, HEAP_STEP - SMALL_PART, MADV_HUGEPAGE);
}

/* Meson looks for the Foundation's name, and hand-written configure scripts for "gcc", before they pass gcc's options.
 */
static void write_version(Output *out, const Command *command)
{
    write_format(out,
                 "mcc " MCC_VERSION " (takes the options of the Free Software Foundation's gcc 8.1.0)\nTarget: %s\n",
                 command->target->triple);
}

static void write_library_path(Output *out, const char *name, Command *command)
{
    Arena *arena = &command->arena;
    TextList folders = system_library_folders(command);
    for (uint32_t i = 0; i <= folders.count; i++) {
        const char *path = arena_format(arena, "%s/%s", i ? folders.items[i - 1] : runtime_folder(arena), name);
        if (access(path, F_OK) == 0) {
            name = path;
            break;
        }
    }
    write_format(out, "%s\n", name);
}

static void list_rules(Output *out, const Command *command, Diagnostics *diagnostics)
{
    Module *module = create_module(command->target, &command->options, diagnostics, NULL);
    apply_rule_options(module, command, NULL);
    write_rule_list(out, rule_book_of(module)->set, command->report.rule_pattern);
    destroy_module(module);
}

/* Those with a single dash are what build tools ask of gcc. */
static void write_answer(Output *out, Command *command, Diagnostics *diagnostics)
{
    const char *question = command->question, *value = strchr(question, '=');
    if (strcmp(question, "--help") == 0) {
        write_help(out);
    } else if (strcmp(question, "--version") == 0) {
        write_version(out, command);
    } else if (strcmp(question, "--list-rules") == 0) {
        list_rules(out, command, diagnostics);
    } else if (strcmp(question, "-dumpmachine") == 0) {
        write_format(out, "%s\n", command->target->triple);
    } else if (strcmp(question, "-print-search-dirs") == 0) {
        TextList folders = system_library_folders(command);
        for (uint32_t i = 0; i < folders.count; i++)
            write_format(out, "%s%s", i ? ":" : "libraries: =", folders.items[i]);
        write_char(out, '\n');
    } else if (strcmp(question, "-print-sysroot") == 0) {
        write_format(out, "%s\n", command->system_root);
    } else if (strcmp(question, "-print-libgcc-file-name") == 0) {
        write_library_path(out, "libgcc.a", command);
    } else if (!value) {
        write_text(out, "8.1.0\n");
    } else if (strncmp(question, "-print-file-name=", (size_t)(value - question)) == 0) {
        write_library_path(out, value + 1, command);
    } else {
        write_format(out, "%s\n", value + 1);
    }
}

/* CMake reads the search path from these lines. */
static void show_configuration(const Command *command)
{
    Output out = {0};
    write_version(&out, command);
    for (int is_quoted = 1; is_quoted >= 0; is_quoted--) {
        write_format(&out, "#include %s search starts here:\n", is_quoted ? "\"...\"" : "<...>");
        for (uint32_t i = 0; i < command->preprocess.folder_count; i++)
            if (command->preprocess.folders[i].is_for_quotes_only == is_quoted)
                write_format(&out, " %s\n", command->preprocess.folders[i].path);
    }
    fprintf(stderr, "%sEnd of search list.\n", output_text(&out));
    output_free(&out);
}

static void run_command(Command *command, Diagnostics *diagnostics)
{
    if (command->question) {
        Output answer = {0};
        write_answer(&answer, command, diagnostics);
        write_file(diagnostics, "-", &answer);
        output_free(&answer);
        return;
    }
    prepare_preprocessing(command);
    if (command->is_verbose)
        show_configuration(command);
    if (!command->is_verbose || command->inputs.count > 0)
        build(command, diagnostics);
}

int main(int argument_count, char **arguments)
{
    prepare_heap();
    Sources sources = {0};
    Diagnostics diagnostics = {.sources = &sources};
    Command command = parse_command((const char *const *)arguments + 1, (uint32_t)argument_count - 1, &diagnostics);
    diagnostics.uses_colour = command.uses_colour;
    diagnostics.hides_warnings = command.hides_warnings;
    if (diagnostics.error_count == 0)
        run_command(&command, &diagnostics);
    arena_destroy(&command.arena);
    sources_destroy(&sources);
    return diagnostics.error_count > 0;
}
