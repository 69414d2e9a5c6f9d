/* Questions in SMT-LIB's theory of integers. A value `v…` is the number that it is when read as unsigned; `sv…` is
 * the number that it is when read as signed, and `mv…` the magnitude of that. `qv…` is a quotient. What the theory
 * cannot say becomes a new unknown `ov…`, of which only some true things are asserted. */
#include "prove/smt.h"

static void write_number(Output *out, Wide value, unsigned width)
{
    if (value >= 10)
        write_number(out, value / 10, width);
    write_char(out, (char)('0' + value % 10));
}

static const Form *second_operand(const SmtWriter *writer)
{
    return form_at(writer->question->formula, writer->form->operands[1]);
}
static bool is_bitwise(const Form *form)
{
    return form->op >= PRIMITIVE_AND && form->op <= PRIMITIVE_XOR && form->width > 1;
}

static bool is_signed_scaling(const Form *form)
{
    return form->op == PRIMITIVE_SDIV || form->op == PRIMITIVE_SREM || form->op == PRIMITIVE_SMULH;
}

static bool is_data(const SmtWriter *writer) { return writer->is_data && writer->is_data[writer->id]; }

static bool is_loose(const SmtWriter *writer)
{
    if (is_data(writer))
        return writer->form->op == FORM_UNKNOWN;
    unsigned op = writer->form->op;
    bool is_shift = is_shift_form(op);
    if (writer->spelling == SPELL_PRODUCTS && (is_shift || is_product_form(op)))
        return true;
    if (writer->spelling == SPELL_REALS && is_mended_float(writer->question->formula, writer->id))
        return true;
    if (writer->marks && (is_shift || is_product_form(writer->form->op)))
        return second_operand(writer)->op != FORM_CONSTANT || !is_shift;
    if (writer->marks && (op == PRIMITIVE_CTLZ || op == PRIMITIVE_CTTZ))
        return true;
    return is_bitwise(writer->form) ? second_operand(writer)->op != FORM_CONSTANT
                                    : op == PRIMITIVE_POPCOUNT || (op >= PRIMITIVE_FOEQ && op != FORM_CONSTANT);
}

/* The bits that both operands have. With a constant mask, each run of ones is a difference of two remainders. */
static void write_common_bits(const SmtWriter *writer)
{
    if (is_loose(writer)) {
        write_smt(writer, "o$v");
        return;
    }
    unsigned width = writer->form->width;
    Wide mask = second_operand(writer)->value;
    write_smt(writer, mask >> (width - 1) ? "(+ $a" : "(+ 0");
    for (unsigned bit = 1; bit < width; bit++)
        if ((mask >> bit ^ mask >> (bit - 1)) & 1)
            write_smt(writer, mask >> bit & 1 ? " (- (mod $a $k))" : " (mod $a $k)", (Wide)1 << bit);
    write_smt(writer, ")");
}

static void write_shift(const SmtWriter *writer)
{
    static const char *const shifts[] = {"(mod (* $a $k) (+ $m 1))", "(div $a $k)",
                                         "(let ((q (div s$a $k))) (ite (< q 0) (+ q $m 1) q))"};
    const Form *form = writer->form, *count = second_operand(writer);
    unsigned depth = 0;
    for (unsigned i = 0; i < form->width; i++)
        if (count->op != FORM_CONSTANT || count->value == i) {
            write_smt(writer, "(ite (= $b %u) ", i);
            write_smt(writer, shifts[form->op - PRIMITIVE_SHL], (Wide)1 << i);
            depth++;
        }
    write_smt(writer, form->op == PRIMITIVE_ASHR ? " (ite (< s$a 0) $m 0)" : " 0");
    while (depth-- > 0)
        write_char(writer->out, ')');
}

static void write_zero_count(const SmtWriter *writer)
{
    unsigned width = writer->form->width;
    for (unsigned count = 0; count < width; count++)
        if (writer->form->op == PRIMITIVE_CTLZ)
            write_smt(writer, "(ite (>= $a $k) %u ", (Wide)1 << (width - 1 - count), count);
        else
            write_smt(writer, "(ite (> (mod $a (* 2 $k)) 0) %u ", (Wide)1 << count, count);
    write_smt(writer, "$w");
    for (unsigned count = 0; count < width; count++)
        write_char(writer->out, ')');
}

