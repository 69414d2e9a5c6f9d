/* Checks each rule in three steps: edge and random values at the real widths; every value at small ones; and then the
 * solver. Testing comes first because it finds most mistakes in milliseconds, with simple examples. Rules are
 * shared out among threads, each with a solver of its own. */
#include "prove/instances.h"
#include "prove/report.h"
#include "prove/strategy.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* In evaluations of single expressions, for all the questions of one rule together. */
enum { SMALL_BUDGET = 1500000, REAL_BUDGET = 600000, UNPROVED_BUDGET = 6000000, GUARD_BUDGET = 400000 };

enum { LONG_VECTOR_BUDGET = 400000, GUARD_SAMPLES = 4000, REMEMBERED_WAYS = 16 };

/* A question that no earlier lane or instance of the rule has asked. */
typedef struct {
    const Frame *instance;
    Claim *claim;
    const Fault *fault;
    Question question;
    bool is_settled;
} Obligation;

typedef struct {
    List(Obligation) obligations;
    List(Claim *) claims;
    Table asked;
} Agenda;

typedef struct {
    RuleCheck *check;
    Solver *solver; /* or NULL */
    Arena *arena;
    Method *method; /* that last worked */
} Checker;

static void add_instance(const Checker *checker, Agenda *agenda, const Frame *instance)
{
    Claim *claim = arena_new(checker->arena, Claim);
    if (!state_claim(claim, checker->check->rule, instance, checker->arena))
        return;
    list_push(checker->arena, &agenda->claims, claim);
    for (uint32_t i = 0; i < claim->faults.count; i++) {
        Obligation obligation = {instance, claim, &claim->faults.items[i],
                                 ask_about_fault(claim, &claim->faults.items[i], false), false};
        if ((*table_slot(checker->arena, &agenda->asked, obligation.question.hash))++ == 0)
            list_push(checker->arena, &agenda->obligations, obligation);
    }
}

static Agenda draw_up_agenda(const Checker *checker, bool is_small)
{
    Instances instances = list_instances(checker->check->set, checker->check->rule, is_small, checker->arena);
    Agenda agenda = {0};
    for (uint32_t i = 0; i < instances.count; i++)
        add_instance(checker, &agenda, &instances.items[i]);
    return agenda;
}

static Wide *room_for_values(const Formula *formula) { return arena_array(formula->arena, Wide, formula->forms.count); }

static Answer test_question(const Question *question, Wide *values, uint64_t budget)
{
    Answer answer = search_exhaustively(question, values, budget / 2);
    return answer == ANSWER_UNKNOWN ? search_randomly(question, values, budget / 2) : answer;
}

/* Looks for the fault by testing, or with the solver if the budget is 0. Reports it if it is found. */
static Answer look_for_fault(const Checker *checker, const Obligation *obligation, uint64_t budget)
{
    Question question = obligation->question;
    Wide *values = room_for_values(question.formula);
    Answer answer = budget ? test_question(&question, values, budget)
                           : solve_question(checker->solver, &question, checker->method, values);
    if (answer == ANSWER_YES &&
        question.conditions.count <= obligation->claim->guards.count + obligation->claim->givens.count) {
        /* An assumption that was left out may rule the example out. */
        question = ask_about_fault(obligation->claim, obligation->fault, true);
        values = room_for_values(question.formula);
        answer = budget ? test_question(&question, values, UNPROVED_BUDGET)
                        : solve_question(checker->solver, &question, checker->method, values);
    }
    if (answer == ANSWER_YES) {
        report_counterexample(checker->check, obligation->instance, &question, obligation->fault, values);
        checker->check->verdict = VERDICT_FAILED;
    }
    return answer;
}

