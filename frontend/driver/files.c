/* Signals are held back while an output is incomplete, so no handler has to know what to clean up. */
#include "driver/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns the mask to restore. */
static sigset_t hold_signals(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
    sigset_t held, previous;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&held, signals[i]);
    sigprocmask(SIG_BLOCK, &held, &previous);
    return previous;
}

static bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool write_all(int descriptor, const Output *content)
{
    for (size_t done = 0; done < content->length;) {
        ssize_t count = write(descriptor, content->text + done, content->length - done);
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool write_file(Diagnostics *diagnostics, const char *path, const Output *content)
{
    bool is_standard_output = strcmp(path, "-") == 0;
    bool is_ours = !is_standard_output && (is_regular_file(path) || access(path, F_OK) != 0);
    sigset_t mask = hold_signals();
    if (!is_ours) /* a pipe may block for ever, and leaves nothing behind */
        sigprocmask(SIG_SETMASK, &mask, NULL);
    int descriptor = is_standard_output ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    bool is_written = descriptor >= 0 && write_all(descriptor, content) && close(descriptor) == 0;
    if (!is_written) {
        report_error(diagnostics, NO_POSITION, "cannot write '%s': %s", is_standard_output ? "<stdout>" : path,
                     strerror(errno));
        if (is_ours && descriptor >= 0)
            unlink(path);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return is_written;
}

/* Returns 0 or an errno value, and leaves the name that it last tried as the first word. */
static int start_program(pid_t *child, TextList *words, const sigset_t *mask, Arena *arena)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int error = ENOENT;
    for (char *names = arena_format(arena, "%s", words->items[0]); names && error == ENOENT;) {
        words->items[0] = strsep(&names, "|");
        error = posix_spawnp(child, words->items[0], NULL, &attributes, (char *const *)words->items, environ);
    }
    posix_spawnattr_destroy(&attributes);
    return error;
}

bool run_program(Diagnostics *diagnostics, TextList *words, const char *output_path, bool is_verbose, Arena *arena)
{
    for (uint32_t i = 0; is_verbose && i < words->count; i++)
        fprintf(stderr, strchr(words->items[i], ' ') ? " \"%s\"%s" : " %s%s", words->items[i],
                i + 1 == words->count ? "\n" : "");
    list_push(arena, words, NULL);
    signal(SIGCHLD, SIG_DFL); /* if our parent ignored it, there would be no status to wait for */
    sigset_t mask = hold_signals();
    pid_t child;
    int status = 0, error = start_program(&child, words, &mask, arena);
    if (!error && waitpid(child, &status, 0) < 0)
        error = errno;
    if (error)
        report_error(diagnostics, NO_POSITION, "cannot run '%s': %s", words->items[0], strerror(error));
    else if (WIFSIGNALED(status))
        report_error(diagnostics, NO_POSITION, "'%s' was stopped: %s", words->items[0], strsignal(WTERMSIG(status)));
    else if (status != 0)
        report_error(diagnostics, NO_POSITION, "'%s' failed with status %d", words->items[0], WEXITSTATUS(status));
    if (status != 0 && is_regular_file(output_path))
        unlink(output_path);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return !error && status == 0;
}

void copy_to_standard_output(Diagnostics *diagnostics, const char *path)
{
    Output content = {0};
    char block[BUFSIZ];
    int descriptor = open(path, O_RDONLY);
    ssize_t count;
    while ((count = read(descriptor, block, sizeof block)) > 0)
        write_bytes(&content, block, (size_t)count);
    if (count < 0)
        report_fatal(diagnostics, NO_POSITION, "cannot read a temporary file: %s", strerror(errno));
    close(descriptor);
    write_file(diagnostics, "-", &content);
    output_free(&content);
}

const char *create_temporary(Diagnostics *diagnostics, Arena *arena)
{
    /* Each object holds a descriptor until it is linked, and the usual soft limit is only 1,024. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    int descriptor = memfd_create("mcc", 0);
    if (descriptor < 0)
        report_fatal(diagnostics, NO_POSITION, "cannot create a temporary file: %s", strerror(errno));
    return arena_format(arena, "/proc/self/fd/%d", descriptor);
}

void add_words(Arena *arena, TextList *list, const char *text)
{
    for (size_t length; *(text += strspn(text, " ")); text += length) {
        length = strcspn(text, " ");
        list_push(arena, list, arena_string(arena, text, length));
    }
}

void add_all(Arena *arena, TextList *list, const TextList *more)
{
    for (uint32_t i = 0; i < more->count; i++)
        list_push(arena, list, more->items[i]);
}

void add_path_variable(Arena *arena, TextList *folders, const char *variable)
{
    const char *value = getenv(variable);
    for (char *rest = value && *value ? arena_format(arena, "%s", value) : NULL; rest;) {
        const char *folder = strsep(&rest, ":");
        list_push(arena, folders, *folder ? folder : ".");
    }
}

const char *file_suffix(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return dot ? dot : strchr(path, '\0');
}

const char *with_suffix(Arena *arena, const char *path, const char *suffix)
{
    return arena_format(arena, "%.*s%s", (int)(file_suffix(path) - path), path, suffix);
}

/* As SourceFile.identity, or 0 if the path names no regular file. */
static uint64_t identify_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? file_identity(status.st_dev, status.st_ino) : 0;
}

void note_read_path(ReadFiles *files, const char *path)
{
    *table_slot(files->arena, &files->identities, identify_file(path)) = true;
}

void note_read_sources(ReadFiles *files, const Sources *sources)
{
    for (uint32_t i = 0; i < sources->files.count; i++)
        *table_slot(files->arena, &files->identities, sources->files.items[i]->identity) = true;
}

bool was_read(const ReadFiles *files, const char *path)
{
    uint64_t identity = identify_file(path);
    return identity && table_get(&files->identities, identity);
}
