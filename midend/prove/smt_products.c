/* Adds products and quotients to the integer encoding in linear terms, where z3 is far surer than with products of
 * unknowns. Each monomial is a new unknown `p…`. What is said of it is what is known of one factor, multiplied by the
 * others: that it is a sum, a choice or a dividend, or that it is less than the cofactor of another monomial.
 *
 * A division has a quotient `qv…` and a remainder `rv…`. A shift multiplies or divides by `ev…`, which is two to the
 * power of its count, or of the width if that is less. */
#include "prove/smt.h"

enum { MAX_DEGREE = 3, MAX_MONOMIALS = 48, MAX_BOUNDED = 6 };

typedef enum { AS_UNSIGNED, AS_SIGNED, AS_QUOTIENT, AS_REMAINDER, AS_POWER, READING_COUNT } Reading;
typedef uint32_t Factor; /* an expression, times READING_COUNT, and how it is read; 0 for none */

typedef struct {
    Factor factors[MAX_DEGREE + 2]; /* in order */
    unsigned degree;
} Monomial;

typedef struct {
    SmtWriter writer;
    Reading usual;
    unsigned widest; /* of the products */
    bool negates;    /* a factor is a negation, so sums of cofactors matter as well as differences */
    List(Monomial) monomials;
} Algebra;

static const Monomial one = {{0}, 0};

static Expression subject_of(Factor factor) { return factor / READING_COUNT; }
static Reading reading_of(Factor factor) { return factor % READING_COUNT; }
static const Form *form_of(const Algebra *algebra, Expression id)
{
    return form_at(algebra->writer.question->formula, id);
}

static void write_about(const Algebra *algebra, Expression id, const char *text)
{
    SmtWriter writer = algebra->writer;
    point_at(&writer, id);
    write_smt(&writer, text);
}

static bool divides(const Form *form)
{
    return is_division_form(form->op) || form->op == PRIMITIVE_LSHR || form->op == PRIMITIVE_ASHR;
}
static Reading reading_for(const Form *form)
{
    return form->op == PRIMITIVE_SDIV || form->op == PRIMITIVE_SREM || form->op == PRIMITIVE_SMULH ||
                   form->op == PRIMITIVE_ASHR
               ? AS_SIGNED
               : AS_UNSIGNED;
}
static bool is_remainder(const Form *form) { return form->op == PRIMITIVE_UREM || form->op == PRIMITIVE_SREM; }

/* One number has one name: a quotient and a remainder of the same operands are one division, and so on. */
static Factor read_as(const Algebra *algebra, Expression id, Reading reading)
{
    const Form *form = form_of(algebra, id);
    if (reading <= AS_SIGNED) {
        if (form->op == PRIMITIVE_ZEXT || (form->op == PRIMITIVE_SEXT && reading == AS_SIGNED))
            return read_as(algebra, form->operands[0], form->op == PRIMITIVE_SEXT ? AS_SIGNED : AS_UNSIGNED);
        if (divides(form) && reading == reading_for(form) && form->op != PRIMITIVE_SDIV)
            return read_as(algebra, id, is_remainder(form) ? AS_REMAINDER : AS_QUOTIENT);
        return id * READING_COUNT + reading;
    }
    for (const Expression *first = algebra->writer.question->forms.items;; first++) {
        const Form *other = form_of(algebra, *first);
        bool is_same = reading == AS_POWER
                           ? is_shift_form(other->op)
                           : divides(other) && is_shift_form(other->op) == is_shift_form(form->op) &&
                                 reading_for(other) == reading_for(form) && other->operands[0] == form->operands[0];
        if (is_same && other->operands[1] == form->operands[1])
            return *first * READING_COUNT + reading;
    }
}

/* The multiplier or the divisor. */
static Factor second_factor(const Algebra *algebra, Expression id, Reading reading)
{
    const Form *form = form_of(algebra, id);
    return is_shift_form(form->op) ? read_as(algebra, id, AS_POWER) : read_as(algebra, form->operands[1], reading);
}

static bool is_number(const Algebra *algebra, Factor factor)
{
    const Form *form = form_of(algebra, subject_of(factor));
    return (reading_of(factor) == AS_POWER ? form_of(algebra, form->operands[1]) : form)->op == FORM_CONSTANT;
}

static bool may_be_negative(const Algebra *algebra, Monomial monomial)
{
    bool may_be = false;
    for (unsigned i = 0; i < monomial.degree; i++) {
        Reading reading = reading_of(monomial.factors[i]);
        const Form *form = form_of(algebra, subject_of(monomial.factors[i]));
        /* What a shift drops is never negative. */
        bool takes_sign = reading == AS_QUOTIENT || (reading == AS_REMAINDER && !is_shift_form(form->op));
        may_be |= reading == AS_SIGNED || (takes_sign && reading_for(form) == AS_SIGNED);
    }
    return may_be;
}

