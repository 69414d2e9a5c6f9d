/* Adds floats to the integer encoding, as real numbers. A float has a sign `nv…`, the rest of its bits `kv…`, and a
 * size `zv…` that rises with those. Infinity is one unknown size above all that matter, and a NaN is larger still.
 *
 * A result that is rounded has an exact size `xv…`. Of rounding it is said only that it passes no float of the question
 * and reverses no order. That is enough for conversions and comparisons, and costs the same in every format. */
#include "prove/smt.h"

#include "support/floats.h"

#include <math.h>

enum { MAX_EXPONENT = 160 }; /* of a constant that is given its value; others have only their place in the order */

typedef struct {
    SmtWriter writer;
    bool *is_float, *has_own_size, *is_rounded; /* by position */
} Floats;

static const Form *operand_of(const SmtWriter *writer, unsigned index)
{
    return form_at(writer->question->formula, writer->form->operands[index]);
}
static unsigned precision_of(unsigned width) { return width == 16 ? 11 : width == 32 ? 24 : width == 64 ? 53 : 64; }
static bool takes_integer(unsigned op)
{
    return op == PRIMITIVE_FLOAT_FROM_SIGNED || op == PRIMITIVE_FLOAT_FROM_UNSIGNED;
}

static bool keeps_size(const Formula *formula, Expression id)
{
    const Form *form = form_at(formula, id), *mask = form_at(formula, form->operands[1]);
    return is_sign_flip(formula, id) ||
           (form->op == PRIMITIVE_AND && mask->op == FORM_CONSTANT && mask->value == wide_mask(form->width - 1));
}

/* Sizes rise with the bits of an f80 only if its leading one agrees with its exponent. False if that is in doubt. */
static bool mark_float(Floats *floats, Expression id)
{
    const Question *question = floats->writer.question;
    const Form *form = form_at(question->formula, id);
    if (floats->is_float[question->positions[id]])
        return true;
    floats->is_float[question->positions[id]] = true;
    if (keeps_size(question->formula, id))
        return mark_float(floats, form->operands[0]);
    if (is_choice(question->formula, id))
        return mark_float(floats, form->operands[1]) && mark_float(floats, form->operands[2]);
    floats->has_own_size[question->positions[id]] = true;
    bool is_constant = form->op == FORM_CONSTANT;
    return form->width != 80 || can_round(form->op) || is_mended_float(question->formula, id) ||
           (is_constant && (form->value >> 63 & 1) == ((form->value >> 64 & 0x7fff) != 0));
}

static bool mark_floats(Floats *floats)
{
    const Question *question = floats->writer.question;
    bool are_sound = true;
    for (uint32_t i = 0; i < question->forms.count; i++) {
        const Form *form = form_at(question->formula, question->forms.items[i]);
        if (form->op < PRIMITIVE_FOEQ || form->op > PRIMITIVE_FLOAT_TO_UNSIGNED)
            continue;
        for (unsigned k = 0; k < form->count - (can_round(form->op) ? 2 : 0) && !takes_integer(form->op); k++)
            are_sound &= mark_float(floats, form->operands[k]);
        if (can_round(form->op))
            mark_float(floats, question->forms.items[i]);
    }
    return are_sound;
}

/* ---- Single floats ---- */

/* False if it has no size that is worth writing. */
static bool write_size(const SmtWriter *writer, const Form *form)
{
    long double size = form->op == FORM_CONSTANT ? fabsl(float_from_bits(form->value, form->width)) : NAN;
    int exponent = 0;
    Wide significand = isfinite(size) ? (Wide)ldexpl(frexpl(size, &exponent), 64) : 0;
    if (!isfinite(size) || exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT)
        return false;
    write_smt(writer, " (%s $k.0", exponent >= 64 ? "*" : "/", significand);
    for (unsigned left = (unsigned)(exponent >= 64 ? exponent - 64 : 64 - exponent), step = 1; step > 0; left -= step) {
        step = left < 64 ? left : 64;
        write_smt(writer, " $k.0", (Wide)1 << step);
    }
    write_smt(writer, ")");
    return true;
}

