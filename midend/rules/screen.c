/* Compiles a guard into a screen: a few steps and one comparison, on words that the engine loads from the nodes in the
 * decision tree's registers. Most candidates fail a guard, and a screen finds that out before any type is bound. It can
 * only reject; what passes is still judged by the evaluator. A guard that does not fit is left out.
 *
 * A step costs a jump that is hard to predict, so negations and sums with numbers go into the operands. */
#include "rules/matcher.h"
#include "support/wide.h"

enum { MAX_VISITS = 400 };

typedef struct {
    const RuleSet *set;
    const Trace *trace;
    Screen *screen;
    ScreenStep *steps;
    unsigned visits; /* an operand of a definition is compiled again at each mention */
    bool has_failed;
} Compiler;

/* Where a term stands: in the rule, or in the definition that `call` reaches. */
typedef struct Setting {
    const Scope *scope;
    const Term *call;
    const struct Setting *outer;
} Setting;

/* ---- Operands ---- */

static ScreenOperand give_up(Compiler *compiler)
{
    compiler->has_failed = true;
    return (ScreenOperand){0};
}

static ScreenOperand inverted(ScreenOperand operand)
{
    operand.inversion = (int8_t)~operand.inversion;
    return operand;
}

/* ~x + n is ~(x - n). */
static ScreenOperand plus(Compiler *compiler, ScreenOperand operand, int64_t number)
{
    if (number != (int16_t)number)
        return give_up(compiler);
    int64_t offset = operand.offset + (operand.inversion ? -number : number);
    operand.offset = (int16_t)offset;
    return operand.offset == offset ? operand : give_up(compiler);
}

static ScreenOperand number_operand(Compiler *compiler, int64_t number)
{
    return plus(compiler, (ScreenOperand){.word = ZERO_WORD}, number);
}

static bool is_number(ScreenOperand operand) { return operand.word == ZERO_WORD; }
static int64_t number_in(ScreenOperand operand) { return operand.offset ^ operand.inversion; }

static ScreenOperand read_register(Compiler *compiler, unsigned subject, NodeWord word)
{
    if (subject >= compiler->trace->used || subject >= SCREENED_REGISTERS)
        return give_up(compiler);
    compiler->screen->reads |= (uint32_t)(word >= NODE_FIRST_FACT ? READS_NODE | READS_FACTS : READS_NODE)
                               << 2 * subject;
    return (ScreenOperand){.word = (uint8_t)register_word(subject, word)};
}

static ScreenOperand read_term(Compiler *compiler, TermId id, NodeWord word)
{
    unsigned subject = 0;
    while (subject < compiler->trace->used && compiler->trace->registers[subject] != id)
        subject++;
    return read_register(compiler, subject, word);
}

/* ---- Sizes ---- */

static Size width_in(const Compiler *compiler, const Setting *setting, TermId id)
{
    const RuleSet *set = compiler->set;
    return set->types.items[setting->scope->first_type + term_at(set, id)->type].dimensions[DIMENSION_WIDTH];
}

static bool is_same_size(Size left, Size right) { return !memcmp(&left, &right, sizeof left); }

/* A size must be a number, or the lane width of a register. */
static ScreenOperand compile_size(Compiler *compiler, const Setting *setting, Size size)
{
    if (!size.variable)
        return size.offset >= 1 && size.offset <= 64 ? number_operand(compiler, size.offset) : give_up(compiler);
    if (setting->call) {
        for (unsigned i = 0; i < setting->call->operand_count; i++) {
            TermId argument = term_operand(compiler->set, setting->call, i);
            if (is_same_size(size, width_in(compiler, setting, setting->scope->first_term + i)))
                return compile_size(compiler, setting->outer, width_in(compiler, setting->outer, argument));
        }
        return give_up(compiler);
    }
    const Trace *trace = compiler->trace;
    unsigned subject = 0;
    while (subject < trace->used && !is_same_size(size, width_in(compiler, setting, trace->registers[subject])))
        subject++;
    return read_register(compiler, subject, NODE_WIDTH);
}

static ScreenOperand compile_width(Compiler *compiler, const Setting *setting, TermId id)
{
    return compile_size(compiler, setting, width_in(compiler, setting, id));
}

/* ---- Steps ---- */

static ScreenOperand add_step(Compiler *compiler, Primitive primitive, ScreenOperand width, ScreenOperand first,
                              ScreenOperand second)
{
    if (compiler->screen->step_count == MAX_SCREEN_STEPS)
        return give_up(compiler);
    compiler->steps[compiler->screen->step_count] =
        (ScreenStep){{first, second}, width.word, (uint8_t)width.offset, primitive};
    return (ScreenOperand){.word = FIRST_STEP_WORD + compiler->screen->step_count++};
}

static ScreenOperand compile_term(Compiler *compiler, const Setting *setting, TermId id);

