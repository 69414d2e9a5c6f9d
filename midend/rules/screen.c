/* Compiles a guard into a screen: steps for a stack machine that reads the decision tree's registers. Most
 * candidates fail a guard, and a screen finds that out before any type is bound. It can only reject; what passes is
 * still judged by the evaluator. A guard that the machine cannot run is left out. */
#include "rules/matcher.h"

typedef struct {
    const RuleSet *set;
    const TermId *registers;
    unsigned register_count;
    ScreenStep *steps;
    unsigned count;
} Screen;

/* Where a term stands: in the rule, or in the definition that `call` reaches. */
typedef struct Setting {
    const Scope *scope;
    const Term *call;
    const struct Setting *outer;
} Setting;

static bool add_step(Screen *screen, ScreenStep step)
{
    if (screen->count == MAX_SCREEN_LENGTH)
        return false;
    screen->steps[screen->count++] = step;
    return true;
}

static Size width_in(const Screen *screen, const Setting *setting, const Term *term)
{
    return screen->set->types.items[setting->scope->first_type + term->type].dimensions[DIMENSION_WIDTH];
}

static bool is_same_size(Size left, Size right) { return !memcmp(&left, &right, sizeof left); }

/* Sets `*source` to where the machine finds a size: see ScreenStep. */
static bool find_size(const Screen *screen, const Setting *setting, Size size, uint8_t *source)
{
    const RuleSet *set = screen->set;
    if (!size.variable) {
        *source = (uint8_t)(MAX_REGISTERS + size.offset);
        return size.offset >= 0 && size.offset <= 64;
    }
    for (unsigned i = 0; setting->call && i < setting->call->operand_count; i++) {
        const Term *argument = term_at(set, term_operand(set, setting->call, i));
        if (is_same_size(size, width_in(screen, setting, term_at(set, setting->scope->first_term + i))))
            return find_size(screen, setting->outer, width_in(screen, setting->outer, argument), source);
    }
    for (*source = 0; !setting->call && *source < screen->register_count; ++*source)
        if (is_same_size(size, width_in(screen, setting, term_at(set, screen->registers[*source]))))
            return true;
    return false;
}

static bool find_register(const Screen *screen, TermId id, uint8_t *subject)
{
    for (*subject = 0; *subject < screen->register_count; ++*subject)
        if (screen->registers[*subject] == id)
            return true;
    return false;
}

static bool compile_term(Screen *screen, const Setting *setting, TermId id);

static bool compile_select(Screen *screen, const Setting *setting, const Term *term)
{
    const TermId *operands = &screen->set->links.items[term->operands];
    if (!compile_term(screen, setting, operands[0]) || !add_step(screen, (ScreenStep){.kind = STEP_SKIP_UNLESS}))
        return false;
    unsigned first_arm = screen->count;
    if (!compile_term(screen, setting, operands[1]) || !add_step(screen, (ScreenStep){.kind = STEP_SKIP}))
        return false;
    unsigned second_arm = screen->count;
    bool is_compiled = compile_term(screen, setting, operands[2]);
    screen->steps[first_arm - 1].value = (int16_t)(second_arm - first_arm);
    screen->steps[second_arm - 1].value = (int16_t)(screen->count - second_arm);
    return is_compiled;
}

static bool compile_call(Screen *screen, const Setting *setting, const Term *term, ScreenStep step)
{
    const RuleSet *set = screen->set;
    const Definition *definition = definition_at(set, term->operation);
    if (definition->primitive == PRIMITIVE_SELECT)
        return compile_select(screen, setting, term);
    if (definition->value)
        return compile_term(screen, &(Setting){&definition->scope, term, setting}, definition->value);
    if (!definition->primitive || definition->primitive > PRIMITIVE_REINTERPRET)
        return false;
    const Term *first = term_at(set, term_operand(set, term, 0));
    const Term *last = term_at(set, term_operand(set, term, term->operand_count - 1U));
    bool has_integer = last->kind == TERM_INTEGER && last->value == (int16_t)last->value;
    step.kind = term->operand_count == 1 ? STEP_UNARY : has_integer ? STEP_WITH_INTEGER : STEP_BINARY;
    step.value = (int16_t)(step.kind == STEP_WITH_INTEGER ? last->value : 0);
    step.primitive = definition->primitive;
    for (unsigned i = 0; i < (step.kind == STEP_BINARY ? 2 : 1); i++)
        if (!compile_term(screen, setting, term_operand(set, term, i)))
            return false;
    return find_size(screen, setting, width_in(screen, setting, first), &step.subject) && add_step(screen, step);
}

static bool compile_term(Screen *screen, const Setting *setting, TermId id)
{
    const RuleSet *set = screen->set;
    const Term *term = term_at(set, id);
    ScreenStep step = {.value = (int16_t)term->value};
    if (term->kind == TERM_VARIABLE && setting->call)
        return compile_term(screen, setting->outer, term_operand(set, setting->call, term->slot));
    if (!find_size(screen, setting, width_in(screen, setting, term), &step.width))
        return false;
    switch (term->kind) {
    case TERM_CALL: return compile_call(screen, setting, term, step);
    case TERM_VARIABLE:
        step.kind = STEP_CONSTANT;
        return find_register(screen, id, &step.subject) && add_step(screen, step);
    case TERM_INTEGER: step.kind = STEP_INTEGER; return step.value == term->value && add_step(screen, step);
    case TERM_SIZE:
        step.kind = STEP_SIZE;
        return find_size(screen, setting, term->size, &step.subject) && add_step(screen, step);
    case TERM_FACT:
    case TERM_FLAG:
        step.kind = term->kind == TERM_FACT ? STEP_FACT : STEP_FLAG;
        return !setting->call && find_register(screen, term_operand(set, term, 0), &step.subject) &&
               add_step(screen, step);
    default: return false;
    }
}

unsigned compile_screen(const Trace *trace, TermId guard, ScreenStep *steps)
{
    Screen screen = {trace->set, trace->registers, trace->used, steps, 0};
    bool is_compiled = compile_term(&screen, &(Setting){.scope = &trace->rule->scope}, guard) &&
                       add_step(&screen, (ScreenStep){.kind = STEP_END});
    return is_compiled ? screen.count : 0;
}
