/* The low bits of a sum, a product or a left shift depend only on the low bits of its operands, so expansion sees
 * through truncations, extensions and masks that keep those. What it cannot expand, or what grows too large, is a
 * variable. */
#include "prove/ring.h"

enum { MAX_DEGREE = 4, MAX_TERMS = 24 };

typedef struct {
    Expression factors[MAX_DEGREE]; /* the greatest first, and then NO_EXPRESSION */
    Wide coefficient;
} Monomial;

/* Its terms are in order, and none is zero. */
typedef struct {
    unsigned width, count;
    bool is_too_large;
    Monomial terms[MAX_TERMS];
} Polynomial;

struct Ring {
    Formula *formula;
    List(const Polynomial *) expansions;
    Table places; /* by expression and width: 1 + the index of its expansion */
    Table firsts; /* by the hash of a polynomial */
};

Ring *create_ring(Formula *formula) { return arena_copy(formula->arena, &(Ring){.formula = formula}, sizeof(Ring)); }

static void add_term(Polynomial *sum, Monomial term)
{
    unsigned i = 0;
    while (i < sum->count && memcmp(sum->terms[i].factors, term.factors, sizeof term.factors) < 0)
        i++;
    if (i < sum->count && memcmp(sum->terms[i].factors, term.factors, sizeof term.factors) == 0) {
        term.coefficient += sum->terms[i].coefficient;
        memmove(&sum->terms[i], &sum->terms[i + 1], (--sum->count - i) * sizeof term);
    }
    term.coefficient &= wide_mask(sum->width);
    sum->is_too_large |= sum->count == MAX_TERMS;
    if (term.coefficient == 0 || sum->is_too_large)
        return;
    memmove(&sum->terms[i + 1], &sum->terms[i], (sum->count++ - i) * sizeof term);
    sum->terms[i] = term;
}

static void add_multiple(Polynomial *sum, const Polynomial *a, Monomial scale)
{
    for (unsigned i = 0; i < a->count; i++) {
        Monomial term = {.coefficient = a->terms[i].coefficient * scale.coefficient};
        const Expression *first = a->terms[i].factors, *second = scale.factors;
        for (unsigned k = 0; k < MAX_DEGREE; k++)
            term.factors[k] = *first > *second ? *first++ : *second ? *second++ : NO_EXPRESSION;
        sum->is_too_large |=
            (first != a->terms[i].factors + MAX_DEGREE && *first) || (second != scale.factors + MAX_DEGREE && *second);
        add_term(sum, term);
    }
}

static const Polynomial *expand(Ring *ring, Expression id, unsigned width);

static void add_scaled(Ring *ring, Polynomial *sum, Expression id, Wide scale)
{
    add_multiple(sum, expand(ring, id, sum->width), (Monomial){.coefficient = scale});
}

static void add_product(Ring *ring, Polynomial *sum, const Expression *factors, Wide scale)
{
    const Polynomial *first = expand(ring, factors[0], sum->width), *second = expand(ring, factors[1], sum->width);
    for (unsigned i = 0; i < second->count; i++) {
        Monomial term = second->terms[i];
        term.coefficient *= scale;
        add_multiple(sum, first, term);
    }
}

static bool expand_shift(Ring *ring, Polynomial *sum, Form form)
{
    Formula *formula = ring->formula;
    Expression one = make_constant(formula, 1, form.width);
    if (is_known(formula, form.operands[1])) {
        /* The bits that are shifted out do not matter. */
        Wide count = form_at(formula, form.operands[1])->value;
        if (count < sum->width)
            add_multiple(sum, expand(ring, form.operands[0], sum->width - (unsigned)count),
                         (Monomial){.coefficient = (Wide)1 << count});
        return true;
    }
    if (form.operands[0] == one)
        return false;
    form.operands[1] = make_binary(formula, PRIMITIVE_SHL, one, form.operands[1]);
    add_product(ring, sum, form.operands, 1);
    return true;
}

/* The low bits of a word are the word without its high ones. */
static void add_low_bits(Ring *ring, Polynomial *sum, Expression word, unsigned count)
{
    add_scaled(ring, sum, word, 1);
    if (count < sum->width)
        add_scaled(ring, sum, make_with(ring->formula, PRIMITIVE_LSHR, word, count), -((Wide)1 << count));
}

