/* Limits are in z3's own units of work, not in seconds, so that a run repeats on any machine. They are low: what z3
 * can do at all in a given encoding, it mostly does at once. */
#include "prove/strategy.h"

#include "prove/smt.h"

typedef struct {
    bool shifts, carries, has_floats, has_functions, has_logic;
    unsigned product_size; /* the single-bit products that multiplying and dividing take */
    bool is_nonlinear;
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
        traits.has_logic |=
            form->op >= PRIMITIVE_AND && form->op <= PRIMITIVE_XOR && form->width > 1 && has_unknown_second;
        traits.has_floats |= form->op >= PRIMITIVE_FOEQ && form->op <= PRIMITIVE_FLOAT_TO_UNSIGNED;
        traits.has_functions |= form->op == FORM_APPLY;
    }
    return traits;
}

/* 0 if the method is not worth trying. */
static unsigned limit_for(Method method, Traits traits)
{
    enum { MAX_PRODUCT_SIZE = 3 * 32 * 32 };
    switch (method) {
    case METHOD_REWRITING: return traits.is_nonlinear ? 100000 : 0;
    case METHOD_POSITIONS: return traits.shifts && !traits.has_floats ? 100000 : 0;
    case METHOD_INTEGERS:
        if (traits.has_floats || (traits.shifts && !traits.is_nonlinear))
            return 0;
        return traits.product_size ? 100000 : traits.carries ? 50000 : 0;
    default:
        return traits.product_size > MAX_PRODUCT_SIZE ? 0
               : traits.is_nonlinear                  ? 200000
               : traits.has_floats                    ? 1500000
                                                      : 2000000;
    }
}

static Answer attempt(Solver *solver, const Question *question, Method method, Wide *values)
{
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
        write_in_integers(&query, question, method == METHOD_POSITIONS);
    write_text(&query, method == METHOD_REWRITING ? "(check-sat-using (then simplify propagate-values solve-eqs (with "
                                                    "simplify :som true :flat true :hoist_mul false)))\n"
                       : method == METHOD_INTEGERS
                           ? "(check-sat-using (then simplify propagate-values solve-eqs smt))\n"
                           : "(check-sat)\n");
    Answer answer = ask_solver(solver, &query, question, is_exact ? values : NULL);
    output_free(&query);
    return is_exact || answer == ANSWER_NO ? answer : ANSWER_UNKNOWN;
}

Answer solve_question(Solver *solver, const Question *question, Method *method, Wide *values)
{
    Method first = *method;
    Answer answer = first ? attempt(solver, question, first, values) : ANSWER_UNKNOWN;
    for (Method next = METHOD_REWRITING; next < METHOD_COUNT && answer == ANSWER_UNKNOWN; next++)
        if (next != first) {
            answer = attempt(solver, question, next, values);
            *method = next;
        }
    return answer;
}
