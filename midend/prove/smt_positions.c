/* Adds to the integer encoding what it lacks: the bits of words, by position. Bit i of a shift is one bit of its
 * operand, at an index that is a sum, so shifts by unknown counts need only linear arithmetic, and cost the same at
 * 128 bits as at 8. Where a word's bits are not spelt out, they are an unknown function `bv…` of the index.
 *
 * Two positions tie words to numbers. `hv…` is the highest at which a comparison's operands differ, or -1; for a
 * word alone, the highest that is set. `lv…` is the lowest that is set, or the width. The carry into a position
 * comes from `cv…` of it: the nearest one below that makes or stops a carry, or -1. */
#include "prove/smt.h"

enum { IS_PATTERN = 1, HAS_ENDS = 2 };

static const Form *operand_form(const SmtWriter *writer, unsigned index)
{
    return form_at(writer->question->formula, writer->form->operands[index]);
}
static bool is_number(const Form *form, Wide value)
{
    return form->op == FORM_CONSTANT && form->value == (value & wide_mask(form->width));
}
static bool is_comparison(const SmtWriter *writer)
{
    return writer->form->op >= PRIMITIVE_EQ && writer->form->op <= PRIMITIVE_SLE && operand_width(writer, 0) > 1;
}
static bool counts_bits(unsigned op) { return op >= PRIMITIVE_POPCOUNT && op <= PRIMITIVE_CTTZ; }
static bool scales(unsigned op) { return op >= PRIMITIVE_MUL && op <= PRIMITIVE_UMULH; }

/* The bits of `x - 1` and of `-x` follow from those of x and its lowest one. */
static bool is_decrement(const SmtWriter *writer)
{
    return (writer->form->op == PRIMITIVE_ADD && is_number(operand_form(writer, 1), -1)) ||
           (writer->form->op == PRIMITIVE_SUB && is_number(operand_form(writer, 1), 1));
}
static bool is_negation(const SmtWriter *writer)
{
    return writer->form->op == PRIMITIVE_SUB && is_number(operand_form(writer, 0), 0);
}

static void write_constant_bit(const SmtWriter *writer)
{
    Wide value = writer->form->value;
    write_smt(writer, value & 1 ? "(xor true false" : "(xor false false");
    for (unsigned bit = 1; bit < writer->form->width; bit++)
        if ((value >> bit ^ value >> (bit - 1)) & 1)
            write_smt(writer, " (>= i %u)", bit);
    write_smt(writer, ")");
}

/* Bit `i`, which is in range. `A`, `B` and `C` stand for that bit of the operands. */
static const char *bit_template(const SmtWriter *writer)
{
    static const char *const templates[FORM_APPLY + 1] = {
        [PRIMITIVE_ADD] = "(xor A B (let ((i (c$v i))) (and (>= i 0) A)))",
        [PRIMITIVE_SUB] = "(xor A B (let ((i (c$v i))) (and (>= i 0) B)))",
        [PRIMITIVE_AND] = "(and A B)",
        [PRIMITIVE_OR] = "(or A B)",
        [PRIMITIVE_XOR] = "(xor A B)",
        [PRIMITIVE_SELECT] = "(ite $a B C)",
        [PRIMITIVE_SHL] = "(and (>= i $b) (let ((i (- i $b))) A))",
        [PRIMITIVE_LSHR] = "(let ((i (+ i $b))) (and (< i $w) A))",
        [PRIMITIVE_ASHR] = "(let ((i (+ i $b))) (ite (< i $w) A (let ((i (- $w 1))) A)))",
        [PRIMITIVE_ZEXT] = "(and (< i $u) A)",
        [PRIMITIVE_SEXT] = "(ite (< i $u) A (let ((i (- $u 1))) A))",
        [PRIMITIVE_TRUNC] = "A",
        /* These are spelt out when an operand is a power of two. */
        [PRIMITIVE_MUL] = ("(ite (= l$b h$b) (and (>= i l$b) (let ((i (- i l$b))) A)) (ite (= l$a h$a) (and (>= i l$a) "
                           "(let ((i (- i l$a))) B)) (b$v i)))"),
        [PRIMITIVE_UMULH] = "(ite (= l$b h$b) (and (< i l$b) (let ((i (- (+ i $w) l$b))) A)) (b$v i))",
        [PRIMITIVE_UDIV] = "(ite (= l$b h$b) (let ((i (+ i l$b))) (and (< i $w) A)) (b$v i))",
        [PRIMITIVE_UREM] = "(ite (< i l$b) A (and (distinct l$b h$b) (b$v i)))",
        [PRIMITIVE_SREM] = "(ite (< i l$b) A (ite (= l$b h$b) (and (= h$a (- $w 1)) (< l$a l$b)) (b$v i)))",
        [PRIMITIVE_SDIV] = ("(ite (and (= l$b h$b) (< h$b (- $w 1)) (>= l$a l$b)) (let ((i (+ i l$b))) (ite (< i $w) A "
                            "(= h$a (- $w 1)))) (b$v i))"),
    };
    if (is_decrement(writer) || is_negation(writer))
        return is_negation(writer) ? "(xor B (> i l$b))" : "(xor A (<= i l$a))";
    return templates[writer->form->op] ? templates[writer->form->op] : "(b$v i)";
}

static void write_bit(const SmtWriter *user, Expression id);

static void write_with_bits(const SmtWriter *writer, const char *text)
{
    for (; *text; text++)
        if (*text >= 'A' && *text <= 'C')
            write_bit(writer, writer->form->operands[*text - 'A']);
        else if (*text == 'V')
            write_bit(writer, writer->id);
        else if (*text == '$')
            write_smt(writer, (char[]){'$', *++text, 0});
        else
            write_char(writer->out, *text);
}

