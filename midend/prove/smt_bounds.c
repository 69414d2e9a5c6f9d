/* What order says of monomials: each is bounded by its factors, and of two multiples of one number the greater is
 * greater by at least that number. */
#include "prove/monomials.h"

enum { MAX_BOUNDED = 6 };

/* `scaled` is `difference` times the unit. */
static const char definitions[] =
    "(define-fun grows ((difference Int) (unit Int) (scaled Int)) Bool (and"
    " (=> (>= difference 1) (>= scaled unit)) (=> (<= difference 1) (<= scaled unit))"
    " (=> (>= difference 0) (>= scaled 0)) (=> (<= difference 0) (<= scaled 0))"
    " (=> (>= difference (- 1)) (>= scaled (- unit))) (=> (<= difference (- 1)) (<= scaled (- unit)))))\n"
    "(define-fun scales ((difference Int) (unit Int) (scaled Int)) Bool"
    " (ite (>= unit 0) (grows difference unit scaled) (grows difference (- unit) (- scaled))))\n";

static void state_bounds(Algebra *algebra, Monomial monomial, unsigned index)
{
    Factor factor = monomial.factors[index];
    const Monomial terms[] = {times(one, factor), without(monomial, index), monomial};
    Expression id = subject_of(factor);
    if (may_be_negative(algebra, monomial))
        write_fact(algebra, id, "(scales A B C) (=> (= B 0) (= C 0)) (=> (>= (abs A) 2) (>= (abs C) (* 2 (abs B))))",
                   terms);
    else
        write_fact(algebra, id, "(<= 0 C) (grows A B C) (=> (>= A 2) (>= C (* 2 B)))", terms);
    /* Many large coefficients slow z3 down, and seldom help unless the factor is narrower than its product. */
    if (algebra->monomials.count > MAX_BOUNDED && form_of(algebra, id)->width == algebra->widest)
        return;
    if (may_be_negative(algebra, monomial))
        write_fact(algebra, id,
                   may_be_negative(algebra, terms[0]) ? "(<= (* 2 (abs C)) (* (+ $m 1) (abs B)))"
                                                      : "(<= (abs C) (* (+ $m 1) (abs B)))",
                   terms);
    else
        write_fact(algebra, id, reading_of(factor) == AS_POWER ? "(<= C (* (+ $m 1) B))" : "(<= C (* $m B))", terms);
}

static void compare_monomials(Algebra *algebra, Monomial first, Monomial second)
{
    Monomial terms[] = {first, second, one, first, second};
    for (unsigned i = first.degree; i-- > 0;)
        for (unsigned k = 0; k < terms[1].degree; k++)
            if (terms[1].factors[k] == first.factors[i]) {
                terms[2] = times(terms[2], first.factors[i]);
                terms[0] = without(terms[0], i);
                terms[1] = without(terms[1], k);
                break;
            }
    if (terms[0].degree == 0 || terms[1].degree == 0 || terms[2].degree == 0)
        return;
    if (terms[0].degree + terms[1].degree == 2 && reading_of(terms[0].factors[0]) == AS_QUOTIENT &&
        reading_of(terms[1].factors[0]) == AS_QUOTIENT)
        write_fact(algebra, subject_of(first.factors[0]), "(=> (>= (abs (- A B)) 2) (>= (abs (- D E)) (* 2 (abs C))))",
                   terms);
    if (algebra->negates && (may_be_negative(algebra, terms[0]) || may_be_negative(algebra, terms[1])))
        write_fact(algebra, subject_of(first.factors[0]), "(scales (+ A B) C (+ D E))", terms);
    write_fact(algebra, subject_of(first.factors[0]),
               may_be_negative(algebra, terms[2]) ? "(scales (- A B) C (- D E))" : "(grows (- A B) C (- D E))", terms);
}

/* A remainder may be a sum of several multiples of its divisor, and then it is one multiple. */
static void compare_sums(Algebra *algebra, Factor divisor)
{
    enum { MAX_MULTIPLES = 5 };
    Monomial cofactors[MAX_MULTIPLES];
    unsigned count = 0;
    for (uint32_t i = 0; i < algebra->monomials.count && count < MAX_MULTIPLES; i++) {
        Monomial monomial = algebra->monomials.items[i];
        unsigned place = 0;
        while (place < monomial.degree && monomial.factors[place] != divisor)
            place++;
        if (place < monomial.degree)
            cofactors[count++] = without(monomial, place);
    }
    for (unsigned first = 0; first < count; first++)
        for (unsigned second = 0; second < first; second++)
            for (unsigned third = 0; third < count; third++) {
                const Monomial terms[] = {cofactors[first],
                                          cofactors[second],
                                          cofactors[third],
                                          times(one, divisor),
                                          times(cofactors[first], divisor),
                                          times(cofactors[second], divisor),
                                          times(cofactors[third], divisor)};
                if (third != first && third != second)
                    write_fact(algebra, subject_of(divisor),
                               may_be_negative(algebra, terms[3]) ? "(scales (- (+ A B) C) D (- (+ E F) G))"
                                                                  : "(grows (- (+ A B) C) D (- (+ E F) G))",
                               terms);
                else if (third == first && may_be_negative(algebra, terms[0]))
                    write_fact(algebra, subject_of(divisor), "(scales (+ A B) D (+ E F))", terms);
            }
}

static bool is_bound(const Algebra *algebra, Factor factor)
{
    const Form *form = form_of(algebra, subject_of(factor));
    return form->op == FORM_UNKNOWN && form->unknown.role == ROLE_FACT;
}

/* Two products with no factor in common are compared through one that has a factor of each. */
static void add_crossings(Algebra *algebra, uint32_t count)
{
    enum { MAX_CROSSED = 4 };
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < i; k++) {
            Monomial first = algebra->monomials.items[i], second = algebra->monomials.items[k];
            bool is_needless =
                count > MAX_CROSSED && !is_bound(algebra, first.factors[0]) && !is_bound(algebra, second.factors[0]);
            for (unsigned place = 0; place < 4; place++)
                is_needless |= first.factors[place / 2] == second.factors[place % 2];
            for (unsigned side = 0; side < 2 && !is_needless; side++) {
                Monomial crossing = times(times(one, first.factors[0]), second.factors[side]);
                write_fact(algebra, subject_of(first.factors[0]), "(= A A)", &crossing);
            }
        }
}

void describe_order(Algebra *algebra, uint32_t written_count, Output *declarations)
{
    const Question *question = algebra->writer.question;
    Expressions forms = question->forms;
    add_crossings(algebra, written_count);
    Table divisors = {0};
    for (uint32_t i = 0; i < forms.count; i++) {
        const Form *form = form_of(algebra, forms.items[i]);
        Factor divisor = is_division_form(form->op) ? second_factor(algebra, forms.items[i], reading_for(form)) : 0;
        if (divisor && (*table_slot(question->formula->arena, &divisors, divisor))++ == 0)
            compare_sums(algebra, divisor);
    }
    for (uint32_t i = 0; i < algebra->monomials.count; i++) {
        Monomial monomial = algebra->monomials.items[i];
        for (unsigned k = 0; k < monomial.degree; k++)
            state_bounds(algebra, monomial, k);
        for (uint32_t k = 0; k < i; k++)
            compare_monomials(algebra, monomial, algebra->monomials.items[k]);
        write_format(declarations, "(declare-const p%u Int)\n", i);
    }
    write_text(declarations, definitions);
}