/* ---- Monomials ---- */

static Monomial times(Monomial monomial, Factor factor)
{
    unsigned i = monomial.degree++;
    for (; i > 0 && monomial.factors[i - 1] > factor; i--)
        monomial.factors[i] = monomial.factors[i - 1];
    monomial.factors[i] = factor;
    return monomial;
}

static Monomial without(Monomial monomial, unsigned index)
{
    memmove(&monomial.factors[index], &monomial.factors[index + 1], (monomial.degree-- - index) * sizeof(Factor));
    return monomial;
}

static void write_factor(const Algebra *algebra, Factor factor)
{
    static const char *const names[] = {" $v", " s$v", " q$v", " r$v", " e$v"};
    SmtWriter writer = algebra->writer;
    point_at(&writer, subject_of(factor));
    if (reading_of(factor) != AS_POWER || !is_number(algebra, factor)) {
        write_smt(&writer, names[reading_of(factor)]);
        return;
    }
    Wide count = form_of(algebra, writer.form->operands[1])->value;
    write_smt(&writer, " (+ $k 1)", wide_mask(count < writer.form->width ? (unsigned)count : writer.form->width));
}

static void write_monomial(Algebra *algebra, Monomial monomial)
{
    Output *out = algebra->writer.out;
    for (unsigned i = 0; i < monomial.degree; i++)
        if (monomial.degree > 1 && is_number(algebra, monomial.factors[i])) {
            write_text(out, " (*");
            write_factor(algebra, monomial.factors[i]);
            write_monomial(algebra, without(monomial, i));
            write_char(out, ')');
            return;
        }
    if (monomial.degree <= 1) {
        monomial.degree ? write_factor(algebra, monomial.factors[0]) : write_text(out, " 1");
        return;
    }
    uint32_t index = 0;
    while (index < algebra->monomials.count &&
           memcmp(&algebra->monomials.items[index], &monomial, sizeof monomial) != 0)
        index++;
    if (index == algebra->monomials.count)
        list_push(algebra->writer.question->formula->arena, &algebra->monomials, monomial);
    write_format(out, " p%u", index);
}

/* Writes `text` about the expression, with the monomials in place of the capital letters, A for the first. */
static void write_fact(Algebra *algebra, Expression id, const char *text, const Monomial *monomials)
{
    write_char(algebra->writer.out, '\n');
    for (; *text; text++)
        if (*text >= 'A' && *text <= 'Z')
            write_monomial(algebra, monomials[*text - 'A']);
        else if (*text == '$')
            write_about(algebra, id, (char[]){'$', *++text, 0});
        else
            write_char(algebra->writer.out, *text);
}

/* ---- What the operations mean, multiplied by `rest` ---- */

static bool has_room(const Algebra *algebra, Monomial rest, Factor first, Factor second)
{
    return rest.degree + !is_number(algebra, first) + !is_number(algebra, second) <= MAX_DEGREE;
}

/* A shift that loses nothing is stated as one that can be undone. The way back is then the same monomial. */
static Factor quotient_of(const Algebra *algebra, Expression id)
{
    Expressions conditions = algebra->writer.question->conditions;
    for (uint32_t i = 0; i < 2 * conditions.count && is_shift_form(form_of(algebra, id)->op); i++) {
        const Form *equation = form_of(algebra, conditions.items[i / 2]);
        if (equation->op == PRIMITIVE_EQ && equation->operands[i % 2] == id &&
            form_of(algebra, equation->operands[1 - i % 2])->op == FORM_UNKNOWN)
            return read_as(algebra, equation->operands[1 - i % 2], reading_for(form_of(algebra, id)));
    }
    return read_as(algebra, id, AS_QUOTIENT);
}

static void state_division(Algebra *algebra, Expression id, Monomial rest)
{
    const Form *form = form_of(algebra, id);
    Factor dividend = read_as(algebra, form->operands[0], reading_for(form));
    Factor divisor = second_factor(algebra, id, reading_for(form)), quotient = quotient_of(algebra, id);
    if (!has_room(algebra, rest, quotient, divisor))
        return;
    const Monomial terms[] = {times(rest, dividend),
                              times(times(rest, quotient), divisor),
                              times(rest, read_as(algebra, id, AS_REMAINDER)),
                              times(rest, divisor),
                              rest,
                              times(one, divisor)};
    write_fact(algebra, id, "(= A (+ B C))", terms);
    if (may_be_negative(algebra, terms[1]))
        write_fact(algebra, id, "(or (= F 0) (<= (+ (abs C) (abs E)) (abs D)))", terms);
    else
        write_fact(algebra, id, "(or (= F 0) (<= (+ C E) D))", terms);
}