/* The ways in which a fault can happen come in the same order at each width, and mostly yield to the same methods. */
static Answer solve(const Checker *checker, const Obligation *whole, Method methods[REMEMBERED_WAYS])
{
    if (try_method(checker->solver, &whole->question, METHOD_GLANCE, NULL) == ANSWER_NO ||
        was_refuted(checker->solver->cache, &whole->question))
        return ANSWER_NO;
    Formula *formula = &whole->claim->formula;
    Expressions ways = list_ways(formula, whole->fault);
    Answer answer = ANSWER_NO;
    for (uint32_t i = ways.count; i-- > 0 && answer == ANSWER_NO;) {
        Fault fault = *whole->fault;
        fault.happens = make_and(formula, fault.happens, ways.items[i]);
        Obligation part = {whole->instance, whole->claim, &fault, ask_about_fault(whole->claim, &fault, false), false};
        answer = look_for_fault(
            &(Checker){checker->check, checker->solver, checker->arena, &methods[i % REMEMBERED_WAYS]}, &part, 0);
    }
    if (answer == ANSWER_NO)
        keep_refutation(checker->solver->cache, &whole->question);
    return answer;
}

static bool passes_tests(const Checker *checker, const Agenda *agenda, uint64_t budget)
{
    enum { MIN_SAMPLES = 100 };
    for (uint32_t i = 0; i < agenda->obligations.count; i++) {
        Obligation *obligation = &agenda->obligations.items[i];
        if (obligation->is_settled)
            continue;
        Answer answer = look_for_fault(checker, obligation,
                                       budget / agenda->obligations.count +
                                           (uint64_t)MIN_SAMPLES * obligation->question.forms.count);
        if (answer == ANSWER_YES)
            return false;
        obligation->is_settled = answer == ANSWER_NO;
    }
    return true;
}

/* Whether some instance has inputs that meet the guards. */
static Answer can_guards_hold(const Checker *checker, const Agenda *agenda, bool asks_solver)
{
    Answer verdict = ANSWER_NO;
    for (uint32_t i = 0; i < agenda->claims.count && verdict != ANSWER_YES; i++) {
        Question question = ask_about_guards(agenda->claims.items[i]);
        Answer answer = asks_solver ? solve_question(checker->solver, &question, &(Method){METHOD_BITS}, NULL)
                                    : test_question(&question, room_for_values(question.formula),
                                                    GUARD_BUDGET + (uint64_t)GUARD_SAMPLES * question.forms.count);
        verdict = answer == ANSWER_NO ? verdict : answer;
    }
    return verdict;
}

static bool can_fire(const Checker *checker, const Agenda *small, const Agenda *real)
{
    Answer answer = can_guards_hold(checker, real, false);
    if (answer == ANSWER_UNKNOWN && checker->solver)
        answer = can_guards_hold(checker, real, true);
    else if (answer == ANSWER_UNKNOWN && small->claims.count > 0)
        answer = can_guards_hold(checker, small, false);
    if (answer == ANSWER_NO) {
        begin_report(checker->check, "error");
        write_text(&checker->check->report, "can never fire: its guard holds for no types and values\n");
        checker->check->verdict = VERDICT_FAILED;
    } else if (answer == ANSWER_UNKNOWN) {
        begin_report(checker->check, "note");
        write_text(&checker->check->report, "has a guard that no test has met\n");
    }
    return answer != ANSWER_NO;
}

/* Takes the forms that it builds and reads from the budget. Only the diagrams are tried, since z3 would take too long.
 */
static bool prove_long_instance(Checker checker, Arena scratch, const Frame *instance, int64_t *budget)
{
    enum { FORMS_READ_FOR_ONE_BUILT = 16, QUESTION_COST = 8 };
    checker.arena = &scratch;
    Agenda agenda = {0};
    add_instance(&checker, &agenda, instance);
    for (uint32_t i = 0; i < agenda.claims.count; i++)
        *budget -= (int64_t)agenda.claims.items[i]->formula.forms.count *
                   (1 + agenda.claims.items[i]->faults.count / FORMS_READ_FOR_ONE_BUILT);
    for (uint32_t i = 0; i < agenda.obligations.count; i++) {
        const Question *question = &agenda.obligations.items[i].question;
        *budget -= (int64_t)QUESTION_COST * question->forms.count;
        if (*budget < 0)
            return false;
        if (try_method(checker.solver, question, METHOD_GLANCE, NULL) != ANSWER_NO &&
            try_method(checker.solver, question, METHOD_DIAGRAMS, NULL) != ANSWER_NO) {
            look_for_fault(&checker, &agenda.obligations.items[i], UNPROVED_BUDGET);
            return false;
        }
    }
    return true;
}