static void describe_float(const SmtWriter *writer)
{
    const Form *form = writer->form;
    Wide sign = (Wide)1 << (form->width - 1), infinity = infinity_bits(form->width);
    write_smt(writer, "\n(= $v (+ k$v (ite n$v $k 0))) (<= 0 k$v) (< k$v $k) (<= 0.0 z$v) (= (= k$v 0) (= z$v 0.0))",
              sign, sign);
    write_smt(writer, " (= (< k$v $k) (< z$v infinity)) (= (> k$v $k) (> z$v infinity))", infinity, infinity);
    if (keeps_size(writer->question->formula, writer->id))
        write_smt(writer, " (= z$v z$a) (= k$v k$a) (= n$v %s)", form->op == PRIMITIVE_XOR ? "(not n$a)" : "false");
    if (is_choice(writer->question->formula, writer->id))
        write_smt(writer, " (= z$v (ite $a z$b z$c)) (= k$v (ite $a k$b k$c)) (= n$v (ite $a n$b n$c))");
    write_smt(writer, " (= z$v");
    write_smt(writer, write_size(writer, form) ? ")" : " z$v)");
}

static void describe_pair(const Floats *floats, uint32_t other)
{
    const SmtWriter *writer = &floats->writer;
    const Question *question = writer->question;
    const Form *form = writer->form, *second = form_at(question->formula, question->forms.items[other - 1]);
    uint32_t position = question->positions[writer->id];
    if (second->width == form->width)
        write_smt(writer, "\n(= (< k$v kv%u) (< z$v zv%u))", other, other);
    if (!floats->is_rounded[position] || second->width > form->width)
        return;
    write_smt(writer,
              "\n(or (> z$v infinity) (let ((z zv%u)) (and (=> (<= x$v z) (<= z$v z)) (=> (>= x$v z) (>= z$v z)))))",
              other);
    if (!floats->is_rounded[other] || second->width != form->width ||
        second->operands[second->count - 2] != form->operands[form->count - 2])
        return;
    bool is_symmetric = operand_of(writer, form->count - 2)->value % 4 % ROUND_TO_ZERO == ROUND_NEAREST;
    write_smt(writer, "\n(or (> z$v infinity) (> zv%u infinity) (> x$v xv%u) (<= z$v zv%u)", other, other, other);
    write_smt(writer, is_symmetric ? ")" : " (xor n$v nv%u))", other);
}

/* ---- Operations ---- */

/* Whether the size is rounded up, for each directed Rounding. */
static const char *const goes_outward[] = {[ROUND_DOWN] = "n$v", [ROUND_UP] = "(not n$v)", [ROUND_TO_ZERO] = "false"};

static void describe_whole_part(const SmtWriter *writer, Rounding rounding)
{
    write_smt(writer,
              " (= (> z$v infinity) (> z$a infinity)) (or (> z$a infinity) (and (= n$v n$a)"
              " (ite (= z$a infinity) (= z$v infinity) (and (< z$v infinity) (= z$v i$v) (let ((rise (- z$v z$a))) ");
    if (rounding == ROUND_NEAREST)
        write_smt(writer, "(and (<= (- 0.5) rise 0.5) (or (< (- 0.5) rise 0.5) e$v))");
    else
        write_smt(writer, "(and (< (- 1.0) rise 1.0) (ite %s (>= rise 0.0) (<= rise 0.0)))", goes_outward[rounding]);
    write_smt(writer, ")))))");
}

static void describe_from_integer(const SmtWriter *writer)
{
    unsigned width = writer->form->width, from = operand_width(writer, 0);
    bool is_signed = writer->form->op == PRIMITIVE_FLOAT_FROM_SIGNED;
    write_smt(writer, " (let ((i %s) (exact $k.0)) (and (= x$v (to_real i)) (= n$v %s) (<= z$v infinity)",
              is_signed ? "m$a" : "$a", (Wide)1 << precision_of(width), is_signed ? "(< s$a 0)" : "false");
    write_smt(writer, " (ite (<= x$v exact) (= z$v x$v) (>= z$v exact)) (or (= z$v infinity) (= z$v i$v))))");
    /* A power of two is a float, unless it is too large. */
    if (from - is_signed < (width == 16 ? 16 : 128))
        write_smt(writer, " (<= z$v $k.0)", (Wide)1 << (from - is_signed));
}

static void describe_to_integer(const SmtWriter *writer)
{
    bool is_signed = writer->form->op == PRIMITIVE_FLOAT_TO_SIGNED;
    const char *value = writer->form->width > 1 ? (is_signed ? "s$v" : "$v")
                        : is_signed             ? "(ite $v (- 1) 0)"
                                                : "(ite $v 1 0)";
    write_smt(writer, "\n(<= i$v z$a) (< z$a (+ i$v 1.0)) (let ((value (to_real %s)) (most $k.0))", value,
              wide_mask(writer->form->width - is_signed));
    write_smt(writer,
              " (and (or (<= i$v most) (>= i$v (+ most 1.0))) (= value (ite (> z$a infinity) 0.0"
              " (ite n$a %s (ite (> i$v most) most i$v))))))",
              is_signed ? "(- (ite (> i$v most) (+ most 1.0) i$v))" : "0.0");
}

