/* Limits are in z3's own units of work, not in seconds, so that a run repeats on any machine. */
#include "prove/strategy.h"

#include "prove/smt.h"

enum { QUICK_LIMIT = 300000, INTEGER_LIMIT = 300000, FULL_LIMIT = 3000000 };

typedef struct {
    bool multiplies, shifts, carries, is_bitwise, has_floats, has_functions;
} Traits;

static Traits traits_of(const Question *question)
{
    Traits traits = {0};
    for (uint32_t i = 0; i < question->forms.count; i++) {
        const Form *form = form_at(question->formula, question->forms.items[i]);
        traits.multiplies |= form->op >= PRIMITIVE_MUL && form->op <= PRIMITIVE_SMULH;
        traits.shifts |=
            form->op >= PRIMITIVE_SHL && form->op <= PRIMITIVE_ASHR && !is_known(question->formula, form->operands[1]);
        traits.has_floats |= form->op >= PRIMITIVE_FOEQ && form->op <= PRIMITIVE_FLOAT_TO_UNSIGNED;
        traits.carries |= form->op == PRIMITIVE_ADD || form->op == PRIMITIVE_SUB || form->op == PRIMITIVE_ULT ||
                          form->op == PRIMITIVE_SLT;
        traits.is_bitwise |= form->op >= PRIMITIVE_AND && form->op <= PRIMITIVE_XOR && form->width > 1 &&
                             !is_known(question->formula, form->operands[1]);
        traits.has_functions |= form->op == FORM_APPLY;
    }
    return traits;
}

static Answer attempt(Solver *solver, const Question *question, bool is_in_integers, unsigned limit, Wide *values)
{
    Output query = {0};
    Traits traits = traits_of(question);
    write_format(&query, "(reset)\n(set-option :rlimit %u)\n", limit);
    if (!is_in_integers && !traits.has_floats)
        write_text(&query, traits.has_functions ? "(set-logic QF_UFBV)\n" : "(set-logic QF_BV)\n");
    (is_in_integers ? write_in_integers : write_in_bit_vectors)(&query, question);
    write_text(&query, "(check-sat)\n");
    Answer answer = ask_solver(solver, &query, question, values);
    output_free(&query);
    return answer;
}

Answer solve_question(Solver *solver, const Question *question, Wide *values)
{
    Traits traits = traits_of(question);
    if (traits.carries && !traits.multiplies && !traits.shifts && !traits.has_floats &&
        attempt(solver, question, true, 50000, NULL) == ANSWER_NO)
        return ANSWER_NO;
    if (traits.multiplies) {
        Answer answer = attempt(solver, question, false, QUICK_LIMIT, values);
        if (answer != ANSWER_UNKNOWN)
            return answer;
        if (attempt(solver, question, true, INTEGER_LIMIT, NULL) == ANSWER_NO)
            return ANSWER_NO;
    }
    return attempt(solver, question, false, FULL_LIMIT, values);
}