static void expand_resizing(Ring *ring, Polynomial *sum, Form form)
{
    enum { WIDEST = 128 };
    Formula *formula = ring->formula;
    Form source = *form_at(formula, form.operands[0]);
    if (source.width >= sum->width)
        add_scaled(ring, sum, form.operands[0], 1);
    else if (form.op == PRIMITIVE_ZEXT && source.op == PRIMITIVE_TRUNC &&
             width_of(formula, source.operands[0]) >= sum->width)
        add_low_bits(ring, sum, source.operands[0], source.width);
    else
        add_term(sum, (Monomial){{make_unary(formula, form.op, form.operands[0], WIDEST)}, 1});
}

/* Whether an or puts one word above another. */
static bool is_stacked(const Formula *formula, Expression upper, Expression lower)
{
    const Form *shift = form_at(formula, upper), *extension = form_at(formula, lower);
    return shift->op == PRIMITIVE_SHL && extension->op == PRIMITIVE_ZEXT && is_known(formula, shift->operands[1]) &&
           form_at(formula, shift->operands[1])->value >= width_of(formula, extension->operands[0]);
}

static bool expand_logic(Ring *ring, Polynomial *sum, Form form)
{
    Formula *formula = ring->formula;
    Expression a = form.operands[0], b = form.operands[1];
    Wide mask = is_known(formula, b) ? form_at(formula, b)->value & wide_mask(sum->width) : 0;
    if (form.op == PRIMITIVE_OR && (is_stacked(formula, a, b) || is_stacked(formula, b, a))) {
        add_scaled(ring, sum, a, 1);
        add_scaled(ring, sum, b, 1);
    } else if (form.op == PRIMITIVE_AND && mask && !(mask & (mask + 1))) {
        add_low_bits(ring, sum, a, (unsigned)evaluate_primitive(PRIMITIVE_POPCOUNT, &mask, &form.width, form.width));
    } else if (form.op == PRIMITIVE_XOR && mask == wide_mask(sum->width)) {
        add_scaled(ring, sum, a, -1);
        add_term(sum, (Monomial){.coefficient = -1});
    } else {
        return false;
    }
    return true;
}

enum { MAX_WORDS = 3, ROW_COUNT = 1 << MAX_WORDS };

/* The words that a bitwise formula is made of. */
typedef struct {
    Expression words[MAX_WORDS];
    unsigned count;
} Leaves;

/* A bit for each row, in which word k is bit k of the row's number. The count passes MAX_WORDS if there are too many.
 */
static unsigned truth_table(const Formula *formula, Expression id, Leaves *leaves)
{
    static const uint8_t columns[MAX_WORDS] = {0xaa, 0xcc, 0xf0};
    const Form *form = form_at(formula, id);
    if (form->op == FORM_CONSTANT && form->value == wide_mask(form->width))
        return UINT8_MAX;
    if (form->op >= PRIMITIVE_AND && form->op <= PRIMITIVE_XOR && leaves->count <= MAX_WORDS) {
        unsigned a = truth_table(formula, form->operands[0], leaves),
                 b = truth_table(formula, form->operands[1], leaves);
        return form->op == PRIMITIVE_AND ? a & b : form->op == PRIMITIVE_OR ? a | b : a ^ b;
    }
    unsigned place = 0;
    while (place < leaves->count && place < MAX_WORDS && leaves->words[place] != id)
        place++;
    leaves->count += place >= leaves->count || place == MAX_WORDS;
    if (place == MAX_WORDS)
        return 0;
    leaves->words[place] = id;
    return columns[place];
}

/* The and of those of the words that have a bit in `subset`. They go in a fixed order, so that it is one expression. */
static Expression join_words(Formula *formula, const Leaves *leaves, unsigned subset, unsigned width)
{
    Expression all = make_constant(formula, -1, width);
    while (subset) {
        unsigned least = floor_log2(subset);
        for (unsigned i = 0; i < leaves->count; i++)
            least = subset >> i & 1 && leaves->words[i] < leaves->words[least] ? i : least;
        all = make_and(formula, all, leaves->words[least]);
        subset ^= 1U << least;
    }
    return all;
}