static bool has_whole_number(unsigned op)
{
    return op == PRIMITIVE_FLOAT_ROUND || (op >= PRIMITIVE_FLOAT_FROM_SIGNED && op <= PRIMITIVE_FLOAT_TO_UNSIGNED);
}

/* z3's search for integers may not end, so `iv…` is a real number that keeps its distance from other whole ones. `ev…`
 * is whether it is even. */
static void separate_whole_numbers(const SmtWriter *writer)
{
    const Question *question = writer->question;
    write_smt(writer, "\n(<= 0.0 i$v) (apart i$v 0.0) (=> (= i$v 0.0) e$v)");
    for (uint32_t other = 1; other <= question->forms.count; other++) {
        unsigned op = form_at(question->formula, question->forms.items[other - 1])->op;
        if (has_whole_number(op) && other < question->positions[writer->id])
            write_smt(writer,
                      " (apart i$v iv%u) (=> (= i$v iv%u) (= e$v ev%u))"
                      " (=> (or (= i$v (+ iv%u 1.0)) (= i$v (- iv%u 1.0))) (xor e$v ev%u))",
                      other, other, other, other, other, other);
        if (takes_integer(op))
            write_smt(writer, " (apart i$v xv%u)", other);
    }
}

/* Binds the size, the sign and the faults of the product, or of the first term of a sum. */
static void bind_product(const SmtWriter *writer)
{
    if (writer->form->op == PRIMITIVE_FLOAT_ADD) {
        write_smt(writer, " (let ((size z$a) (sign n$a) (invalid (> z$a infinity)) (endless (= z$a infinity)))");
        return;
    }
    bool divides = writer->form->op == PRIMITIVE_FLOAT_DIV;
    const Form *second = operand_of(writer, 1);
    write_smt(writer, " (let ((size (ite (or (= z$a 0.0) (= z$b %s)) 0.0 ", divides ? "infinity" : "0.0");
    size_t start = writer->out->length;
    write_smt(writer, divides ? "(/ z$a" : "(* z$a");
    if ((second->value & wide_mask(second->width - 1)) == 0 || !write_size(writer, second)) {
        writer->out->length = start;
        write_smt(
            writer,
            divides
                ? "(ite (= z$b 1.0) z$a (ratio z$a z$b)"
                : "(ite (= z$b 1.0) z$a (ite (= z$a 1.0) z$b (ite (<= z$a z$b) (product z$a z$b) (product z$b z$a)))");
    }
    write_smt(writer, "))) (sign (xor n$a n$b)) (invalid (or (> z$a infinity) (> z$b infinity) %s)) (endless %s))",
              divides ? "(= z$a z$b 0.0) (= z$a z$b infinity)"
                      : "(and (= z$a 0.0) (= z$b infinity)) (and (= z$b 0.0) (= z$a infinity))",
              divides ? "(or (= z$a infinity) (= z$b 0.0))" : "(or (= z$a infinity) (= z$b infinity))");
}

static void describe_arithmetic(const SmtWriter *writer, Rounding rounding)
{
    unsigned op = writer->form->op;
    bind_product(writer);
    if (op == PRIMITIVE_FLOAT_ADD || op == PRIMITIVE_FLOAT_FMA) {
        write_smt(writer, op == PRIMITIVE_FLOAT_ADD ? " (let ((z z$b) (n n$b))" : " (let ((z z$c) (n n$c))");
        write_smt(writer,
                  " (let ((invalid (or invalid (> z infinity) (and endless (= z infinity) (xor sign n))))"
                  " (endless (or endless (= z infinity)))"
                  " (size (ite (= sign n) (+ size z) (ite (>= size z) (- size z) (- z size))))"
                  " (sign (ite (or (= sign n) endless) sign (ite (or (= z infinity) (> z size)) n (ite (> size z) sign "
                  "%s)))))",
                  rounding == ROUND_DOWN ? "true" : "false");
    }
    write_smt(writer, " (and (= (> z$v infinity) invalid) (or invalid (and (= n$v sign)"
                      " (ite endless (= x$v infinity) (and (= x$v size) (<= 0.0 size) (< size infinity))))))");
    write_smt(writer, op == PRIMITIVE_FLOAT_ADD || op == PRIMITIVE_FLOAT_FMA ? ")))" : ")");
}

