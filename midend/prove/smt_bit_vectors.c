/* Questions in SMT-LIB's theories of bit-vectors and floating point. Every value is a bit pattern; a rounded result is
 * named as a float too (`fv` and its position), so that the next operation need not unpack it again. */
#include "prove/smt.h"

static void write_number(Output *out, Wide value, unsigned width)
{
    write_text(out, "#b");
    while (width-- > 0)
        write_char(out, value >> width & 1 ? '1' : '0');
}

static void write_sort(Output *out, unsigned width)
{
    if (width == 1)
        write_text(out, " Bool");
    else
        write_format(out, " (_ BitVec %u)", width);
}

static const char *float_format(unsigned width)
{
    return width == 16 ? "5 11" : width == 32 ? "8 24" : width == 64 ? "11 53" : "15 64";
}

static void write_float(const SmtWriter *user, Expression id)
{
    SmtWriter writer = *user;
    point_at(&writer, id);
    const Form *form = writer.form, *mask = form_at(writer.question->formula, form->operands[1]);
    bool flips = is_sign_flip(writer.question->formula, id);
    bool clears = form->op == PRIMITIVE_AND && mask->op == FORM_CONSTANT && mask->value == wide_mask(form->width - 1);
    if (can_round(form->op)) {
        write_smt(&writer, " f$v");
    } else if (flips || clears) {
        write_text(writer.out, flips ? " (fp.neg" : " (fp.abs");
        write_float(user, form->operands[0]);
        write_char(writer.out, ')');
    } else {
        write_smt(&writer, " ((_ to_fp %s) %s)", float_format(form->width),
                  form->width == 80 ? "(concat ((_ extract 79 64) $v) ((_ extract 62 0) $v))" : "$v");
    }
}

static void write_rounding(const SmtWriter *user, Expression id)
{
    static const char *const modes[] = {"RNE", "RTN", "RTP", "RTZ"};
    SmtWriter writer = *user;
    point_at(&writer, id);
    if (writer.form->op == FORM_CONSTANT)
        write_smt(&writer, " %s", modes[writer.form->value & 3]);
    else
        write_smt(
            &writer,
            " (let ((r ((_ extract 1 0) $v))) (ite (= r #b00) RNE (ite (= r #b01) RTN (ite (= r #b10) RTP RTZ))))");
}

static void bind_rounded(const SmtWriter *writer)
{
    static const char *const names[] = {"fp.add", "fp.mul", "fp.div", "fp.sqrt", "fp.fma", "fp.roundToIntegral"};
    const Form *form = writer->form;
    write_smt(writer, "(let ((f$v (");
    if (form->op < PRIMITIVE_FLOAT_CONVERT)
        write_text(writer->out, names[form->op - PRIMITIVE_FLOAT_ADD]);
    else
        write_smt(writer, "(_ to_fp%s %s)", form->op == PRIMITIVE_FLOAT_FROM_UNSIGNED ? "_unsigned" : "",
                  float_format(form->width));
    write_rounding(writer, form->operands[form->count - 2]);
    if (form->op > PRIMITIVE_FLOAT_CONVERT)
        write_smt(writer, operand_width(writer, 0) == 1 ? " (ite $a #b1 #b0)" : " $a");
    for (unsigned i = 0; i + 2 < form->count && form->op <= PRIMITIVE_FLOAT_CONVERT; i++)
        write_float(writer, form->operands[i]);
    write_smt(writer, "))) (let (($v (ite (fp.isNaN f$v) v%u (let ((p (fp.to_ieee_bv f$v))) %s))))\n",
              writer->question->positions[form->operands[form->count - 1]],
              form->width == 80 ? "(concat ((_ extract 78 63) p) (bvredor ((_ extract 77 63) p)) ((_ extract 62 0) p))"
                                : "p");
}

/* It saturates, and a NaN gives 0. The limits may be infinite in the float's format, which does no harm. */
static void write_to_integer(const SmtWriter *writer)
{
    unsigned width = writer->form->width;
    bool is_signed = writer->form->op == PRIMITIVE_FLOAT_TO_SIGNED;
    Wide most = wide_mask(width - is_signed);
    write_smt(writer, "(let ((x");
    write_float(writer, writer->form->operands[0]);
    write_smt(writer, ") (limit ((_ to_fp_unsigned %s) RNE (concat #b1 (_ bv0 %u))))) ",
              float_format(operand_width(writer, 0)), width - is_signed + (width == is_signed));
    write_smt(writer, "%s(ite (fp.isNaN x) $0 (ite (fp.geq x limit) $k (ite %s $k ((_ fp.to_%sbv $w) RTZ x))))%s)",
              width == 1 ? "(= #b1 " : "", most, is_signed ? "(fp.leq x (fp.neg limit))" : "(fp.isNegative x)",
              ~most & wide_mask(width), is_signed ? "s" : "u", width == 1 ? ")" : "");
}