static ScreenOperand compile_select(Compiler *compiler, const Setting *setting, const TermId *operands)
{
    ScreenOperand width = compile_width(compiler, setting, operands[1]), arms[2];
    ScreenOperand condition = compile_term(compiler, setting, operands[0]);
    for (unsigned i = 0; i < 2; i++) {
        arms[i] = compile_term(compiler, setting, operands[1 + i]);
        arms[i] = add_step(compiler, PRIMITIVE_SELECT, width, i ? inverted(condition) : condition, arms[i]);
    }
    return add_step(compiler, PRIMITIVE_OR, width, arms[0], arms[1]);
}

static ScreenOperand compile_call(Compiler *compiler, const Setting *setting, const Term *term)
{
    const Definition *definition = definition_at(compiler->set, term->operation);
    const TermId *operands = &compiler->set->links.items[term->operands];
    Primitive primitive = definition->primitive;
    if (primitive == PRIMITIVE_SELECT)
        return compile_select(compiler, setting, operands);
    if (definition->value)
        return compile_term(compiler, &(Setting){&definition->scope, term, setting}, definition->value);
    if (!primitive || primitive > PRIMITIVE_REINTERPRET)
        return give_up(compiler);
    ScreenOperand first = compile_term(compiler, setting, operands[0]), second = {0};
    if (term->operand_count > 1)
        second = compile_term(compiler, setting, operands[1]);
    if (primitive == PRIMITIVE_REINTERPRET)
        return first;
    if (primitive == PRIMITIVE_XOR && is_number(second) && number_in(second) == -1)
        return inverted(first);
    if ((primitive == PRIMITIVE_ADD || primitive == PRIMITIVE_SUB) && is_number(second))
        return plus(compiler, first, primitive == PRIMITIVE_ADD ? number_in(second) : -number_in(second));
    if (primitive == PRIMITIVE_SUB && is_number(first))
        return plus(compiler, inverted(second), number_in(first) + 1);
    return add_step(compiler, primitive, compile_width(compiler, setting, operands[0]), first, second);
}

static ScreenOperand compile_term(Compiler *compiler, const Setting *setting, TermId id)
{
    const RuleSet *set = compiler->set;
    const Term *term = term_at(set, id);
    if (++compiler->visits > MAX_VISITS)
        return give_up(compiler);
    if (term->kind == TERM_VARIABLE && setting->call)
        return compile_term(compiler, setting->outer, term_operand(set, setting->call, term->slot));
    if ((term->kind == TERM_FACT || term->kind == TERM_FLAG) && setting->call)
        return give_up(compiler);
    switch (term->kind) {
    case TERM_CALL: return compile_call(compiler, setting, term);
    case TERM_VARIABLE: return read_term(compiler, id, NODE_CONSTANT);
    case TERM_INTEGER: return number_operand(compiler, term->value);
    case TERM_SIZE: return compile_size(compiler, setting, term->size);
    case TERM_FACT: return read_term(compiler, term_operand(set, term, 0), NODE_FIRST_FACT + term->value);
    case TERM_FLAG:
        return add_step(compiler, PRIMITIVE_LSHR, number_operand(compiler, 64),
                        read_term(compiler, term_operand(set, term, 0), NODE_FLAGS),
                        number_operand(compiler, floor_log2((uint64_t)term->value)));
    default: return give_up(compiler);
    }
}

static uint8_t orders_accepted_by(Primitive comparison)
{
    switch (comparison) {
    case PRIMITIVE_EQ: return BOTH_ARE_EQUAL;
    case PRIMITIVE_NE: return FIRST_IS_LESS | FIRST_IS_GREATER;
    case PRIMITIVE_ULT:
    case PRIMITIVE_SLT: return FIRST_IS_LESS;
    case PRIMITIVE_ULE:
    case PRIMITIVE_SLE: return FIRST_IS_LESS | BOTH_ARE_EQUAL;
    default: return 0;
    }
}

bool compile_screen(const Trace *trace, TermId guard, Screen *screen, ScreenStep *steps)
{
    *screen = (Screen){0};
    Compiler compiler = {.set = trace->set, .trace = trace, .screen = screen, .steps = steps};
    ScreenOperand truth = compile_term(&compiler, &(Setting){.scope = &trace->rule->scope}, guard);
    const ScreenStep *last = truth.word >= FIRST_STEP_WORD ? &steps[truth.word - FIRST_STEP_WORD] : NULL;
    if (last && !truth.offset && orders_accepted_by(last->primitive)) {
        screen->comparison = *last;
        screen->accepted_orders = orders_accepted_by(last->primitive) ^ (uint8_t)truth.inversion;
        screen->step_count = truth.word - FIRST_STEP_WORD;
    } else {
        screen->comparison = (ScreenStep){{truth}, ZERO_WORD, 1, PRIMITIVE_NE};
        screen->accepted_orders = orders_accepted_by(PRIMITIVE_NE);
    }
    return !compiler.has_failed;
}
