/* Limits are in z3's own units of work, not in seconds, so that a run repeats on any machine. They are low: what z3
 * can do at all in a given encoding, it mostly does at once. */
#include "prove/strategy.h"

#include "prove/smt.h"

enum {
    INTEGER_LIMIT = 50000,
    SYMBOLIC_LIMIT = 100000,
    NONLINEAR_BIT_LIMIT = 200000,
    INDEX_LIMIT = 300000,
    COMBINED_LIMIT = 400000,
    FLOAT_LIMIT = 1500000,
    BIT_LIMIT = 2000000,
    MAX_PRODUCT_SIZE = 3 * 32 * 32,
};

typedef struct {
    bool shifts, carries, has_floats, has_functions;
    unsigned product_size; /* the single-bit products that multiplying and dividing take */
    bool is_nonlinear;
    bool picks_lanes; /* by an unknown index */
} Traits;

static Traits traits_of(const Question *question)
{
    Traits traits = {0};
    for (uint32_t i = 0; i < question->forms.count; i++) {
        const Form *form = form_at(question->formula, question->forms.items[i]);
        bool has_unknown_second = form->count > 1 && !is_known(question->formula, form->operands[1]);
        if (form->op >= PRIMITIVE_MUL && form->op <= PRIMITIVE_SMULH) {
            traits.product_size += form->width * (has_unknown_second ? form->width : 4);
            traits.is_nonlinear |= has_unknown_second;
        }
        traits.shifts |= form->op >= PRIMITIVE_SHL && form->op <= PRIMITIVE_ASHR && has_unknown_second;
        traits.shifts |= form->op >= PRIMITIVE_POPCOUNT && form->op <= PRIMITIVE_CTTZ;
        traits.carries |= form->op == PRIMITIVE_ADD || form->op == PRIMITIVE_SUB || form->op == PRIMITIVE_ULT ||
                          form->op == PRIMITIVE_SLT;

        traits.has_floats |= form->op >= PRIMITIVE_FOEQ && form->op <= PRIMITIVE_FLOAT_TO_UNSIGNED;
        for (unsigned k = 1; k < form->count && form->op == PRIMITIVE_SELECT; k++) {
            const Form *arm = form_at(question->formula, form->operands[k]);
            traits.picks_lanes |= arm->op == FORM_UNKNOWN && arm->unknown.lane > 0;
        }
        traits.has_functions |= form->op == FORM_APPLY;
    }
    return traits;
}

/* 0 if the method is not worth trying. */
static unsigned limit_for(Method method, Traits traits)
{
    switch (method) {
    case METHOD_INDICES: return traits.picks_lanes || traits.has_floats ? INDEX_LIMIT : 0;
    case METHOD_REWRITING: return traits.is_nonlinear ? SYMBOLIC_LIMIT : 0;
    case METHOD_POSITIONS: return traits.shifts && !traits.has_floats ? SYMBOLIC_LIMIT : 0;
    case METHOD_BOTH: return traits.shifts && !traits.has_floats ? COMBINED_LIMIT : 0;
    case METHOD_INTEGERS:
        if (traits.has_floats || (traits.shifts && !traits.is_nonlinear))
            return 0;
        return traits.product_size ? SYMBOLIC_LIMIT : traits.carries ? INTEGER_LIMIT : 0;
    default:
        if (traits.product_size > MAX_PRODUCT_SIZE)
            return 0;
        return traits.is_nonlinear ? NONLINEAR_BIT_LIMIT : traits.has_floats ? FLOAT_LIMIT : BIT_LIMIT;
    }
}

static const char *check_command(Method method)
{
    if (method == METHOD_REWRITING)
        return "(check-sat-using (then simplify propagate-values solve-eqs (with simplify :som true :flat true "
               ":hoist_mul false)))\n";
    return method == METHOD_INTEGERS || method == METHOD_INDICES
               ? "(check-sat-using (then simplify propagate-values solve-eqs smt))\n"
               : "(check-sat)\n";
}

static Answer attempt(Solver *solver, const Question *question, Method method, Wide *values)
{
    static const Spelling spellings[METHOD_COUNT] = {[METHOD_INDICES] = SPELL_INDICES,
                                                     [METHOD_POSITIONS] = SPELL_POSITIONS,
                                                     [METHOD_INTEGERS] = SPELL_ARITHMETIC,
                                                     [METHOD_BOTH] = SPELL_BOTH};
    Traits traits = traits_of(question);
    unsigned limit = limit_for(method, traits);
    if (!limit)
        return ANSWER_UNKNOWN;
    bool is_exact = method == METHOD_BITS || method == METHOD_REWRITING;
    Output query = {0};
    write_format(&query, "(reset)\n(set-option :rlimit %u)\n", limit * solver->effort);
    if (is_exact && !traits.has_floats)
        write_text(&query, traits.has_functions ? "(set-logic QF_UFBV)\n" : "(set-logic QF_BV)\n");
    if (is_exact)
        write_in_bit_vectors(&query, question);
    else
        write_in_integers(&query, question, spellings[method]);
    write_text(&query, check_command(method));
    Answer answer = ask_solver(solver, &query, question, is_exact ? values : NULL);
    output_free(&query);
    return is_exact || answer == ANSWER_NO ? answer : ANSWER_UNKNOWN;
}

Answer solve_question(Solver *solver, const Question *question, Method *method, Wide *values)
{
    Method first = *method;
    Answer answer = first ? attempt(solver, question, first, values) : ANSWER_UNKNOWN;
    for (Method next = NO_METHOD + 1; next < METHOD_COUNT && answer == ANSWER_UNKNOWN; next++)
        if (next != first) {
            answer = attempt(solver, question, next, values);
            *method = next;
        }
    return answer;
}
