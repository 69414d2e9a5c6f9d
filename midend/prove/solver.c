/* Talks SMT-LIB to z3 over a socket. Each query starts with a reset and carries its own resource limit, so its answer
 * depends on its text alone, and can be cached under a hash of that. */
#include "prove/solver.h"

#include "prove/prove.h"
#include "prove/smt.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* ---- The cache ---- */

enum { GAVE_UP = 3 }; /* kept in place of ANSWER_UNKNOWN, which is 0 */

/* The low two bits of `check` are left for the answer. */
typedef struct {
    uint64_t key;
    uint32_t check;
} Digest;

static Digest digest_of(const Output *text)
{
    uint64_t first = text->length, second = 0;
    for (size_t i = 0; i < text->length; i++) {
        first = hash_step(first, (uint8_t)text->text[i]);
        second = hash_step(second, first >> 32);
    }
    return (Digest){first, (uint32_t)(second >> 32) << 2};
}

ProofCache open_proof_cache(const char *folder)
{
    ProofCache cache = {.arena = arena_create(), .file = -1, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!folder)
        return cache;
    mkdir(folder, 0777);
    const char *path = arena_format(&cache.arena, "%s/answers", folder);
    cache.file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    FILE *file = fopen(path, "re");
    for (char line[64], *rest; file && fgets(line, sizeof line, file);) {
        uint32_t *slot = table_slot(&cache.arena, &cache.answers, strtoull(line, &rest, 16));
        *slot = (uint32_t)strtoul(rest, NULL, 16);
    }
    if (file)
        fclose(file);
    return cache;
}

void close_proof_cache(ProofCache *cache)
{
    if (cache->file >= 0)
        close(cache->file);
    arena_destroy(&cache->arena);
}

static uint32_t look_up(ProofCache *cache, Digest digest)
{
    pthread_mutex_lock(&cache->lock);
    uint32_t entry = table_get(&cache->answers, digest.key);
    pthread_mutex_unlock(&cache->lock);
    return entry ^ digest.check;
}

static void keep(ProofCache *cache, Digest digest, uint32_t answer)
{
    pthread_mutex_lock(&cache->lock);
    *table_slot(&cache->arena, &cache->answers, digest.key) = digest.check | answer;
    pthread_mutex_unlock(&cache->lock);
    if (cache->file >= 0)
        dprintf(cache->file, "%016" PRIx64 " %08" PRIx32 "\n", digest.key, digest.check | answer);
}

/* The roles of the unknowns steer the methods, so questions that differ in them may fare differently. */
static Digest digest_of_question(const Question *question, uint64_t budget)
{
    Output text = {0};
    write_unsigned(&text, budget);
    for (uint32_t i = 0; i < question->unknowns.count; i++)
        write_char(&text, (char)('a' + form_at(question->formula, question->unknowns.items[i])->unknown.role));
    write_in_bit_vectors(&text, question);
    Digest digest = digest_of(&text);
    output_free(&text);
    return digest;
}

bool was_refuted(ProofCache *cache, const Question *question)
{
    return look_up(cache, digest_of_question(question, 0)) == ANSWER_NO;
}

void keep_refutation(ProofCache *cache, const Question *question)
{
    keep(cache, digest_of_question(question, 0), ANSWER_NO);
}

bool was_given_up(ProofCache *cache, const Question *question, uint64_t budget)
{
    return look_up(cache, digest_of_question(question, budget)) == GAVE_UP;
}

void keep_giving_up(ProofCache *cache, const Question *question, uint64_t budget)
{
    keep(cache, digest_of_question(question, budget), GAVE_UP);
}

/* ---- The process ---- */

/* Some of z3's steps do not count their work, so memory and time have limits too, far beyond the usual. */
static bool start_solver(Solver *solver)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    bool has_started = posix_spawnp(&solver->process, "z3", &actions, NULL,
                                    (char *[]){"z3", "-in", "-memory:250", "-t:60000", NULL}, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (has_started)
        solver->replies = fdopen(ends[0], "r");
    else
        close(ends[0]);
    return has_started;
}