/* The factor is the sum, or differs from it by 2^W. */
static void state_sum(Algebra *algebra, Factor factor, Monomial rest, const char *sum, Factor first, Factor second)
{
    const Monomial plain[] = {times(one, first), times(one, second), one, times(one, factor)};
    const Monomial scaled[] = {times(rest, first), times(rest, second), rest, times(rest, factor)};
    Expression id = subject_of(factor);
    write_fact(algebra, id, "(let ((excess (- D", plain);
    write_fact(algebra, id, sum, plain);
    write_fact(algebra, id, ")) (unit (* (+ $m 1) C)) (scaled (- D", scaled);
    write_fact(algebra, id, sum, scaled);
    write_fact(algebra, id,
               "))) (ite (= excess 0) (= scaled 0) (ite (> excess 0) (= scaled unit) (= scaled (- unit)))))", scaled);
}

static void state_if_equal(Algebra *algebra, Factor factor, Monomial rest, Factor first, Factor second)
{
    if (second && !has_room(algebra, rest, first, second))
        return;
    Monomial plain = times(one, first), scaled = times(rest, first);
    write_fact(algebra, subject_of(factor), "(=> (= A B) (= C D))",
               (const Monomial[]){times(one, factor), second ? times(plain, second) : plain, times(rest, factor),
                                  second ? times(scaled, second) : scaled});
}

static void state_word(Algebra *algebra, Factor factor, Monomial rest)
{
    Expression id = subject_of(factor);
    const Form *form = form_of(algebra, id);
    Reading reading = reading_of(factor);
    Factor operands[3] = {0};
    for (unsigned i = 0; i < form->count && i < COUNT_OF(operands); i++)
        operands[i] = read_as(algebra, form->operands[i], reading);
    if (reading != algebra->usual || (divides(form) && reading != reading_for(form))) {
        Factor other = read_as(algebra, id, reading == AS_SIGNED ? AS_UNSIGNED : AS_SIGNED);
        state_sum(algebra, factor, rest, "A", other, other);
    } else if (form->op == PRIMITIVE_ADD || form->op == PRIMITIVE_SUB) {
        algebra->negates |= form->op == PRIMITIVE_SUB && is_number(algebra, operands[0]);
        state_sum(algebra, factor, rest, form->op == PRIMITIVE_ADD ? "(+ A B)" : "(- A B)", operands[0], operands[1]);
    } else if (form->op == PRIMITIVE_XOR && is_number(algebra, operands[1]) &&
               form_of(algebra, form->operands[1])->value == wide_mask(form->width)) {
        state_sum(algebra, factor, rest, "(- 0 A C)", operands[0], operands[0]);
    } else if (form->op == PRIMITIVE_SEXT) {
        Factor source = read_as(algebra, form->operands[0], AS_SIGNED);
        state_sum(algebra, factor, rest, "A", source, source);
    } else if (form->op == PRIMITIVE_SELECT) {
        write_fact(algebra, id, "(ite $a (= A B) (= A C))",
                   (const Monomial[]){times(rest, factor), times(rest, operands[1]), times(rest, operands[2])});
    } else if (form->op == PRIMITIVE_MUL || form->op == PRIMITIVE_SHL) {
        state_if_equal(algebra, factor, rest, operands[0], second_factor(algebra, id, reading));
    } else if (form->op == PRIMITIVE_SDIV) {
        state_if_equal(algebra, factor, rest, read_as(algebra, id, AS_QUOTIENT), 0);
    } else if (form->op == PRIMITIVE_TRUNC || form->op == PRIMITIVE_AND) {
        state_if_equal(algebra, factor, rest, operands[0], 0);
    }
}

static bool names_power(const Algebra *algebra, Expression id, unsigned width)
{
    const Form *form = form_of(algebra, id);
    return is_shift_form(form->op) && form->width == width && subject_of(read_as(algebra, id, AS_POWER)) == id &&
           form_of(algebra, form->operands[1])->op != FORM_CONSTANT;
}

