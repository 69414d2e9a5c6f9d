/* mcc-prove: checks the built-in rules, or those of the files given. */
#include "driver/build_facts.h"
#include "prove/prove.h"
#include "prove/strategy.h"
#include "rules/load.h"
#include "targets.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char usage[] =
    "usage: mcc-prove [OPTION...] [FILE.rules...]\n"
    "Checks that rules are true: all the built-in ones, or those in the files.\n"
    "\n"
    "  --rule=NAME      check only the rules whose name contains NAME\n"
    "  --target=NAME    read the files as rules for this target\n"
    "  --no-solver      only test, even if z3 is on the PATH\n"
    "  --cache=FOLDER   keep z3's answers here (default: $MCC_PROOF_CACHE, or proofs/ beside this program)\n"
    "  --test-only=NAME do not ask z3 about the rules of this name; may be repeated\n"
    "  --effort=N       let z3 work N times as long on each question\n"
    "  --queries=FOLDER leave the queries that z3 gives up on here\n"
    "  -j, --jobs=N     use N threads (default: one for each processor)\n"
    "  -v, --verbose    list every rule, with its verdict, processor time and methods\n"
    "  --help, --version\n"
    "\n"
    "The exit status is 0 if no rule failed, 1 if one did, and 2 if the input could not be read.\n";

enum { STATUS_FAILED = 1, STATUS_BAD_INPUT = 2 };

typedef struct {
    ProofOptions options;
    const char *name_filter;
    List(const char *) hard_names;
    const Target *target;
    bool is_verbose;
    Arena arena;
    Sources sources;
    List(RuleCheck) checks;
} Job;

static _Noreturn void refuse(const char *subject, const char *complaint)
{
    fprintf(stderr, "mcc-prove: %s: %s\n", subject, complaint);
    exit(STATUS_BAD_INPUT);
}

static unsigned read_count(const char *text)
{
    enum { MAX_COUNT = 1000 };
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    if (*end || count < 1 || count > MAX_COUNT)
        refuse(text, "not a number from 1 to 1000");
    return (unsigned)count;
}

static void read_options(Job *job, int count, char **arguments)
{
    static const struct option options[] = {
        {"rule", required_argument, NULL, 'r'},      {"target", required_argument, NULL, 't'},
        {"no-solver", no_argument, NULL, 'n'},       {"cache", required_argument, NULL, 'c'},
        {"queries", required_argument, NULL, 'q'},   {"jobs", required_argument, NULL, 'j'},
        {"test-only", required_argument, NULL, 'o'}, {"effort", required_argument, NULL, 'e'},
        {"verbose", no_argument, NULL, 'v'},         {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},         {0}};
    for (int letter; (letter = getopt_long(count, arguments, "j:vh", options, NULL)) != -1;) {
        switch (letter) {
        case 'r': job->name_filter = optarg; break;
        case 'n': job->options.uses_solver = false; break;
        case 'c': job->options.cache_folder = optarg; break;
        case 'q': job->options.query_folder = optarg; break;
        case 'o': list_push(&job->arena, &job->hard_names, optarg); break;
        case 'v': job->is_verbose = true; break;
        case 't':
            job->target = find_target(optarg);
            if (!job->target)
                refuse(optarg, "no such target");
            break;
        case 'j': job->options.thread_count = read_count(optarg); break;
        case 'e': job->options.effort = read_count(optarg); break;
        case 'h':
        case 'V': fputs(letter == 'h' ? usage : "mcc-prove " MCC_VERSION "\n", stdout); exit(0);
        default: refuse("bad option", "try --help");
        }
    }
}

static void add_rule(Job *job, const RuleSet *set, const Rule *rule)
{
    RuleCheck check = {.set = set, .rule = rule};
    const char *name = rule_text(set, rule->name);
    for (uint32_t i = 0; i < job->hard_names.count; i++)
        check.skips_solver |= strcmp(name, job->hard_names.items[i]) == 0;
    if (strstr(name, job->name_filter))
        list_push(NULL, &job->checks, check);
}

static bool ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcmp(text + length - ending_length, ending) == 0;
}

/* Adds the set's own rules that come from the file, or all if that is NULL. Returns whether the file is part of it. */
static bool add_rules_of_set(Job *job, const RuleSet *set, const char *path)
{
    bool is_part = false;
    for (uint32_t i = 0; i < set->operations.count && path; i++)
        is_part |= ends_with(path, rule_text(set, set->operations.items[i].path));
    for (uint32_t i = 0; i < set->rules.count; i++) {
        const char *source = rule_text(set, set->rules.items[i].path);
        bool is_own = set == &generic_rules || strncmp(source, "midend/", strlen("midend/")) != 0;
        if (is_own && (!path || ends_with(path, source))) {
            add_rule(job, set, &set->rules.items[i]);
            is_part = true;
        }
    }
    return is_part;
}

static bool add_built_in_rules(Job *job, const char *path)
{
    bool is_built_in = add_rules_of_set(job, &generic_rules, path);
    for (const Target *const *target = all_targets; *target; target++)
        if ((*target)->rules && (!job->target || job->target == *target))
            is_built_in |= add_rules_of_set(job, (*target)->rules, path);
    return is_built_in;
}

