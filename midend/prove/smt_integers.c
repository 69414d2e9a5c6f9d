/* Questions in SMT-LIB's theory of integers. A value is the number that it is when read as unsigned, and `sv` with its
 * position is the number that it is when read as signed. What the theory cannot say becomes a new unknown `o…`, of
 * which only some true things are asserted. */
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

static bool is_loose(const SmtWriter *writer)
{
    unsigned op = writer->form->op;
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
        [PRIMITIVE_MUL] = "(let ((r (* $a $b)) (s (* s$a s$b))) (ite (<= r $m) r (ite (and (< s $t) (>= s (- $t))) "
                          "(ite (< s 0) (+ s $m 1) s) (mod r (+ $m 1)))))",
        [PRIMITIVE_UDIV] = "(ite (= $b 0) $m (div $a $b))",
        [PRIMITIVE_UREM] = "(ite (= $b 0) $a (mod $a $b))",
        [PRIMITIVE_SDIV] = "(let ((q (ite (= $b 0) $m (div (abs s$a) (abs s$b))))) (ite (or (= q 0) (= (< s$a 0) (< "
                           "s$b 0))) q (- (+ $m 1) q)))",
        [PRIMITIVE_SREM] = "(let ((r (ite (= $b 0) (abs s$a) (mod (abs s$a) (abs s$b))))) (ite (or (= r 0) (>= s$a 0)) "
                           "r (- (+ $m 1) r)))",
        [PRIMITIVE_UMULH] = "(div (* $a $b) (+ $m 1))",
        [PRIMITIVE_SMULH] = "(let ((q (div (* s$a s$b) (+ $m 1)))) (ite (< q 0) (+ q $m 1) q))",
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
    } else if (form->op >= PRIMITIVE_SHL && form->op <= PRIMITIVE_ASHR) {
        write_shift(writer);
    } else if (form->op == PRIMITIVE_CTLZ || form->op == PRIMITIVE_CTTZ) {
        write_zero_count(writer);
    } else {
        write_smt(writer, form->op == PRIMITIVE_TRUNC && form->width == 1 ? "(= (mod $a 2) 1)" : values[form->op]);
    }
}

static unsigned bind(const SmtWriter *writer)
{
    const Form *form = writer->form;
    write_smt(writer, "(let (($v ");
    if (!write_logic(writer))
        write_value(writer);
    write_smt(writer, "))\n");
    if (form->width == 1)
        return 1;
    if (form->op == PRIMITIVE_SEXT)
        write_smt(writer, "(let ((s$v s$a))\n");
    else
        write_smt(writer, "(let ((s$v (ite (> $v $k) (- $v $m 1) $v)))\n", wide_mask(form->width - 1));
    return 2;
}

static void constrain(const SmtWriter *writer)
{
    const Form *form = writer->form;
    if (form->width == 1 || !is_loose(writer))
        return;
    write_smt(writer, "\n(<= 0 o$v $m)");
    if (is_bitwise(form))
        write_smt(writer,
                  " (<= o$v $a) (<= o$v $b) (<= (- (+ $a $b) o$v) $m) (= (>= o$v $t) (and (>= $a $t) (>= $b $t)))"
                  " (= (>= (- (+ $a $b) o$v) $t) (or (>= $a $t) (>= $b $t)))"
                  " (= (>= (- (+ $a $b) o$v o$v) $t) (xor (>= $a $t) (>= $b $t)))");
    if (form->op != PRIMITIVE_POPCOUNT)
        return;
    write_smt(writer, " (= (= o$v 0) (= $a 0)) (= (= o$v 1) (or");
    for (unsigned bit = 0; bit < form->width; bit++)
        write_smt(writer, " (= $a $k)", (Wide)1 << bit);
    write_smt(writer, "))");
}

void write_in_integers(Output *out, const Question *question)
{
    SmtWriter writer = {.out = out, .question = question, .write_number = write_number};
    for (uint32_t i = 0; i < question->forms.count; i++) {
        point_at(&writer, question->forms.items[i]);
        if (is_loose(&writer))
            write_smt(&writer, "(declare-const o$v %s)\n", writer.form->width == 1 ? "Bool" : "Int");
    }
    write_assertion(&writer, bind, constrain);
}