/* If its count is the sum of two others, a power is the product of theirs. */
static void state_split_power(Algebra *algebra, Expression id, Monomial rest)
{
    Expressions forms = algebra->writer.question->forms;
    unsigned width = form_of(algebra, id)->width;
    for (const Expression *first = forms.items; first != forms.items + forms.count; first++)
        for (const Expression *second = forms.items;
             second != first && *first != id && names_power(algebra, *first, width); second++) {
            if (*second == id || !names_power(algebra, *second, width) || rest.degree + 2 > MAX_DEGREE)
                continue;
            const Monomial terms[] = {
                times(one, read_as(algebra, form_of(algebra, *first)->operands[1], AS_UNSIGNED)),
                times(one, read_as(algebra, form_of(algebra, *second)->operands[1], AS_UNSIGNED)),
                times(rest, read_as(algebra, id, AS_POWER)),
                times(times(rest, read_as(algebra, *first, AS_POWER)), read_as(algebra, *second, AS_POWER))};
            write_fact(algebra, id, "(=> (and (= $b (+ A B)) (<= $b $w)) (= C D))", terms);
        }
}

static bool is_divided(const Algebra *algebra, Expression id)
{
    Expressions forms = algebra->writer.question->forms;
    bool is_so = false;
    for (uint32_t i = 0; i < forms.count; i++)
        is_so |= is_division_form(form_of(algebra, forms.items[i])->op) &&
                 form_of(algebra, forms.items[i])->operands[0] == id;
    return is_so;
}

static void state_factor(Algebra *algebra, Factor factor, Monomial rest)
{
    if (reading_of(factor) <= AS_SIGNED)
        state_word(algebra, factor, rest);
    if (reading_of(factor) == AS_POWER)
        state_split_power(algebra, subject_of(factor), rest);
    Expressions forms = algebra->writer.question->forms;
    for (uint32_t i = 0; i < forms.count; i++) {
        const Form *form = form_of(algebra, forms.items[i]);
        if (form->op == PRIMITIVE_SHL && form_of(algebra, form->operands[0])->op == FORM_CONSTANT &&
            factor == read_as(algebra, forms.items[i], AS_POWER) && is_divided(algebra, forms.items[i]))
            state_if_equal(algebra, factor, rest, read_as(algebra, forms.items[i], algebra->usual), 0);
        if (form->op == PRIMITIVE_SDIV && factor == read_as(algebra, forms.items[i], AS_QUOTIENT) &&
            is_divided(algebra, forms.items[i]))
            state_if_equal(algebra, factor, rest, read_as(algebra, forms.items[i], AS_SIGNED), 0);
        if (!divides(form) || subject_of(read_as(algebra, forms.items[i], AS_QUOTIENT)) != forms.items[i])
            continue;
        bool is_sign = is_shift_form(form->op) && form_of(algebra, form->operands[1])->op == FORM_CONSTANT &&
                       form_of(algebra, form->operands[1])->value == form->width - 1;
        if (!is_sign && (factor == read_as(algebra, form->operands[0], reading_for(form)) ||
                         factor == read_as(algebra, forms.items[i], AS_REMAINDER)))
            state_division(algebra, forms.items[i], rest);
    }
}

/* ---- Order ---- */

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

/* ---- The operations themselves ---- */

static void state_power(Algebra *algebra, Expression id)
{
    Factor power = read_as(algebra, id, AS_POWER);
    if (subject_of(power) != id || is_number(algebra, power))
        return;
    write_about(algebra, id,
                "\n(<= 1 e$v) (= (= $b 0) (= e$v 1)) (= (= $b 1) (= e$v 2)) (= (= $b (- $w 1)) (= e$v $t))"
                " (ite (< $b $w) (<= e$v $t) (= e$v (+ $m 1)))");
    for (const Expression *other = algebra->writer.question->forms.items; *other != id; other++) {
        const Form *form = form_of(algebra, *other);
        if (is_shift_form(form->op) && form->width == form_of(algebra, id)->width &&
            subject_of(read_as(algebra, *other, AS_POWER)) == *other)
            write_fact(algebra, id,
                       "(=> (= $b A) (= e$v B)) (=> (< $b A $w) (<= (* 2 e$v) B)) (=> (< A $b $w) (<= (* 2 B) e$v))",
                       (const Monomial[]){times(one, read_as(algebra, form->operands[1], AS_UNSIGNED)),
                                          times(one, read_as(algebra, *other, AS_POWER))});
    }
}