static double seconds_on(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double seconds_of_process(const Solver *solver)
{
    clockid_t clock;
    return solver->replies && clock_getcpuclockid(solver->process, &clock) == 0 ? seconds_on(clock) : 0;
}

double seconds_of_work(const Solver *solver)
{
    return seconds_on(CLOCK_THREAD_CPUTIME_ID) + solver->past_seconds + seconds_of_process(solver);
}

void stop_solver(Solver *solver)
{
    if (!solver->replies)
        return;
    solver->past_seconds += seconds_of_process(solver);
    fclose(solver->replies);
    solver->replies = NULL;
    kill(solver->process, SIGKILL);
    waitpid(solver->process, NULL, 0);
}

bool is_solver_installed(void)
{
    Solver solver = {0};
    bool has_started = start_solver(&solver);
    stop_solver(&solver);
    return has_started;
}

/* Sends the commands and reads one line of reply. */
static bool exchange(Solver *solver, const char *commands, char *reply, int size)
{
    size_t length = strlen(commands);
    return send(fileno(solver->replies), commands, length, MSG_NOSIGNAL) == (ssize_t)length &&
           fgets(reply, size, solver->replies);
}

static Wide read_value(const char *text)
{
    if (*text != '#')
        return *text == 't';
    unsigned digit_bits = text[1] == 'x' ? 4 : 1;
    Wide value = 0;
    for (text += 2; *text >= '0'; text++)
        value = value << digit_bits | (unsigned)(*text <= '9' ? *text - '0' : *text - 'a' + 10);
    return value;
}

static void read_example(Solver *solver, const Question *question, Wide *values)
{
    for (uint32_t i = 0; i < question->unknowns.count; i++) {
        char command[64], reply[256];
        snprintf(command, sizeof command, "(eval v%u :completion true)\n",
                 question->positions[question->unknowns.items[i]]);
        values[question->unknowns.items[i]] = exchange(solver, command, reply, sizeof reply) ? read_value(reply) : 0;
    }
}

static void leave_query(const Solver *solver, const Output *query, Digest digest, Arena scratch)
{
    FILE *file = fopen(arena_format(&scratch, "%s/%016" PRIx64 ".smt2", solver->query_folder, digest.key), "we");
    if (file) {
        fwrite(query->text, 1, query->length, file);
        fclose(file);
    }
}

Answer ask_solver(Solver *solver, Output *query, const Question *question, Wide *values)
{
    Digest digest = digest_of(query);
    uint32_t cached = look_up(solver->cache, digest);
    if (cached == ANSWER_NO || cached == GAVE_UP || (cached == ANSWER_YES && !values))
        return cached == GAVE_UP ? ANSWER_UNKNOWN : (Answer)cached;

    char reply[256] = "";
    if (solver->replies || start_solver(solver))
        exchange(solver, output_text(query), reply, sizeof reply);
    Answer answer = !strcmp(reply, "unsat\n") ? ANSWER_NO : !strcmp(reply, "sat\n") ? ANSWER_YES : ANSWER_UNKNOWN;
    if (answer == ANSWER_YES && values)
        read_example(solver, question, values);
    if (answer == ANSWER_UNKNOWN && solver->query_folder)
        leave_query(solver, query, digest, *question->formula->arena);
    if (answer == ANSWER_UNKNOWN && strcmp(reply, "unknown\n") != 0) {
        /* Running out of resources while a tactic works is reported as an error, and more may follow it. */
        stop_solver(solver);
        if (!strstr(reply, "resource") && !strstr(reply, "canceled") && !strstr(reply, "memory")) {
            solver->has_broken = true;
            return answer;
        }
    }
    keep(solver->cache, digest, answer == ANSWER_UNKNOWN ? GAVE_UP : answer);
    return answer;
}