/* Without --target, the files are read for the first target that understands them. */
static void add_loaded_rules(Job *job, SourceFile *const *files, size_t count)
{
    Output complaints = {0};
    uint32_t fewest = UINT32_MAX;
    for (const Target *const *target = all_targets; *target; target++) {
        if (job->target && job->target != *target)
            continue;
        const RuleSet *base = (*target)->rules ? (*target)->rules : &generic_rules;
        RuleSet *set = arena_copy(&job->arena, base, sizeof *base);
        Output text = {0};
        Diagnostics diagnostics = {.sources = &job->sources, .collected = &text};
        if (load_rules(set, &job->arena, &diagnostics, files, count)) {
            for (uint32_t i = base->rules.count; i < set->rules.count; i++)
                add_rule(job, set, &set->rules.items[i]);
            output_free(&complaints);
            output_free(&text);
            return;
        }
        output_free(diagnostics.error_count < fewest ? &complaints : &text);
        if (diagnostics.error_count < fewest) {
            fewest = diagnostics.error_count;
            complaints = text;
        }
    }
    fputs(output_text(&complaints), stderr);
    exit(STATUS_BAD_INPUT);
}

/* A file that was compiled into this program is checked as it was compiled, which is how it runs. */
static void add_files(Job *job, char *const *paths, int count, const char *program)
{
    List(SourceFile *) files = {0};
    for (int i = 0; i < count; i++) {
        SourceFile *file = read_source(&job->sources, paths[i]);
        if (!file)
            refuse(paths[i], strerror(errno));
        char *full_path = realpath(paths[i], NULL);
        struct stat source, built;
        if (!full_path || !add_built_in_rules(job, full_path))
            list_push(&job->arena, &files, file);
        else if (stat(full_path, &source) == 0 && stat(program, &built) == 0 && source.st_mtime > built.st_mtime)
            refuse(paths[i], "it has changed since it was built in; rebuild first");
        free(full_path);
    }
    if (files.count > 0)
        add_loaded_rules(job, files.items, files.count);
}

static void print_verdict(const RuleCheck *check)
{
    static const char *const verdicts[] = {"proved", "tested", "failed"};
    printf("%s %7.3f s  %s:%u: %s", verdicts[check->verdict], check->seconds, rule_text(check->set, check->rule->path),
           check->rule->line, rule_text(check->set, check->rule->name));
    for (Method method = NO_METHOD; method < METHOD_COUNT && check->verdict == VERDICT_PROVED; method++)
        if (check->methods_used >> method & 1)
            printf(" %s%s", asks_z3(method) ? "z3:" : "", method_name(method));
    if (check->vector_limit && check->verdict == VERDICT_PROVED)
        printf(" vectors:%u", check->vector_limit);
    putchar('\n');
}

static int print_results(const Job *job)
{
    unsigned counts[VERDICT_COUNT] = {0}, limited = 0;
    for (uint32_t i = 0; i < job->checks.count; i++) {
        RuleCheck *check = &job->checks.items[i];
        counts[check->verdict]++;
        limited += check->verdict == VERDICT_PROVED && check->vector_limit;
        if (job->is_verbose)
            print_verdict(check);
        fputs(output_text(&check->report), stdout);
        output_free(&check->report);
    }
    if (limited)
        printf("of the proofs, %u stopped short of the longest vectors; -v shows where\n", limited);
    printf("%u rule%s: %u proved, %u tested only, %u failed\n", job->checks.count, job->checks.count == 1 ? "" : "s",
           counts[VERDICT_PROVED], counts[VERDICT_TESTED], counts[VERDICT_FAILED]);
    return counts[VERDICT_FAILED] ? STATUS_FAILED : 0;
}

int main(int count, char **arguments)
{
    static const char program[] = "/proc/self/exe";
    Job job = {.options = {.uses_solver = true, .cache_folder = getenv("MCC_PROOF_CACHE")},
               .name_filter = "",
               .arena = arena_create()};
    read_options(&job, count, arguments);
    char *place = realpath(program, NULL);
    if (!job.options.cache_folder && place)
        job.options.cache_folder = arena_format(&job.arena, "%.*s/proofs", (int)(strrchr(place, '/') - place), place);
    free(place);
    if (optind == count)
        add_built_in_rules(&job, NULL);
    add_files(&job, arguments + optind, count - optind, program);
    if (job.checks.count == 0 && *job.name_filter)
        refuse(job.name_filter, "no rule has that in its name");
    if (job.options.uses_solver && !is_solver_installed()) {
        puts("z3 is not on the PATH, so rules are tested but not proved");
        job.options.uses_solver = false;
    }
    check_rules(job.checks.items, job.checks.count, &job.options);
    int status = print_results(&job);
    if (fflush(stdout) != 0 || ferror(stdout))
        refuse("cannot write the results", strerror(errno));
    free(job.checks.items);
    sources_destroy(&job.sources);
    arena_destroy(&job.arena);
    return status;
}