static void write_value(const SmtWriter *writer)
{
    /* Wrapping is spelt as a special case where it is rare, so that the solver can reason without it. */
    static const char *const values[PRIMITIVE_COUNT] = {
        [PRIMITIVE_ADD] = "(let ((r (+ $a $b))) (ite (> r $m) (- r $m 1) r))",
        [PRIMITIVE_SUB] = "(let ((r (- $a $b))) (ite (< r 0) (+ r $m 1) r))",
        [PRIMITIVE_MUL] = "(let ((r (* $a $b))) (ite (<= r $m) r (mod r (+ $m 1))))",
        [PRIMITIVE_UDIV] = "(ite (= $b 0) $m q$v)",
        [PRIMITIVE_UREM] = "(- $a (* q$v $b))",
        [PRIMITIVE_SDIV] =
            "(let ((q (ite (= $b 0) $m q$v))) (ite (or (= q 0) (= (< s$a 0) (< s$b 0))) q (- (+ $m 1) q)))",
        [PRIMITIVE_SREM] = "(let ((r (- m$a (* q$v m$b)))) (ite (or (= r 0) (>= s$a 0)) r (- (+ $m 1) r)))",
        [PRIMITIVE_UMULH] = "(let ((r (* $a $b))) (ite (<= r $m) 0 (div r (+ $m 1))))",
        [PRIMITIVE_ULT] = "(< $a $b)",
        [PRIMITIVE_SLT] = "(< s$a s$b)",
        [PRIMITIVE_ZEXT] = "$a",
        [PRIMITIVE_SEXT] = "(ite (< s$a 0) (+ s$a $m 1) $a)",
        [PRIMITIVE_TRUNC] = "(mod $a (+ $m 1))",
    };
    const Form *form = writer->form;
    if (is_bitwise(form)) {
        write_smt(writer, form->op == PRIMITIVE_AND  ? "(+ 0 (* 1 "
                          : form->op == PRIMITIVE_OR ? "(- (+ $a $b) (* 1 "
                                                     : "(- (+ $a $b) (* 2 ");
        write_common_bits(writer);
        write_smt(writer, "))");
    } else if (is_loose(writer)) {
        write_smt(writer, "o$v");
    } else if (form->op == PRIMITIVE_SMULH || (form->op == PRIMITIVE_MUL && writer->is_signed)) {
        write_smt(writer,
                  "(let ((r (ite (= (< s$a 0) (< s$b 0)) (* m$a m$b) (- (* m$a m$b))))) (ite (and (<= (- $t) r) (< r "
                  "$t)) %s))",
                  form->op == PRIMITIVE_MUL
                      ? "(ite (< r 0) (+ r $m 1) r) (mod r (+ $m 1))"
                      : "(ite (< r 0) $m 0) (let ((q (div r (+ $m 1)))) (ite (< q 0) (+ q $m 1) q))");
    } else if (is_shift_form(form->op)) {
        write_shift(writer);
    } else if (form->op == PRIMITIVE_CTLZ || form->op == PRIMITIVE_CTTZ) {
        write_zero_count(writer);
    } else {
        write_smt(writer, form->op == PRIMITIVE_TRUNC && form->width == 1 ? "(= (mod $a 2) 1)" : values[form->op]);
    }
}

static bool is_function_of_data(const SmtWriter *writer)
{
    const Form *form = writer->form;
    bool is_logic = form->op == PRIMITIVE_SELECT || form->op == PRIMITIVE_EQ ||
                    (form->width == 1 && form->op >= PRIMITIVE_AND && form->op <= PRIMITIVE_XOR);
    return is_data(writer) && form->count > 0 && !is_logic;
}

static void write_function(const SmtWriter *writer)
{
    write_smt(writer, "f%u_$u_%u_$w", writer->form->op, operand_width(writer, writer->form->count - 1));
}

static void write_application(const SmtWriter *writer, bool is_swapped)
{
    write_smt(writer, " (");
    write_function(writer);
    for (unsigned i = 0; i < writer->form->count; i++)
        write_smt(writer, " v%u", writer->question->positions[writer->form->operands[i < 2 ? i ^ is_swapped : i]]);
    write_smt(writer, ")");
}

static void declare_function(const SmtWriter *writer, Table *declared)
{
    const Form *form = writer->form;
    uint64_t key =
        pair_key(form->op << 8 | form->width, operand_width(writer, 0) << 8 | operand_width(writer, form->count - 1));
    if ((*table_slot(writer->question->formula->arena, declared, key))++)
        return;
    write_smt(writer, "(declare-fun ");
    write_function(writer);
    for (unsigned k = 0; k < form->count; k++)
        write_smt(writer, "%s %s", k ? "" : " (", operand_width(writer, k) == 1 ? "Bool" : "Int");
    write_smt(writer, ") %s)\n", form->width == 1 ? "Bool" : "Int");
}

