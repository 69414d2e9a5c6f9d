/* What the SMT-LIB writers share. A value of one bit is a Bool in all of them. */
#include "prove/smt.h"

#include <stdarg.h>

static void write_name(const SmtWriter *writer, Expression id)
{
    write_char(writer->out, 'v');
    write_unsigned(writer->out, writer->question->positions[id]);
}

static void write_placeholder(const SmtWriter *writer, char letter)
{
    const Form *form = writer->form;
    if (letter >= 'a' && letter <= 'e')
        write_name(writer, form->operands[letter - 'a']);
    else if (letter == 'v')
        write_name(writer, writer->id);
    else if (letter == 'w' || letter == 'u')
        write_unsigned(writer->out, letter == 'w' ? form->width : operand_width(writer, 0));
    else if (letter == 't')
        writer->write_number(writer->out, (Wide)1 << (operand_width(writer, 0) - 1), operand_width(writer, 0));
    else
        writer->write_number(writer->out, letter == 'm' ? wide_mask(form->width) : letter == '1', form->width);
}

void write_smt(const SmtWriter *writer, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    for (; *text; text++) {
        if (*text != '$' && *text != '%')
            write_char(writer->out, *text);
        else if (*text++ == '%')
            *text == 'u' ? write_unsigned(writer->out, va_arg(arguments, unsigned))
                         : write_smt(writer, va_arg(arguments, const char *));
        else if (*text == 'k')
            writer->write_number(writer->out, va_arg(arguments, Wide), writer->form->width);
        else
            write_placeholder(writer, *text);
    }
    va_end(arguments);
}

bool write_logic(const SmtWriter *writer)
{
    const Form *form = writer->form;
    if (form->op == FORM_CONSTANT)
        write_smt(writer, form->width > 1 ? "$k" : form->value ? "true" : "false", form->value);
    else if (form->op == PRIMITIVE_SELECT || form->op == PRIMITIVE_EQ)
        write_smt(writer, form->op == PRIMITIVE_EQ ? "(= $a $b)" : "(ite $a $b $c)");
    else if (form->width == 1 && form->op >= PRIMITIVE_AND && form->op <= PRIMITIVE_XOR)
        write_smt(writer, "(%s $a $b)", form->op == PRIMITIVE_AND ? "and" : form->op == PRIMITIVE_OR ? "or" : "xor");
    else
        return false;
    return true;
}

void write_assertion(SmtWriter *writer, unsigned (*bind)(const SmtWriter *), void (*constrain)(const SmtWriter *))
{
    const Question *question = writer->question;
    unsigned depth = 2;
    write_text(writer->out, "(assert\n");
    for (uint32_t i = 0; i < question->forms.count; i++) {
        point_at(writer, question->forms.items[i]);
        depth += bind(writer);
    }
    write_text(writer->out, "(and true");
    for (uint32_t i = 0; i < question->conditions.count; i++) {
        point_at(writer, question->conditions.items[i]);
        write_smt(writer, " $v");
    }
    for (uint32_t i = 0; i < question->forms.count && constrain; i++) {
        point_at(writer, question->forms.items[i]);
        constrain(writer);
    }
    if (writer->facts && writer->facts->length)
        write_format(writer->out, "%.*s", (int)writer->facts->length, writer->facts->text);
    while (depth-- > 0)
        write_char(writer->out, ')');
    write_char(writer->out, '\n');
}