/* Goes on to the instances with more lanes, the smallest vectors first, for as long as that is cheap. */
static void prove_long_vectors(const Checker *checker)
{
    RuleCheck *check = checker->check;
    Instances instances = list_other_instances(check->set, check->rule, checker->arena);
    int64_t budget = (int64_t)LONG_VECTOR_BUDGET * checker->solver->effort;
    for (unsigned bits = CHAR_BIT, left = instances.count; left > 0; bits *= 2)
        for (const Frame *instance = instances.items; instance != instances.items + instances.count; instance++) {
            unsigned size = largest_vector_bits(check->rule, instance);
            if (size > bits || (size <= bits / 2 && bits > CHAR_BIT))
                continue;
            if (budget < 0 || !prove_long_instance(*checker, *checker->arena, instance, &budget)) {
                check->vector_limit = bits / 2;
                return;
            }
            left--;
        }
}

static void check_rule(const Checker *checker)
{
    RuleCheck *check = checker->check;
    check->verdict = VERDICT_TESTED;
    Agenda small = draw_up_agenda(checker, true), real = draw_up_agenda(checker, false);
    if (!passes_tests(checker, &real, REAL_BUDGET) || !passes_tests(checker, &small, SMALL_BUDGET) ||
        !can_fire(checker, &small, &real) || !checker->solver)
        return;
    /* The widest instance is the hardest. If it defeats the solver, no more work is wasted on the rule; if not, the
     * method that won is likely to win again. */
    Method methods[REMEMBERED_WAYS] = {NO_METHOD};
    for (uint32_t i = real.obligations.count; i-- > 0;) {
        Obligation *obligation = &real.obligations.items[i];
        Answer answer = obligation->is_settled ? ANSWER_NO : solve(checker, obligation, methods);
        obligation->is_settled = answer == ANSWER_NO;
        if (answer == ANSWER_UNKNOWN && passes_tests(checker, &real, UNPROVED_BUDGET)) {
            begin_report(check, "note");
            write_format(&check->report, "is tested, not proved: the solver %s at ",
                         checker->solver->has_broken ? "broke down" : "gave up");
            write_instance(&check->report, check->rule, obligation->instance);
            write_char(&check->report, '\n');
        }
        if (answer != ANSWER_NO)
            return;
    }
    check->verdict = VERDICT_PROVED;
    prove_long_vectors(checker);
}

typedef struct {
    RuleCheck *checks;
    size_t count;
    atomic_size_t next;
    const ProofOptions *options;
    ProofCache cache;
} Work;

static void *do_work(void *argument)
{
    Work *work = argument;
    Solver solver = {.cache = &work->cache,
                     .query_folder = work->options->query_folder,
                     .effort = work->options->effort ? work->options->effort : 1};
    Arena arena = arena_create();
    for (size_t i = atomic_fetch_add(&work->next, 1); i < work->count; i = atomic_fetch_add(&work->next, 1)) {
        Arena scratch = arena;
        double start = seconds_of_work(&solver);
        solver.has_broken = false;
        solver.methods_used = 0;
        check_rule(&(Checker){&work->checks[i],
                              work->options->uses_solver && !work->checks[i].skips_solver ? &solver : NULL, &scratch,
                              &(Method){NO_METHOD}});
        work->checks[i].seconds = seconds_of_work(&solver) - start;
        work->checks[i].methods_used = solver.methods_used;
    }
    stop_solver(&solver);
    arena_destroy(&arena);
    return NULL;
}

void check_rules(RuleCheck *checks, size_t count, const ProofOptions *options)
{
    enum { MAX_THREADS = 64 };
    Work work = {checks, count, 0, options, open_proof_cache(options->uses_solver ? options->cache_folder : NULL)};
    cpu_set_t processors = {0};
    sched_getaffinity(0, sizeof processors, &processors);
    unsigned wanted = options->thread_count ? options->thread_count : (unsigned)CPU_COUNT(&processors), started = 0;
    pthread_t helpers[MAX_THREADS];
    while (started + 1 < wanted && started + 1 < count && started < MAX_THREADS &&
           pthread_create(&helpers[started], NULL, do_work, &work) == 0)
        started++;
    do_work(&work);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    close_proof_cache(&work.cache);
}