/* Data is whatever is computed from a variable, or from a constant that is no lane number. */
static const bool *declare_data(SmtWriter *writer)
{
    Formula *formula = writer->question->formula;
    bool *is_data = arena_array(formula->arena, bool, formula->forms.count);
    Table declared = {0};
    writer->is_data = is_data;
    for (uint32_t i = 0; i < writer->question->forms.count; i++) {
        point_at(writer, writer->question->forms.items[i]);
        const Form *form = writer->form;
        is_data[writer->id] = form->op == FORM_UNKNOWN && (form->unknown.role != ROLE_CONSTANT || form->width != 32);
        is_data[writer->id] |= form->op >= PRIMITIVE_FOEQ && form->count > 0;
        for (unsigned k = 0; k < form->count; k++)
            is_data[writer->id] |= is_data[form->operands[k]];
        if (is_function_of_data(writer))
            declare_function(writer, &declared);
    }
    return is_data;
}

static unsigned bind(const SmtWriter *writer)
{
    const Form *form = writer->form;
    if (is_data(writer)) {
        write_smt(writer, "(let (($v ");
        if (is_function_of_data(writer))
            write_application(writer, false);
        else if (!write_logic(writer))
            write_smt(writer, "o$v");
        write_smt(writer, "))\n");
        return 1;
    }
    bool divides = is_division_form(form->op) && writer->spelling != SPELL_PRODUCTS;
    if (divides)
        write_smt(writer, "(let ((q$v (quotient %s)))\n", is_signed_scaling(form) ? "m$a m$b" : "$a $b");
    write_smt(writer, "(let (($v ");
    if ((form->op == PRIMITIVE_SELECT && is_loose(writer)) || !write_logic(writer))
        write_value(writer);
    write_smt(writer, "))\n");
    if (form->width == 1)
        return 1;
    if (form->op == PRIMITIVE_SEXT)
        write_smt(writer, "(let ((s$v s$a) (m$v m$a))\n");
    else
        write_smt(writer, "(let ((s$v (ite (> $v $k) (- $v $m 1) $v)) (m$v (ite (> $v $k) (- (+ $m 1) $v) $v)))\n",
                  wide_mask(form->width - 1), wide_mask(form->width - 1));
    return 2 + divides;
}

static bool is_signed_product(const SmtWriter *writer, const Form *form)
{
    return is_signed_scaling(form) || (form->op == PRIMITIVE_MUL && writer->is_signed);
}

/* The factor that operand `side` is multiplied by: the other operand, or a quotient. */
static void write_cofactor(const SmtWriter *writer, Expression id, unsigned side)
{
    const Form *form = form_at(writer->question->formula, id);
    write_smt(writer, " %sv%u",
              is_division_form(form->op)        ? "q"
              : is_signed_product(writer, form) ? "m"
                                                : "",
              writer->question->positions[is_division_form(form->op) ? id : form->operands[!side]]);
}

/* The greater of two multiples of one number is greater by at least that number. z3 is slow to see this for itself. */
static void compare_multiples(const SmtWriter *writer, Expression other_id)
{
    const Form *form = writer->form, *other = form_at(writer->question->formula, other_id);
    if (!is_product_form(other->op) || (writer->is_data && writer->is_data[other_id]) || other_id == writer->id ||
        is_signed_product(writer, form) != is_signed_product(writer, other))
        return;
    for (unsigned side = is_division_form(form->op); side < 2; side++)
        for (unsigned other_side = is_division_form(other->op); other_side < 2; other_side++) {
            if (form->operands[side] != other->operands[other_side] ||
                (is_division_form(form->op) == is_division_form(other->op) &&
                 form->operands[!side] == other->operands[!other_side]))
                continue;
            write_smt(writer, "\n(let ((unit %s%s) (less", is_signed_product(writer, form) ? "m" : "",
                      side ? "$b" : "$a");
            write_cofactor(writer, writer->id, side);
            write_smt(writer, ") (more");
            write_cofactor(writer, other_id, other_side);
            write_smt(writer, ")) (=> (< less more) (<= (+ (* less unit) unit) (* more unit))))");
        }
}