/* Returns whether it has an exact size. */
static bool describe_rounded(const SmtWriter *writer)
{
    const Form *form = writer->form, *mode = operand_of(writer, form->count - 2);
    Rounding rounding = (Rounding)(mode->value % 4);
    write_smt(writer, "\n(=> (> z$v infinity) (= $v v%u))",
              writer->question->positions[form->operands[form->count - 1]]);
    if (mode->op != FORM_CONSTANT || (takes_integer(form->op) && operand_width(writer, 0) == 1))
        return false;
    if (form->op == PRIMITIVE_FLOAT_ROUND) {
        describe_whole_part(writer, rounding);
        return false;
    }
    if (form->op == PRIMITIVE_FLOAT_SQRT) {
        write_smt(
            writer,
            " (= (> z$v infinity) (or (> z$a infinity) (and n$a (> z$a 0.0)))) (or (> z$v infinity) (= n$v n$a))");
        return false;
    }
    if (form->op == PRIMITIVE_FLOAT_CONVERT)
        write_smt(writer, " (= (> z$v infinity) (> z$a infinity)) (or (> z$v infinity) (and (= n$v n$a) (= x$v z$a)))");
    else if (takes_integer(form->op))
        describe_from_integer(writer);
    else
        describe_arithmetic(writer, rounding);
    write_smt(writer, " (or (> z$v infinity) (and (=> (= x$v 0.0) (= z$v 0.0)) (=> (= x$v infinity) (= z$v infinity))");
    write_smt(writer, rounding == ROUND_NEAREST ? "))" : " (ite %s (>= z$v x$v) (<= z$v x$v))))",
              goes_outward[rounding]);
    return true;
}

static void describe_operation(Floats *floats)
{
    const SmtWriter *writer = &floats->writer;
    unsigned op = writer->form->op;
    if (has_whole_number(op))
        separate_whole_numbers(writer);
    if (can_round(op))
        floats->is_rounded[writer->question->positions[writer->id]] = describe_rounded(writer);
    else if (op == PRIMITIVE_FOEQ || op == PRIMITIVE_FOLT)
        write_smt(writer,
                  "\n(= $v (and (<= z$a infinity) (<= z$b infinity) (%s (ite n$a (- z$a) z$a) (ite n$b (- z$b) z$b))))",
                  op == PRIMITIVE_FOEQ ? "=" : "<");
    else if (op == PRIMITIVE_FLOAT_TO_SIGNED || op == PRIMITIVE_FLOAT_TO_UNSIGNED)
        describe_to_integer(writer);
}

void describe_floats(const SmtWriter *writer, Output *facts)
{
    Expressions forms = writer->question->forms;
    Arena *arena = writer->question->formula->arena;
    Floats floats = {*writer, arena_array(arena, bool, forms.count + 1), arena_array(arena, bool, forms.count + 1),
                     arena_array(arena, bool, forms.count + 1)};
    floats.writer.out = facts;
    if (forms.count == 0 || !mark_floats(&floats))
        return;
    point_at(&floats.writer, forms.items[0]);
    SmtWriter declarer = *writer;
    write_text(
        writer->out,
        "(declare-const infinity Real) (declare-fun product (Real Real) Real) (declare-fun ratio (Real Real) Real)\n"
        "(define-fun apart ((a Real) (b Real)) Bool (or (<= a (- b 1.0)) (and (<= a b) (>= a b)) (>= a (+ b 1.0))))\n");
    write_smt(&floats.writer, "\n(> infinity (* 4.0 $k.0 $k.0))", (Wide)1 << MAX_EXPONENT / 2,
              (Wide)1 << MAX_EXPONENT / 2);
    for (uint32_t i = 0; i < forms.count; i++) {
        point_at(&floats.writer, forms.items[i]);
        point_at(&declarer, forms.items[i]);
        if (declarer.form->op >= PRIMITIVE_FLOAT_ADD && declarer.form->op <= PRIMITIVE_FLOAT_TO_UNSIGNED)
            write_smt(&declarer, "(declare-const x$v Real) (declare-const i$v Real) (declare-const e$v Bool)\n");
        describe_operation(&floats);
        if (!floats.is_float[i + 1])
            continue;
        write_smt(&declarer, "(declare-const n$v Bool) (declare-const k$v Int) (declare-const z$v Real)\n");
        describe_float(&floats.writer);
    }
    for (uint32_t i = 1; i <= forms.count; i++)
        for (uint32_t other = 1; other <= forms.count && floats.has_own_size[i]; other++) {
            point_at(&floats.writer, forms.items[i - 1]);
            if (floats.has_own_size[other] && other != i)
                describe_pair(&floats, other);
        }
}
