/* Random graphs shaped like the patterns of rules, and an interpreter for them. */
#include "samples.h"

#include "analysis/facts.h"
#include "support/floats.h"

#include <math.h>
#include <stdio.h>

void open_sandbox(Sandbox *sandbox, const Target *target)
{
    static const Target generic_target = {.name = "generic", .triple = "x86_64-unknown-linux-gnu", .data_layout = ""};
    *sandbox = (Sandbox){.random = 1, .names = names_create(), .diagnostics.sources = &sandbox->sources};
    sandbox->module =
        create_module(target ? target : &generic_target, &sandbox->options, &sandbox->diagnostics, &sandbox->names);
    sandbox->set = rule_book_of(sandbox->module)->set;
}

void close_sandbox(Sandbox *sandbox)
{
    destroy_module(sandbox->module);
    names_destroy(&sandbox->names);
}

void start_function(Sandbox *sandbox)
{
    if (sandbox->fn)
        destroy_function(sandbox->fn);
    sandbox->fn = create_function(sandbox->module, declare_symbol(sandbox->module, intern_text(&sandbox->names, "f")));
    sandbox->reusable = (NodeList){0};
    sandbox->parameter_count = 0;
}

/* ---- Random values ---- */

static uint64_t next_random(uint64_t *state)
{
    uint64_t value = *state += 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

uint32_t random_below(Sandbox *sandbox, uint32_t limit) { return next_random(&sandbox->random) % limit; }

/* Mostly the values that rules and their edge cases care about. */
static Wide random_lane(uint64_t *state, Type type)
{
    static const long double floats[] = {0.0L, -0.0L, 1, -1, 2, 0.5L, 0.25L, 3, 255, INFINITY, -INFINITY, NAN};
    unsigned width = lane_bits(type), choice = next_random(state) % 12;
    Wide bit = (Wide)1 << next_random(state) % width, any = (Wide)next_random(state) << 64 | next_random(state);
    if (is_float(type) && choice == 0 && any % 4 == 0 && width < 80)
        return float_to_bits(INFINITY, width) | 1; /* a signalling NaN */
    if (is_float(type))
        return float_to_bits(
            choice < 9 ? floats[any % COUNT_OF(floats)] : ldexpl((int64_t)any, (int)(any >> 64) % 40 - 60), width);
    Wide sign = (Wide)1 << (width - 1), half = width / 2;
    Wide choices[] = {
        any % 4, any % (width + 1), any % 256,      -(any % 16),
        bit,     bit - 1,           -bit,           bit + 1,
        any,     any & (bit - 1),   sign - any % 2, any & 2 ? width - 1 : any & 4 ? half : wide_mask((unsigned)half)};
    return choices[choice] & wide_mask(width);
}

static void random_value(uint64_t *state, Type type, bool is_splat, Value *value)
{
    *value = (Value){.type = type, .is_splat = is_splat};
    for (unsigned lane = 0; lane < (is_splat ? 1 : lane_count(type)); lane++)
        value->lanes[lane] = random_lane(state, type);
}

/* ---- Building a pattern ---- */

enum { LONGEST_REGISTER = 512 };

typedef struct {
    Sandbox *sandbox;
    const Rule *rule;
    World world;
    Frame frame;
    NodeId nodes[MAX_SLOTS];
    uint8_t flags[MAX_SLOTS];
    const Value *values[MAX_SLOTS];
    Value constants[MAX_SLOTS];
} Sample;

static bool choose_sizes(Sample *sample)
{
    static const uint8_t choices[DIMENSION_COUNT][12] = {{KIND_INTEGER, KIND_INTEGER, KIND_INTEGER, KIND_INTEGER,
                                                          KIND_INTEGER, KIND_INTEGER, KIND_INTEGER, KIND_INTEGER,
                                                          KIND_INTEGER, KIND_FLOAT, KIND_FLOAT, KIND_POINTER},
                                                         {1, 8, 8, 8, 16, 16, 32, 32, 64, 64, 80, 128},
                                                         {1, 1, 1, 1, 1, 2, 4, 4, 8, 16, 32, 64},
                                                         {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1}};
    const RuleSet *set = sample->sandbox->set;
    const Scope *scope = &sample->rule->scope;
    for (unsigned i = 0; i < scope->type_count * DIMENSION_COUNT; i++) {
        Size size = set->types.items[scope->first_type + i / DIMENSION_COUNT].dimensions[i % DIMENSION_COUNT];
        int value = choices[i % DIMENSION_COUNT][random_below(sample->sandbox, COUNT_OF(choices[0]))];
        if (size.variable && sample->frame.sizes[size.variable] == UNBOUND_SIZE)
            sample->frame.sizes[size.variable] = (uint16_t)((value - size.offset) * size.divisor / size.multiplier);
    }
    if (!resolve_types(&sample->frame))
        return false;
    for (unsigned slot = 0; slot < sample->rule->matched.count; slot++) {
        const Term *term = term_at(set, listed_term(set, sample->rule->matched, slot));
        Type type = sample->frame.types[term->type];
        bool has_any_lanes = set->types.items[scope->first_type + term->type].dimensions[DIMENSION_LANES].variable;
        bool is_too_long = term->kind == TERM_CALL && term->operation >= OP_GENERIC_COUNT && has_any_lanes &&
                           type_bits(type) > LONGEST_REGISTER;
        if (is_too_long || !is_program_type(type) || (is_pointer(type) && lane_bits(type) != 64))
            return false;
    }
    for (unsigned i = 0; i < sample->rule->guards.count; i++) {
        TermId guard = listed_term(set, sample->rule->guards, i);
        if (term_at(set, guard)->traits & TERM_IS_FIXED && !evaluate_lane(&sample->frame, guard))
            return false;
    }
    return all_hold(&sample->frame, sample->rule->constraints);
}

/* A guard `C == expression` is more easily obeyed than hit. */
static void obey_equation(Sample *sample, TermId guard)
{
    const RuleSet *set = sample->sandbox->set;
    const Term *equation = term_at(set, guard);
    for (unsigned i = 0; equation->kind == TERM_CALL && equation->operation == OP_SELECT && i < 3; i++)
        obey_equation(sample, term_operand(set, equation, i));
    if (equation->kind != TERM_CALL || equation->operation != OP_EQ)
        return;
    for (unsigned side = 0; side < 2; side++) {
        const Term *variable = term_at(set, term_operand(set, equation, side));
        if (variable->kind != TERM_VARIABLE)
            continue;
        Value solved = {.type = sample->constants[variable->slot].type};
        for (sample->frame.lane = 0; sample->frame.lane < lane_count(solved.type); sample->frame.lane++)
            solved.lanes[sample->frame.lane] = evaluate_lane(&sample->frame, term_operand(set, equation, !side));
        sample->constants[variable->slot] = solved;
        return;
    }
}

/* A guard on the lanes of a mask is met one lane at a time. */
static void mend_lanes(Sample *sample, TermId guard)
{
    enum { MAX_MENDS = 24 };
    Sandbox *sandbox = sample->sandbox;
    Frame *frame = &sample->frame;
    for (frame->lane = 0; frame->lane < guard_lane_count(frame, sample->rule); frame->lane++) {
        for (unsigned mends = 0; !evaluate_lane(frame, guard);) {
            unsigned slot = random_below(sandbox, sample->rule->matched.count);
            Value *value = &sample->constants[slot];
            if (frame->is_unknown || guard_lane_count(frame, sample->rule) == 1 || mends == MAX_MENDS)
                return;
            if (!sample->values[slot] || !is_vector(value->type))
                continue;
            for (unsigned lane = 1; lane < MAX_LANES && value->is_splat; lane++)
                value->lanes[lane] = value->lanes[0];
            value->is_splat = false;
            value->lanes[frame->lane % lane_count(value->type)] =
                random_below(sandbox, 2 * lane_count(value->type)) & wide_mask(lane_bits(value->type));
            mends++;
        }
    }
}

static void choose_constants(Sample *sample)
{
    Sandbox *sandbox = sample->sandbox;
    const Value *previous = NULL;
    for (unsigned slot = 0; slot < sample->rule->matched.count; slot++) {
        const Term *term = term_at(sandbox->set, listed_term(sandbox->set, sample->rule->matched, slot));
        if (!(term->traits & TERM_IS_CONSTANT))
            continue;
        Value *value = &sample->constants[slot];
        random_value(&sandbox->random, sample->frame.types[term->type], random_below(sandbox, 4) > 0, value);
        if (previous && previous->type == value->type && is_integer(value->type) && !random_below(sandbox, 4))
            value->lanes[0] = (previous->lanes[0] + random_below(sandbox, 3) - 1) & wide_mask(lane_bits(value->type));
        sample->values[slot] = previous = value;
    }
    for (unsigned i = 0; i < sample->rule->guards.count; i++)
        obey_equation(sample, listed_term(sandbox->set, sample->rule->guards, i));
    for (unsigned i = 0; i < sample->rule->guards.count && !random_below(sandbox, 2); i++)
        mend_lanes(sample, listed_term(sandbox->set, sample->rule->guards, i));
    sample->frame.is_unknown = false;
}

NodeId random_constant(Sandbox *sandbox, Type type)
{
    Value value;
    random_value(&sandbox->random, type, random_below(sandbox, 2), &value);
    return build_value(sandbox->fn, &value);
}

/* A parameter, often behind operations that make something known of it. */
static NodeId build_variable(Sandbox *sandbox, Type type)
{
    Function *fn = sandbox->fn;
    for (unsigned tries = 0; tries < 4 && sandbox->reusable.count; tries++) {
        NodeId id = sandbox->reusable.items[random_below(sandbox, sandbox->reusable.count)];
        if (node_type(fn, id) == type)
            return id;
    }
    unsigned choice = random_below(sandbox, 12);
    if (type == TYPE_POINTER && choice < 3)
        return build_slot(fn, 8, 8);
    if (is_float(type) && choice < 3)
        return BUILD(fn, choice ? OP_UITOFP : OP_SITOFP, type, build_variable(sandbox, with_lane_type(type, TYPE_I8)));
    if (is_integer(type) && lane_bits(type) > 8 && choice == 8)
        return BUILD(fn, random_below(sandbox, 2) ? OP_ZEXT : OP_SEXT, type,
                     build_variable(sandbox, with_lane_type(type, TYPE_I8)));
    if (is_integer(type) && lane_bits(type) > 64 && choice == 7)
        return random_constant(sandbox, type);
    NodeId id = build_leaf(fn, OP_PARAMETER, type, sandbox->parameter_count++);
    if (is_float(type) && choice < 5)
        return build_unary(fn, OP_FABS, id);
    if (is_integer(type) && choice > 9) { /* may be poison */
        Type bytes = with_lane_type(type, TYPE_I8);
        NodeId other = build_leaf(fn, OP_PARAMETER, lane_bits(type) == 1 ? bytes : type, sandbox->parameter_count++);
        NodeId sum =
            build_flagged(fn, OP_ADD, FLAG_NSW, other, lane_bits(type) == 1 ? build_integer(fn, bytes, 1) : id);
        return lane_bits(type) == 1 ? build_compare(fn, OP_SMULO, sum, other) : sum;
    }
    if (!is_integer(type) || lane_bits(type) == 1 || choice > 7)
        return id;
    if (choice == 0)
        return build_binary(fn, OP_SHL, build_integer(fn, type, 1), build_with_integer(fn, OP_AND, id, 7));
    if (choice == 1)
        return build_with_integer(fn, OP_ASHR, id, lane_bits(type) - 1 - random_below(sandbox, 7));
    if (choice != 2)
        id = build_binary(fn, OP_AND, id, random_constant(sandbox, type));
    return choice < 5 ? build_binary(fn, OP_OR, id, random_constant(sandbox, type)) : id;
}

static NodeId build_term(Sample *sample, TermId id)
{
    Sandbox *sandbox = sample->sandbox;
    const Term *term = term_at(sandbox->set, id);
    Type type = sample->frame.types[term->type];
    if (term->traits & TERM_IS_CONSTANT) {
        Value value;
        evaluate_constant(&sample->frame, id, &value);
        return build_value(sandbox->fn, &value);
    }
    NodeId *node = &sample->nodes[term->slot];
    if (*node || term->kind == TERM_VARIABLE)
        return *node = *node ? *node : build_variable(sandbox, type);
    NodeId operands[MAX_OPERANDS];
    for (unsigned i = 0; i < term->operand_count; i++)
        operands[i] = build_term(sample, term_operand(sandbox->set, term, i));
    unsigned flags = random_below(sandbox, 2) ? random_below(sandbox, 256) : 0;
    NodeShape shape = {.op = term->operation, .type = type};
    shape.flags = term->flags | (flags & definition_at(sandbox->set, shape.op)->flags);
    return *node = build_unfolded(sandbox->fn, shape, operands, term->operand_count);
}

NodeId build_sample(Sandbox *sandbox, const Rule *rule)
{
    Sample sample;
    sample.sandbox = sandbox;
    sample.rule = rule;
    sample.world = (World){0};
    memset(sample.nodes, 0, sizeof sample.nodes);
    memset(sample.flags, 0, sizeof sample.flags);
    memset(sample.values, 0, sizeof sample.values);
    open_frame(&sample.frame, sandbox->set, &rule->scope, &sample.world);
    sample.frame.values = sample.values;
    sample.frame.flags = sample.flags;
    if (!choose_sizes(&sample))
        return NO_NODE;
    choose_constants(&sample);
    return build_term(&sample, rule->pattern);
}

/* ---- Interpreting ---- */

typedef struct {
    Sandbox *sandbox;
    uint64_t seed;
    Arena arena;
    Value **values; /* by node */
    Evaluation outcome;
} Interpreter;

/* Which NaN an operation gives is open, and so is whatever is worked out from its bits. */
static bool reads_bits_of_nan(const Function *fn, NodeId id, const Value *const *operands)
{
    Opcode op = node_op(fn, id);
    if (op != OP_BITCAST && op != OP_COPYSIGN && op != OP_FCLASS && (op < OP_EQ || op > OP_SLE) &&
        op < OP_GENERIC_COUNT)
        return false;
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        for (unsigned lane = 0; lane < lane_count(operands[i]->type) && is_float(operands[i]->type); lane++)
            if (operand_count(fn, operand(fn, id, i)) &&
                isnan(float_from_bits(value_lane(operands[i], lane), lane_bits(operands[i]->type))))
                return true;
    return false;
}

static const Value *value_of(Interpreter *interpreter, NodeId id)
{
    const Function *fn = interpreter->sandbox->fn;
    const Node *node = &fn->nodes[id];
    if (interpreter->values[id])
        return interpreter->values[id];
    Value *value = interpreter->values[id] = arena_new(&interpreter->arena, Value);
    value->type = node->type;
    if (node->op == OP_CONSTANT || node->op == OP_POISON) {
        read_constant(fn, id, value);
    } else if (node->op == OP_PARAMETER) {
        random_value(&(uint64_t){hash_step(interpreter->seed, node->immediate)}, node->type, false, value);
    } else {
        const Value *operands[MAX_OPERANDS];
        for (uint32_t i = 0; i < node->operand_count; i++)
            operands[i] = value_of(interpreter, operand(fn, id, i));
        Evaluation outcome =
            evaluate_operation(interpreter->sandbox->set, NULL, node->op, node->flags, operands, value);
        if ((node->op == OP_FREEZE && operands[0]->poison) || reads_bits_of_nan(fn, id, operands))
            outcome = EVALUATION_UNKNOWN;
        interpreter->outcome = outcome > interpreter->outcome ? outcome : interpreter->outcome;
    }
    return value;
}

Evaluation interpret(Sandbox *sandbox, NodeId id, uint64_t seed, Value *result)
{
    Interpreter interpreter = {sandbox, seed, sandbox->fn->arena, NULL, EVALUATED};
    interpreter.values = arena_array(&interpreter.arena, Value *, sandbox->fn->node_count);
    *result = *value_of(&interpreter, id);
    return interpreter.outcome;
}

bool refines(const Value *after, const Value *before)
{
    unsigned width = lane_bits(before->type);
    for (unsigned lane = 0; lane < lane_count(before->type); lane++) {
        Wide old = value_lane(before, lane), new = value_lane(after, lane);
        bool are_nans =
            is_float(before->type) && isnan(float_from_bits(old, width)) && isnan(float_from_bits(new, width));
        if (!(before->poison >> lane & 1) && (after->poison >> lane & 1 || (old != new && !are_nans)))
            return false;
    }
    return after->type == before->type;
}

void print_expression(const Sandbox *sandbox, NodeId id)
{
    const Function *fn = sandbox->fn;
    const Node *node = &fn->nodes[id];
    if (node->op == OP_CONSTANT) {
        for (unsigned lane = 0; lane < (node->flags & FLAG_POOLED ? lane_count(node->type) : 1); lane++)
            printf("%s%#llx", lane ? ";" : "", (unsigned long long)constant_lane(fn, id, lane));
        return;
    }
    printf("%s", node->op == OP_PARAMETER ? "p" : operation_of(fn->module, node->op)->name);
    for (unsigned bit = 0; bit < NAMED_FLAG_COUNT; bit++)
        printf("%s%s", node->flags >> bit & 1 ? "." : "", node->flags >> bit & 1 ? flag_name(bit) : "");
    if (node->op == OP_PARAMETER)
        printf("%llu", (unsigned long long)node->immediate);
    printf(is_vector(node->type) ? ":%ux%u" : ":%u", lane_bits(node->type), lane_count(node->type));
    for (uint32_t i = 0; i < node->operand_count; i++) {
        printf(i ? ", " : "(");
        print_expression(sandbox, operand(fn, id, i));
    }
    printf("%s", node->operand_count ? ")" : "");
}
