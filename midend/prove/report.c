/* A counterexample gives the variables that matter, lane by lane, and then what each side makes of them. */
#include "prove/report.h"

#include "prove/search.h"
#include "support/floats.h"

void begin_report(RuleCheck *check, const char *severity)
{
    write_format(&check->report, "%s:%u: %s: rule '%s' ", rule_text(check->set, check->rule->path), check->rule->line,
                 severity, rule_text(check->set, check->rule->name));
}

static void write_subject(Output *out, const RuleSet *set, TermId id)
{
    const Term *term = term_at(set, id);
    write_text(out, rule_text(set, term->kind == TERM_VARIABLE ? (TextId)term->value
                                                               : definition_at(set, term->operation)->name));
}

void write_instance(Output *out, const Rule *rule, const Frame *instance)
{
    const char *separator = "";
    for (unsigned slot = 0; slot < rule->matched.count; slot++) {
        TermId id = listed_term(instance->set, rule->matched, slot);
        const Term *term = term_at(instance->set, id);
        Type type = instance->types[term->type];
        if ((term->kind != TERM_VARIABLE && id != rule->pattern) || type == TYPE_VOID)
            continue;
        write_text(out, separator);
        write_subject(out, instance->set, id);
        write_format(out, ": %s%u", is_float(type) ? "f" : is_pointer(type) ? "ptr" : "i", lane_bits(type));
        if (is_vector(type))
            write_format(out, " x %u", lane_count(type));
        separator = ", ";
    }
}

static void write_bits(Output *out, Wide bits, unsigned width, bool as_float)
{
    if (bits < 10 && !as_float) {
        write_unsigned(out, (uint64_t)bits);
        return;
    }
    write_text(out, "0x");
    if (bits >> 64)
        write_hex(out, (uint64_t)(bits >> 64), 1);
    write_hex(out, (uint64_t)bits, bits >> 64 ? 16 : 1);
    if (as_float)
        write_format(out, " (%Lg)", float_from_bits(bits, width));
    else if (width <= 64)
        write_format(out, " (%lld)", (long long)sign_extend((uint64_t)bits, width));
}

static void write_unknown(Output *out, const Frame *instance, const Form *form, Wide value)
{
    Unknown unknown = form->unknown;
    if (unknown.role == ROLE_CHOICE || (unknown.role == ROLE_POISON && !value))
        return;
    write_text(out, "    ");
    if (unknown.role == ROLE_EXEC) {
        write_text(out, "exec");
    } else if (unknown.role == ROLE_FACT || unknown.role == ROLE_FLAG) {
        write_format(out, "%s(",
                     unknown.role == ROLE_FACT ? fact_name(unknown.detail) : flag_name(floor_log2(unknown.detail)));
        write_subject(out, instance->set, unknown.subject);
        write_char(out, ')');
    } else {
        write_subject(out, instance->set, unknown.subject);
        if (is_vector(instance->types[term_at(instance->set, unknown.subject)->type]))
            write_format(out, "[%u]", unknown.lane);
        if (unknown.thread)
            write_format(out, " in thread %u", unknown.thread);
    }
    write_text(out, unknown.role == ROLE_POISON ? " is poison" : " = ");
    if (unknown.role != ROLE_POISON)
        write_bits(out, value, form->width,
                   unknown.detail && (unknown.role == ROLE_CONSTANT || unknown.role == ROLE_VALUE));
    write_char(out, '\n');
}

static void write_difference(Output *out, Type type, const Formula *formula, const Fault *fault, const Wide *values)
{
    if (type == TYPE_VOID && !values[fault->is_poison]) {
        write_text(out, "the two sides have different effects");
        return;
    }
    write_text(out, "the pattern gives ");
    write_bits(out, values[fault->expected], width_of(formula, fault->expected), is_float(type));
    write_text(out, values[fault->is_poison] ? ", and the result is poison" : ", and the result gives ");
    if (!values[fault->is_poison])
        write_bits(out, values[fault->actual], width_of(formula, fault->actual), is_float(type));
}

void report_counterexample(RuleCheck *check, const Frame *instance, const Question *question, const Fault *fault,
                           Wide *values)
{
    enum { MAX_LINES = 40 };
    Output *out = &check->report;
    const Formula *formula = question->formula;
    begin_report(check, "error");
    write_text(out, "is false for ");
    write_instance(out, check->rule, instance);
    write_char(out, '\n');
    unsigned lines = 0;
    for (Role role = ROLE_CONSTANT; role <= ROLE_EXEC; role++)
        for (uint32_t i = 0; i < question->unknowns.count && lines < MAX_LINES; i++) {
            Expression id = question->unknowns.items[i];
            size_t length = out->length;
            if (form_at(formula, id)->unknown.role == role)
                write_unknown(out, instance, form_at(formula, id), values[id]);
            lines += out->length > length;
        }
    Type type = instance->types[term_at(check->set, check->rule->pattern)->type];
    write_text(out, "    ");
    if (is_vector(type))
        write_format(out, "in lane %u, ", fault->lane);
    if (fault->thread)
        write_format(out, "in thread %u, ", fault->thread);
    if (fault->kind != FAULT_VALUE) {
        write_text(out, fault->kind == FAULT_MEMORY ? "the result reads memory that the pattern does not"
                                                    : "the result is undefined, and the pattern is not");
    } else if (count_false_conditions(question, values) > 0) {
        write_text(out, "the two sides differ for some contents of memory, or some meaning of an undefined operation");
    } else {
        Question shown = pose_question(
            question->formula, (Expressions){(Expression[]){fault->expected, fault->actual, fault->is_poison}, 3, 3});
        count_false_conditions(&shown, values);
        write_difference(out, type, formula, fault, values);
    }
    write_char(out, '\n');
}