static void state_quotient(Algebra *algebra, Expression id)
{
    const Form *form = form_of(algebra, id);
    Reading reading = reading_for(form);
    const Monomial terms[] = {times(one, read_as(algebra, id, is_remainder(form) ? AS_REMAINDER : AS_QUOTIENT)),
                              times(one, id * READING_COUNT + reading)};
    /* Only the lowest number divided by -1 is out of range. */
    write_fact(algebra, id, form->op == PRIMITIVE_SDIV ? "(ite (= A $t) (= $v A) (= B A))" : "(= B A)", terms);
    if (subject_of(read_as(algebra, id, AS_QUOTIENT)) != id)
        return;
    state_division(algebra, id, one);
    if (reading == AS_UNSIGNED)
        write_about(algebra, id, " (<= 0 r$v) (<= 0 q$v $m)");
    else if (form->op == PRIMITIVE_ASHR)
        write_about(algebra, id, " (<= 0 r$v)");
    else
        write_about(algebra, id, " (ite (< s$a 0) (<= s$a r$v 0) (<= 0 r$v s$a)) (<= (- $t) q$v $t)");
    if (form->op == PRIMITIVE_UDIV || form->op == PRIMITIVE_UREM)
        write_about(algebra, id, " (=> (= $b 0) (= q$v $m))");
}

static void state_product(Algebra *algebra, Expression id)
{
    const Form *form = form_of(algebra, id);
    bool is_low = form->op == PRIMITIVE_MUL || form->op == PRIMITIVE_SHL;
    Reading reading = is_low ? algebra->usual : reading_for(form);
    Monomial terms[] = {
        times(times(one, read_as(algebra, form->operands[0], reading)), second_factor(algebra, id, reading)),
        times(one, id * READING_COUNT + reading), times(one, id * READING_COUNT + AS_UNSIGNED)};
    if (is_low) {
        write_fact(algebra, id, "(= A (+ B (* (+ $m 1) q$v))) (or (= q$v 0) (>= q$v 1) (<= q$v (- 1)))", terms);
        return;
    }
    write_fact(algebra, id, "(= A (+ r$v (* (+ $m 1) B))) (<= 0 r$v $m) (or (= B 0) (>= B 1) (<= B (- 1)))", terms);
    Expressions forms = algebra->writer.question->forms;
    for (uint32_t i = 0; i < forms.count; i++) {
        const Form *low = form_of(algebra, forms.items[i]);
        terms[2] = times(one, forms.items[i] * READING_COUNT + AS_UNSIGNED);
        if (low->op == PRIMITIVE_MUL && memcmp(low->operands, form->operands, sizeof low->operands) == 0)
            write_fact(algebra, id, "(= r$v C)", terms);
    }
}

void describe_products(const SmtWriter *writer, Output *facts)
{
    Algebra algebra = {.writer = *writer, .usual = writer->is_signed ? AS_SIGNED : AS_UNSIGNED};
    algebra.writer.out = facts;
    Expressions forms = writer->question->forms;
    SmtWriter declarer = *writer;
    for (uint32_t i = 0; i < forms.count; i++) {
        point_at(&declarer, forms.items[i]);
        if (!is_product_form(declarer.form->op) && !is_shift_form(declarer.form->op))
            continue;
        algebra.widest = declarer.form->width > algebra.widest ? declarer.form->width : algebra.widest;
        write_smt(&declarer, "(declare-const q$v Int) (declare-const r$v Int) (declare-const e$v Int)\n");
        if (is_shift_form(declarer.form->op))
            state_power(&algebra, declarer.id);
        (divides(declarer.form) ? state_quotient : state_product)(&algebra, declarer.id);
    }
    uint32_t written_count = algebra.monomials.count, next = 0;
    for (; next < algebra.monomials.count && algebra.monomials.count < MAX_MONOMIALS; next++) {
        Monomial monomial = algebra.monomials.items[next];
        for (unsigned k = 0; k < monomial.degree; k++)
            state_factor(&algebra, monomial.factors[k], without(monomial, k));
    }
    add_crossings(&algebra, written_count);
    Table divisors = {0};
    for (uint32_t i = 0; i < forms.count; i++) {
        const Form *form = form_of(&algebra, forms.items[i]);
        Factor divisor = is_division_form(form->op) ? second_factor(&algebra, forms.items[i], reading_for(form)) : 0;
        if (divisor && (*table_slot(writer->question->formula->arena, &divisors, divisor))++ == 0)
            compare_sums(&algebra, divisor);
    }
    for (uint32_t i = 0; i < algebra.monomials.count; i++) {
        Monomial monomial = algebra.monomials.items[i];
        for (unsigned k = 0; k < monomial.degree; k++)
            state_bounds(&algebra, monomial, k);
        for (uint32_t k = 0; k < i; k++)
            compare_monomials(&algebra, monomial, algebra.monomials.items[k]);
        write_format(writer->out, "(declare-const p%u Int)\n", i);
    }
    write_text(writer->out, definitions);
}