static void constrain_scaling(const SmtWriter *writer)
{
    if (is_division_form(writer->form->op))
        write_smt(writer,
                  "\n(let (%s) (and (<= 0 q$v a) (<= (* q$v b) a) (ite (= b 0) (= q$v 0) (< a (+ (* q$v b) b)))))",
                  is_signed_scaling(writer->form) ? "(a m$a) (b m$b)" : "(a $a) (b $b)");
    for (uint32_t i = 0; i < writer->question->forms.count; i++)
        compare_multiples(writer, writer->question->forms.items[i]);
}

static const char *bound_of(unsigned op)
{
    switch (op) {
    case PRIMITIVE_LSHR: return " (<= $v $a) (ite (= $b 0) (= $v $a) (<= (* 2 $v) $a))";
    case PRIMITIVE_ASHR:
        return " (ite (< s$a 0) (<= s$a s$v (- 1)) (<= 0 s$v s$a)) (or (= $b 0) (<= (* 2 s$v) s$a) (< s$a 0))";
    case PRIMITIVE_UDIV: return " (or (= $b 0) (<= $v $a))";
    case PRIMITIVE_UREM: return " (<= $v $a) (or (= $b 0) (< $v $b))";
    default: return "";
    }
}

/* Whether it is said that equal operands give equal results. */
static bool is_congruent(const SmtWriter *writer)
{
    unsigned op = writer->form->op;
    return writer->form->count > 0 && is_loose(writer) &&
           (writer->spelling == SPELL_BOTH || (writer->spelling == SPELL_REALS && (can_round(op) || op == FORM_APPLY)));
}

static void constrain(const SmtWriter *writer)
{
    const Form *form = writer->form;
    if (is_function_of_data(writer) && is_commutative_form(form->op)) {
        write_smt(writer, " (= $v");
        write_application(writer, true);
        write_smt(writer, ")");
    }
    if (is_data(writer))
        return;
    if (writer->marks)
        constrain_positions(writer);
    else if (is_product_form(form->op) && writer->spelling != SPELL_PRODUCTS)
        constrain_scaling(writer);
    if (form->width == 1 || !is_loose(writer))
        return;
    write_smt(writer, "\n(<= 0 o$v $m)");
    if (is_congruent(writer)) {
        write_smt(writer, " (= $v");
        write_application(writer, false);
        write_smt(writer, ")%s", bound_of(form->op));
    }
    if (writer->spelling == SPELL_POSITIONS)
        return;
    if (is_bitwise(form))
        write_smt(writer,
                  " (<= o$v $a) (<= o$v $b) (<= (- (+ $a $b) o$v) $m) (= (>= o$v $t) (and (>= $a $t) (>= $b $t)))"
                  " (= (>= (- (+ $a $b) o$v) $t) (or (>= $a $t) (>= $b $t)))"
                  " (= (>= (- (+ $a $b) o$v o$v) $t) (xor (>= $a $t) (>= $b $t)))");
    if (form->op != PRIMITIVE_POPCOUNT || writer->marks)
        return;
    write_smt(writer, " (= (= o$v 0) (= $a 0)) (= (= o$v 1) (or");
    for (unsigned bit = 0; bit < form->width; bit++)
        write_smt(writer, " (= $a $k)", (Wide)1 << bit);
    write_smt(writer, "))");
}

void write_in_integers(Output *out, const Question *question, Spelling spelling)
{
    SmtWriter writer = {.out = out, .question = question, .write_number = write_number, .spelling = spelling};
    Table declared = {0};
    write_text(out, "(declare-fun quotient (Int Int) Int)\n");
    writer.marks = spelling == SPELL_POSITIONS || spelling == SPELL_BOTH ? declare_positions(&writer) : NULL;
    writer.is_data = spelling == SPELL_INDICES ? declare_data(&writer) : NULL;
    for (uint32_t i = 0; i < question->forms.count; i++) {
        point_at(&writer, question->forms.items[i]);
        writer.is_signed |= is_signed_scaling(writer.form) ||
                            (writer.form->op == PRIMITIVE_MUL && second_operand(&writer)->op == PRIMITIVE_SEXT);
        if (is_congruent(&writer))
            declare_function(&writer, &declared);
        if (is_loose(&writer))
            write_smt(&writer, "(declare-const o$v %s)\n", writer.form->width == 1 ? "Bool" : "Int");
    }
    Output facts = {0};
    if (spelling == SPELL_PRODUCTS || spelling == SPELL_REALS)
        (spelling == SPELL_PRODUCTS ? describe_products : describe_floats)(&writer, &facts);
    writer.facts = &facts;
    write_assertion(&writer, bind, constrain);
    output_free(&facts);
}