static void write_population(const SmtWriter *writer, unsigned first, unsigned count)
{
    if (count == 1) {
        write_smt(writer, "((_ zero_extend %u) ((_ extract %u %u) $a))", floor_log2(writer->form->width), first, first);
        return;
    }
    write_smt(writer, "(bvadd ");
    write_population(writer, first, count / 2);
    write_population(writer, first + count / 2, count - count / 2);
    write_smt(writer, ")");
}

static void write_zero_count(const SmtWriter *writer)
{
    unsigned width = writer->form->width;
    for (unsigned count = 0; count < width; count++) {
        unsigned bit = writer->form->op == PRIMITIVE_CTTZ ? count : width - 1 - count;
        write_smt(writer, "(ite (= ((_ extract %u %u) $a) #b1) (_ bv%u $w) ", bit, bit, count);
    }
    write_smt(writer, "(_ bv$w $w)");
    for (unsigned count = 0; count < width; count++)
        write_char(writer->out, ')');
}

static void write_value(const SmtWriter *writer)
{
    static const char *const names[PRIMITIVE_SLE] = {
        [PRIMITIVE_ADD] = "add",   [PRIMITIVE_SUB] = "sub",   [PRIMITIVE_MUL] = "mul",   [PRIMITIVE_UDIV] = "udiv",
        [PRIMITIVE_SDIV] = "sdiv", [PRIMITIVE_UREM] = "urem", [PRIMITIVE_SREM] = "srem", [PRIMITIVE_AND] = "and",
        [PRIMITIVE_OR] = "or",     [PRIMITIVE_XOR] = "xor",   [PRIMITIVE_SHL] = "shl",   [PRIMITIVE_LSHR] = "lshr",
        [PRIMITIVE_ASHR] = "ashr", [PRIMITIVE_ULT] = "ult",   [PRIMITIVE_SLT] = "slt"};
    const Form *form = writer->form;
    const char *extension = form->op == PRIMITIVE_SEXT || form->op == PRIMITIVE_SMULH ? "sign_extend" : "zero_extend";
    switch (form->op) {
    case FORM_APPLY: write_smt(writer, "(apply_$u_%u_$w $a $b)", operand_width(writer, 1)); break;
    case PRIMITIVE_UMULH:
    case PRIMITIVE_SMULH:
        write_smt(writer, "((_ extract %u $w) (bvmul ((_ %s $w) $a) ((_ %s $w) $b)))", 2 * form->width - 1, extension,
                  extension);
        break;
    case PRIMITIVE_ZEXT:
    case PRIMITIVE_SEXT: write_smt(writer, "((_ %s %u) $a)", extension, form->width - operand_width(writer, 0)); break;
    case PRIMITIVE_TRUNC:
        write_smt(writer, form->width == 1 ? "(= ((_ extract 0 0) $a) #b1)" : "((_ extract %u 0) $a)", form->width - 1);
        break;
    case PRIMITIVE_POPCOUNT:
        write_smt(writer, "((_ zero_extend %u) ", form->width - floor_log2(form->width) - 1);
        write_population(writer, 0, form->width);
        write_smt(writer, ")");
        break;
    case PRIMITIVE_CTLZ:
    case PRIMITIVE_CTTZ: write_zero_count(writer); break;
    case PRIMITIVE_FOEQ:
    case PRIMITIVE_FOLT:
        write_smt(writer, form->op == PRIMITIVE_FOEQ ? "(fp.eq" : "(fp.lt");
        write_float(writer, form->operands[0]);
        write_float(writer, form->operands[1]);
        write_smt(writer, ")");
        break;
    case PRIMITIVE_FLOAT_TO_SIGNED:
    case PRIMITIVE_FLOAT_TO_UNSIGNED: write_to_integer(writer); break;
    default: write_smt(writer, "(bv%s $a $b)", names[form->op]);
    }
}

static unsigned bind(const SmtWriter *writer)
{
    if (writer->form->op == FORM_UNKNOWN)
        return 0;
    if (can_round(writer->form->op)) {
        bind_rounded(writer);
        return 2;
    }
    write_smt(writer, "(let (($v ");
    if (!write_logic(writer))
        write_value(writer);
    write_smt(writer, "))\n");
    return 1;
}

void write_in_bit_vectors(Output *out, const Question *question)
{
    SmtWriter writer = {.out = out, .question = question, .write_number = write_number};
    Table functions = {0};
    for (uint32_t i = 0; i < question->forms.count; i++) {
        point_at(&writer, question->forms.items[i]);
        const Form *form = writer.form;
        if (form->op == FORM_UNKNOWN) {
            write_smt(&writer, "(declare-fun $v (");
        } else if (form->op == FORM_APPLY &&
                   !(*table_slot(
                       question->formula->arena, &functions,
                       pair_key(operand_width(&writer, 0) << 8 | operand_width(&writer, 1), form->width)))++) {
            write_smt(&writer, "(declare-fun apply_$u_%u_$w (", operand_width(&writer, 1));
            write_sort(out, operand_width(&writer, 0));
            write_sort(out, operand_width(&writer, 1));
        } else {
            continue;
        }
        write_char(out, ')');
        write_sort(out, form->width);
        write_text(out, ")\n");
    }
    write_assertion(&writer, bind, NULL);
}