static void write_bit(const SmtWriter *user, Expression id)
{
    enum { MAX_QUERY_SIZE = 1 << 17 }; /* shared words are written out again at each use */
    SmtWriter writer = *user;
    point_at(&writer, id);
    if (writer.form->op == FORM_CONSTANT)
        write_constant_bit(&writer);
    else
        write_with_bits(&writer, writer.out->length > MAX_QUERY_SIZE ? "(b$v i)" : bit_template(&writer));
}

/* By position in the question. A word is a pattern if shifts or logic make it or read it; counts stay mere numbers. */
static uint8_t *find_patterns(const Question *question)
{
    uint8_t *marks = arena_array(question->formula->arena, uint8_t, question->formula->forms.count);
    SmtWriter writer = {.question = question};
    for (unsigned round = 0; round < 2; round++)
        for (uint32_t i = 0; i < question->forms.count; i++) {
            point_at(&writer, question->forms.items[i]);
            const Form *form = writer.form;
            bool is_shift = is_shift_form(form->op);
            bool needs_ends =
                counts_bits(form->op) || scales(form->op) || is_decrement(&writer) || is_negation(&writer);
            unsigned mark = is_shift || counts_bits(form->op) || scales(form->op) ||
                                    (form->op >= PRIMITIVE_AND && form->op <= PRIMITIVE_XOR)
                                ? IS_PATTERN
                                : 0;
            unsigned count = is_shift ? 1
                             : strchr(bit_template(&writer), 'A') || strchr(bit_template(&writer), 'B') ||
                                     counts_bits(form->op) || is_comparison(&writer)
                                 ? form->count
                                 : 0;
            for (unsigned k = 0; k < count; k++)
                mark |= marks[form->operands[k]] & IS_PATTERN;
            mark |= marks[writer.id] & IS_PATTERN;
            for (unsigned k = 0; k < count; k++) {
                bool is_word = operand_width(&writer, k) > 1;
                marks[form->operands[k]] |=
                    (is_word && operand_form(&writer, k)->op != FORM_CONSTANT ? mark : 0) | (needs_ends ? HAS_ENDS : 0);
            }
            marks[writer.id] |= (form->width > 1 && !counts_bits(form->op)) || is_comparison(&writer) ? mark : 0;
        }
    return marks;
}

const uint8_t *declare_positions(SmtWriter *writer)
{
    const uint8_t *marks = find_patterns(writer->question);
    for (uint32_t i = 0; i < writer->question->forms.count; i++) {
        point_at(writer, writer->question->forms.items[i]);
        if (writer->form->width > 1 && writer->form->op != FORM_CONSTANT)
            write_smt(writer, "(declare-fun b$v (Int) Bool) (declare-fun c$v (Int) Int)\n");
        if (marks[writer->id])
            write_smt(writer, "(declare-const h$v Int) (declare-const l$v Int)\n");
    }
    return marks;
}

void constrain_positions(const SmtWriter *writer)
{
    const Form *form = writer->form;
    unsigned mark = writer->marks[writer->id];
    if (mark & HAS_ENDS)
        write_with_bits(writer, "\n(<= (- 1) h$v (- $w 1)) (<= 0 l$v $w) (ite (= $v 0) (and (< h$v 0) (= l$v $w)) (and "
                                "(<= l$v h$v) (let ((i l$v)) V) (let ((i h$v)) V)))"
                                " (forall ((i Int)) (=> (and (<= 0 i) (< i $w) V) (<= l$v i h$v)))");
    if (mark & IS_PATTERN && is_comparison(writer)) {
        write_with_bits(writer, "\n(<= (- 1) h$v (- $u 1)) (forall ((i Int)) (=> (< h$v i $u) (= A B))) (let ((i h$v)) "
                                "(and (=> (>= i 0) (xor A B)) (= $v ");
        write_with_bits(writer, form->op == PRIMITIVE_EQ    ? "(< i 0))))"
                                : form->op == PRIMITIVE_ULT ? "(and (>= i 0) B))))"
                                                            : "(and (>= i 0) (xor B (= i (- $u 1)))))))");
    }
    if (mark & IS_PATTERN && form->op <= PRIMITIVE_SUB && !is_decrement(writer) && !is_negation(writer)) {
        write_with_bits(writer, form->op == PRIMITIVE_ADD ? "\n(let ((adds true))" : "\n(let ((adds false))");
        write_with_bits(writer,
                        " (and (forall ((i Int)) (! (=> (<= 0 i $w) (and (<= (- 1) (c$v i) (- i 1)) (let ((i (c$v i))) "
                        "(=> (>= i 0) (xor A B adds))))) :pattern ((c$v i))))"
                        " (forall ((k Int) (i Int)) (=> (and (<= 0 k $w) (< (c$v k) i k)) (= (xor A B) adds)))))");
    }
    if (form->op == PRIMITIVE_TRUNC && form->width == 1)
        write_with_bits(writer, "\n(= $v (let ((i 0)) A))");
    if (counts_bits(form->op))
        write_smt(writer, form->op == PRIMITIVE_CTTZ   ? "\n(= $v l$a)"
                          : form->op == PRIMITIVE_CTLZ ? "\n(= $v (- $w 1 h$a))"
                                                       : "\n(= (= $v 0) (< h$a 0)) (= (= $v 1) (= l$a h$a))");
}