/* By inclusion and exclusion, the count of a bitwise formula is a sum of multiples of the counts of ands. */
static bool expand_count(Ring *ring, Polynomial *sum, Form form)
{
    Leaves leaves = {0};
    unsigned table = truth_table(ring->formula, form.operands[0], &leaves);
    for (unsigned subset = 0; subset < 1U << leaves.count && leaves.count <= MAX_WORDS; subset++) {
        int multiple = 0;
        for (unsigned row = 0; row < ROW_COUNT; row++)
            if (!(row & ~subset) && table >> row & 1)
                multiple += __builtin_parity(row ^ subset) ? -1 : 1;
        Expression count = make_unary(ring->formula, PRIMITIVE_POPCOUNT,
                                      join_words(ring->formula, &leaves, subset, form.width), form.width);
        if (is_known(ring->formula, count))
            add_scaled(ring, sum, count, multiple);
        else
            add_term(sum, (Monomial){{count}, multiple});
    }
    return leaves.count <= MAX_WORDS;
}

/* False if it is a variable. The expression is at least as wide as the sum. */
static bool expand_operation(Ring *ring, Polynomial *sum, Form form)
{
    Formula *formula = ring->formula;
    Expression a = form.operands[0], b = form.operands[1];
    switch (form.op) {
    case FORM_CONSTANT: add_term(sum, (Monomial){.coefficient = form.value}); return true;
    case PRIMITIVE_ADD:
    case PRIMITIVE_SUB:
        add_scaled(ring, sum, a, 1);
        add_scaled(ring, sum, b, form.op == PRIMITIVE_ADD ? 1 : -1);
        return true;
    case PRIMITIVE_MUL: add_product(ring, sum, form.operands, 1); return true;
    case PRIMITIVE_SHL: return expand_shift(ring, sum, form);
    case PRIMITIVE_POPCOUNT: return expand_count(ring, sum, form);
    case PRIMITIVE_UREM:
    case PRIMITIVE_SREM:
        add_scaled(ring, sum, a, 1);
        form.operands[0] = make_binary(formula, form.op == PRIMITIVE_UREM ? PRIMITIVE_UDIV : PRIMITIVE_SDIV, a, b);
        add_product(ring, sum, form.operands, -1);
        return true;
    case PRIMITIVE_AND:
    case PRIMITIVE_OR:
    case PRIMITIVE_XOR: return expand_logic(ring, sum, form);
    case PRIMITIVE_ZEXT:
    case PRIMITIVE_SEXT:
    case PRIMITIVE_TRUNC: expand_resizing(ring, sum, form); return true;
    default: return false;
    }
}

static const Polynomial *expand(Ring *ring, Expression id, unsigned width)
{
    Arena *arena = ring->formula->arena;
    uint32_t place = table_get(&ring->places, pair_key(id, width));
    if (place)
        return ring->expansions.items[place - 1];
    Polynomial *sum = arena_raw_array(arena, Polynomial, 1);
    sum->width = width;
    sum->count = 0;
    sum->is_too_large = false;
    if (!expand_operation(ring, sum, *form_at(ring->formula, id)) || sum->is_too_large) {
        sum->count = 1;
        sum->terms[0] = (Monomial){{id}, 1};
    }
    list_push(arena, &ring->expansions, sum);
    *table_slot(arena, &ring->places, pair_key(id, width)) = ring->expansions.count;
    return sum;
}

Expression first_equal_polynomial(Ring *ring, Expression id)
{
    unsigned width = width_of(ring->formula, id);
    if (width == 1 || is_known(ring->formula, id))
        return id;
    const Polynomial *sum = expand(ring, id, width);
    if (sum->count == 0 || (sum->count == 1 && !sum->terms[0].factors[0]))
        return make_constant(ring->formula, sum->count ? sum->terms[0].coefficient : 0, width);
    uint64_t hash = width;
    for (unsigned i = 0; i < sum->count; i++) {
        const Monomial *term = &sum->terms[i];
        hash = hash_step(hash_step(hash, pair_key(term->factors[0], term->factors[1])), (uint64_t)term->coefficient);
        hash = hash_step(hash, pair_key(term->factors[2], term->factors[3]) ^ (uint64_t)(term->coefficient >> 64));
    }
    uint32_t *slot = table_slot(ring->formula->arena, &ring->firsts, hash);
    Expression first = *slot = *slot ? *slot : id;
    const Polynomial *other = expand(ring, first, width_of(ring->formula, first));
    bool is_same = other->width == width && other->count == sum->count &&
                   memcmp(other->terms, sum->terms, sum->count * sizeof(Monomial)) == 0;
    return is_same ? first : id;
}
