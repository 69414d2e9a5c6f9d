/* Abstract interpretation of definitions: each term is given facts in place of a value. Run once for all lanes, that
 * yields the facts of a node. Run for one lane, with constant operands known exactly, indices come out as numbers, and
 * so it yields the operand lanes that are read. A budget bounds the work on definitions that loop. */
#include "analysis/definition_facts.h"

#include "analysis/transfer.h"
#include "ir/constant.h"
#include "ir/module.h"
#include "rules/evaluate.h"

enum { TERM_BUDGET = 1200, MAX_UNROLLED_ROUNDS = 32, MAX_PRIMITIVE_OPERANDS = 4, ALL_LANES = MAX_LANES };

typedef struct {
    const Function *fn;
    NodeId node;
    unsigned lane;          /* or ALL_LANES */
    Dependence *dependence; /* may be NULL */
    int budget;
} Run;

typedef struct {
    Run *run;
    Frame frame;
    const ValueFacts *arguments;
    bool is_outermost; /* the arguments are the node's operands */
    ValueFacts locals[MAX_LOCALS];
} Call;

static ValueFacts interpret(Call *call, TermId id);

static bool is_read(const Term *term) { return term->kind == TERM_VARIABLE || term->kind == TERM_INDEX; }

static const Term *variable_of(const RuleSet *set, const Term *read)
{
    return read->kind == TERM_VARIABLE ? read : term_at(set, term_operand(set, read, 0));
}

/* Reads `bits` of one lane of an operand, or of all. */
static ValueFacts read_lane(Call *call, unsigned slot, unsigned lane, uint64_t bits)
{
    Run *run = call->run;
    if (!call->is_outermost)
        return call->arguments[slot];
    NodeId source = operand(run->fn, run->node, slot);
    Type type = node_type(run->fn, source);
    if (is_constant(run->fn, source) && lane != ALL_LANES)
        return lane_facts(constant_lane(run->fn, source, lane % lane_count(type)), type);
    if (run->dependence) {
        run->dependence->lanes[slot] |=
            lane == ALL_LANES ? low_mask(lane_count(type)) : (uint64_t)1 << lane % lane_count(type);
        run->dependence->bits[slot] |= bits & low_mask(lane_bits(type));
    }
    return call->arguments[slot];
}

static ValueFacts read_term(Call *call, const Term *term, uint64_t bits)
{
    const RuleSet *set = call->frame.set;
    if (term->kind == TERM_VARIABLE)
        return read_lane(call, term->slot, call->run->lane, bits);
    ValueFacts index = interpret(call, term_operand(set, term, 1));
    const Term *variable = term_at(set, term_operand(set, term, 0));
    unsigned count = lane_count(call->frame.types[variable->type]);
    unsigned lane = term->kind == TERM_ACROSS   ? call->run->lane
                    : is_known_constant(&index) ? (unsigned)(index.ones % count)
                                                : ALL_LANES;
    return read_lane(call, variable->slot, lane, bits);
}

static ValueFacts read_bits(Call *call, const Term *term, Type type)
{
    const RuleSet *set = call->frame.set;
    const Term *variable = term_at(set, term_operand(set, term, 0));
    Type source = call->frame.types[variable->type];
    ValueFacts offset = interpret(call, term_operand(set, term, 1)), result = unknown_facts(lane_bits(type));
    if (!is_known_constant(&offset) || offset.ones > type_bits(source)) {
        read_lane(call, variable->slot, ALL_LANES, UINT64_MAX);
        return result;
    }
    unsigned step = lane_bits(source), start = (unsigned)offset.ones, end = start + result.width;
    for (unsigned at = start; at < end && at < type_bits(source); at += step - at % step) {
        bool is_narrow = step <= 64 && result.width <= 64;
        ValueFacts part =
            read_lane(call, variable->slot, at / step, is_narrow ? low_mask(end - at) << at % step : UINT64_MAX);
        result.zeros |= is_narrow ? part.zeros >> at % step << (at - start) & low_mask(result.width) : 0;
        result.ones |= is_narrow ? part.ones >> at % step << (at - start) & low_mask(result.width) : 0;
    }
    tighten_facts(&result);
    return result;
}

/* The generic operation that agrees with a definition wherever it is not poison or undefined, or OP_NONE. */
static Opcode generic_counterpart(const Definition *definition)
{
    static const Opcode by_primitive[PRIMITIVE_COUNT] = {
        OP_NONE,   OP_ADD,  OP_SUB,  OP_MUL,   OP_UDIV,     OP_SDIV, OP_UREM, OP_SREM,    OP_UMULH, OP_SMULH, OP_AND,
        OP_OR,     OP_XOR,  OP_SHL,  OP_LSHR,  OP_ASHR,     OP_EQ,   OP_NE,   OP_ULT,     OP_ULE,   OP_SLT,   OP_SLE,
        OP_SELECT, OP_ZEXT, OP_SEXT, OP_TRUNC, OP_POPCOUNT, OP_CTLZ, OP_CTTZ, OP_BITCAST, OP_NONE,  OP_FOEQ,  OP_FOLT};
    if (definition->primitive)
        return by_primitive[definition->primitive];
    return definition->number >= OP_ADD && definition->number <= OP_SITOFP ? definition->number : OP_NONE;
}

/* In a definition, shifts and divisions have values where the generic operations have none. */
static ValueFacts transfer_total(Opcode op, Type type, ValueFacts *operands, unsigned count)
{
    unsigned width = lane_bits(type);
    if (op == OP_NONE || (op >= OP_UDIV && op <= OP_SREM && !is_known_nonzero(&operands[1])))
        return unknown_facts(width);
    ValueFacts result = transfer_facts(op, 0, type, operands, count);
    if (op < OP_SHL || op > OP_ASHR || width > 64 || operands[1].unsigned_max < width)
        return result;
    bool is_always_beyond = operands[1].unsigned_min >= width;
    operands[1] = exact_facts(width - 1, width);
    ValueFacts beyond = op == OP_ASHR ? transfer_facts(op, 0, type, operands, count) : exact_facts(0, width);
    join_facts(&result, &beyond);
    return is_always_beyond ? beyond : result;
}

static ValueFacts apply(Call *caller, const Definition *definition, ValueFacts *operands, const Type *types, Type type)
{
    Wide values[MAX_PRIMITIVE_OPERANDS] = {0};
    unsigned widths[MAX_PRIMITIVE_OPERANDS] = {0};
    bool is_exact = definition->primitive && definition->primitive < PRIMITIVE_READ;
    for (unsigned i = 0; i < definition->operand_count && is_exact; i++) {
        is_exact = is_known_constant(&operands[i]);
        values[i] = operands[i].unsigned_min;
        widths[i] = operands[i].width;
    }
    if (is_exact)
        return lane_facts(evaluate_primitive(definition->primitive, values, widths, lane_bits(type)), type);
    Opcode op = generic_counterpart(definition);
    if (op != OP_NONE || !definition->value)
        return transfer_total(op, type, operands, definition->operand_count);
    Call call;
    call.run = caller->run;
    call.arguments = operands;
    call.is_outermost = false;
    if (!open_operation(&call.frame, caller->frame.set, NULL, definition->number, types, type, true))
        return unknown_facts(lane_bits(type));
    return interpret(&call, definition->value);
}

static ValueFacts interpret_select(Call *call, const TermId *operands)
{
    ValueFacts condition = interpret(call, operands[0]);
    ValueFacts result = interpret(call, operands[condition.unsigned_max ? 1 : 2]);
    if (!is_known_constant(&condition)) {
        ValueFacts other = interpret(call, operands[2]);
        join_facts(&result, &other);
    }
    return result;
}

/* `wanted` are the bits of the value that its user looks at. */
static ValueFacts interpret_call(Call *call, const Term *term, Type type, uint64_t wanted)
{
    const RuleSet *set = call->frame.set;
    const Definition *definition = definition_at(set, term->operation);
    const TermId *ids = &set->links.items[term->operands];
    if (definition->primitive == PRIMITIVE_SELECT)
        return interpret_select(call, ids);
    Dependence *dependence = call->is_outermost ? call->run->dependence : NULL;
    uint64_t before[MAX_OPERANDS];
    if (dependence)
        memcpy(before, dependence->lanes, sizeof before);
    ValueFacts operands[MAX_OPERANDS];
    Type types[MAX_OPERANDS];
    for (unsigned i = 0; i < term->operand_count; i++) {
        const Term *source = term_at(set, ids[i]);
        types[i] = call->frame.types[source->type];
        if (definition->primitive == PRIMITIVE_TRUNC && source->kind == TERM_CALL)
            operands[i] = interpret_call(call, source, lane_type(types[i]), wanted & low_mask(lane_bits(type)));
        else
            operands[i] = is_read(source) ? read_term(call, source, 0) : interpret(call, ids[i]);
    }
    /* Which bits of an operand's lane matter is judged by the operation that is applied to it first. */
    for (unsigned i = 0; i < term->operand_count && dependence; i++) {
        const Term *source = term_at(set, ids[i]);
        if (is_read(source))
            dependence->bits[variable_of(set, source)->slot] |=
                demanded_operand_bits(generic_counterpart(definition), i, wanted & low_mask(lane_bits(type)), operands);
    }
    ValueFacts result = apply(call, definition, operands, types, type);
    if (dependence && is_known_constant(&result) && memcmp(before, dependence->lanes, sizeof before) != 0) {
        memcpy(dependence->lanes, before, sizeof before);
        dependence->skips_reads = true;
    }
    return result;
}

static ValueFacts interpret_repeat(Call *call, const Term *term)
{
    const TermId *ids = &call->frame.set->links.items[term->operands];
    ValueFacts *locals = &call->locals[term->value], outer[2];
    uint64_t count = interpret(call, ids[0]).unsigned_max;
    ValueFacts total = interpret(call, ids[1]);
    memcpy(outer, locals, sizeof outer);
    if (count > MAX_UNROLLED_ROUNDS) {
        /* One round, of which nothing is known, stands for all. */
        locals[0] = unknown_facts(32);
        locals[1] = unknown_facts(total.width);
        total = interpret(call, ids[2]);
    }
    for (uint64_t round = 0; round < count && count <= MAX_UNROLLED_ROUNDS; round++) {
        locals[0] = exact_facts(round, 32);
        locals[1] = total;
        total = interpret(call, ids[2]);
    }
    memcpy(locals, outer, sizeof outer);
    return total;
}

static ValueFacts interpret(Call *call, TermId id)
{
    const Term *term = term_at(call->frame.set, id);
    Type type = lane_type(call->frame.types[term->type]);
    if (!(term->traits & (call->run->lane == ALL_LANES ? TERM_READS_INPUT | TERM_READS_LANE : TERM_READS_INPUT))) {
        call->frame.lane = call->run->lane;
        call->frame.is_unknown = false;
        Wide value = evaluate_lane(&call->frame, id);
        if (!call->frame.is_unknown)
            return lane_facts(value, type);
    }
    ValueFacts facts = unknown_facts(lane_bits(type));
    if (call->run->budget-- < 0)
        return facts;
    switch ((TermKind)term->kind) {
    case TERM_VARIABLE:
    case TERM_INDEX:
    case TERM_ACROSS: return read_term(call, term, UINT64_MAX);
    case TERM_BITS: return read_bits(call, term, type);
    case TERM_CALL: return interpret_call(call, term, type, UINT64_MAX);
    case TERM_REPEAT: return interpret_repeat(call, term);
    case TERM_LOCAL:
        return facts.width == call->locals[term->value].width
                   ? call->locals[term->value]
                   : transfer_facts(OP_ZEXT, 0, type, &call->locals[term->value], 1);
    case TERM_LANE:
        facts.unsigned_max =
            facts.width > 64 ? facts.unsigned_max : lane_count(node_type(call->run->fn, call->run->node)) - 1;
        tighten_facts(&facts);
        return facts;
    default: return facts;
    }
}

static const Definition *open_node(Call *call, Run *run, const ValueFacts *operands)
{
    const Function *fn = run->fn;
    const RuleSet *set = fn->module->target->rules;
    const Definition *definition = definition_at(set, node_op(fn, run->node));
    Type types[MAX_OPERANDS];
    if (!definition->value || definition->operand_count != operand_count(fn, run->node))
        return NULL;
    for (unsigned i = 0; i < definition->operand_count; i++)
        types[i] = node_type(fn, operand(fn, run->node, i));
    call->run = run;
    call->arguments = operands;
    call->is_outermost = true;
    return open_operation(&call->frame, set, NULL, definition->number, types, node_type(fn, run->node), false)
               ? definition
               : NULL;
}

ValueFacts definition_facts(const Function *fn, NodeId id, const ValueFacts *operands)
{
    Run run = {fn, id, is_vector(node_type(fn, id)) ? ALL_LANES : 0, NULL, TERM_BUDGET};
    ValueFacts unknown = unknown_facts(lane_bits(node_type(fn, id)));
    Call call;
    const Definition *definition = open_node(&call, &run, operands);
    if (!definition)
        return unknown;
    ValueFacts facts = interpret(&call, definition->value);
    facts = run.budget < 0 ? unknown : facts;
    facts.is_never_poison = !definition->poison && definition->class == CLASS_PURE;
    for (unsigned i = 0; i < definition->operand_count; i++)
        facts.is_never_poison &= operands[i].is_never_poison;
    return facts;
}

/* A bit for the operand whose same lane the term is, if it is one. */
static uint32_t copied_operand(Call *call, TermId id)
{
    const RuleSet *set = call->frame.set;
    const Term *term = term_at(set, id);
    if (term->kind == TERM_VARIABLE)
        return 1U << term->slot;
    bool is_select = term->kind == TERM_CALL && definition_at(set, term->operation)->primitive == PRIMITIVE_SELECT;
    if (!is_select && term->kind != TERM_INDEX)
        return 0;
    ValueFacts key = interpret(call, term_operand(set, term, !is_select));
    if (!is_known_constant(&key))
        return 0;
    if (is_select)
        return copied_operand(call, term_operand(set, term, key.unsigned_min ? 1 : 2));
    return key.unsigned_min == call->run->lane ? 1U << variable_of(set, term)->slot : 0;
}

static bool work_out_dependence(const Function *fn, NodeId id, uint64_t lanes, Dependence *dependence)
{
    /* The operands may be changed for what is found here, so nothing is assumed of them. */
    ValueFacts operands[MAX_OPERANDS];
    bool are_lanes_alike = true;
    for (unsigned i = 0; i < operand_count(fn, id); i++) {
        NodeId source = operand(fn, id, i);
        Type type = node_type(fn, source);
        are_lanes_alike &= is_simple_constant(fn, source) ||
                           (!is_constant(fn, source) && lane_count(type) == lane_count(node_type(fn, id)));
        operands[i] = unknown_facts(lane_bits(type));
        dependence->copied_operands |= (uint32_t)(type == node_type(fn, id)) << i;
    }
    Run run = {fn, id, 0, dependence, 0};
    Call call;
    const Definition *definition = open_node(&call, &run, operands);
    if (!definition || definition->poison || definition->undefined)
        return false;
    dependence->is_constant = true;
    are_lanes_alike &= definition->is_lane_wise;
    for (uint64_t rest = are_lanes_alike ? lanes & -lanes : lanes; rest && run.budget >= 0; rest &= rest - 1) {
        run.lane = (unsigned)__builtin_ctzll(rest);
        run.budget = TERM_BUDGET;
        ValueFacts facts = interpret(&call, definition->value);
        dependence->is_constant &= is_known_constant(&facts);
        dependence->values[run.lane] = facts.unsigned_min;
        dependence->copied_operands &= dependence->copied_operands ? copied_operand(&call, definition->value) : 0;
    }
    for (unsigned i = 0; i < operand_count(fn, id) && are_lanes_alike; i++)
        dependence->lanes[i] = dependence->lanes[i] ? lanes : 0;
    for (unsigned lane = 0; lane < MAX_LANES && are_lanes_alike && dependence->is_constant; lane++)
        dependence->values[lane] = lanes >> lane & 1 ? dependence->values[run.lane] : 0;
    return run.budget >= 0;
}

/* All that a dependence follows from, as words. Returns their number. */
static size_t describe_question(const Function *fn, NodeId id, uint64_t lanes, uint64_t *words)
{
    size_t count = 0;
    words[count++] = pair_key(node_op(fn, id), node_type(fn, id));
    words[count++] = lanes;
    for (unsigned i = 0; i < operand_count(fn, id); i++) {
        NodeId source = operand(fn, id, i);
        Type type = node_type(fn, source);
        unsigned stored = is_simple_constant(fn, source) ? 1 : is_constant(fn, source) ? lane_count(type) : 0;
        words[count++] = pair_key(stored, type);
        for (unsigned lane = 0; lane < stored; lane++) {
            Wide value = constant_lane(fn, source, lane);
            words[count++] = (uint64_t)value;
            if (lane_bits(type) > 64)
                words[count++] = (uint64_t)(value >> 64);
        }
    }
    return count;
}

typedef struct Dependences {
    Table indices; /* by the Name of a question: an index plus one */
    List(const Dependence *) answers;
} Dependences;

const Dependence *trace_dependence(Function *fn, NodeId id, uint64_t lanes)
{
    Module *module = fn->module;
    if (operand_count(fn, id) > MAX_OPERANDS)
        return NULL;
    uint64_t words[2 + MAX_OPERANDS * (1 + 2 * MAX_LANES)];
    Name question = intern(module->names, (const char *)words, describe_question(fn, id, lanes, words) * sizeof *words);
    Dependences *known = module->dependences ? module->dependences : arena_new(&module->arena, Dependences);
    module->dependences = known;
    uint32_t *index = table_slot(&module->arena, &known->indices, question);
    if (!*index) {
        Dependence *dependence = arena_new(&module->arena, Dependence);
        list_push(&module->arena, &known->answers, work_out_dependence(fn, id, lanes, dependence) ? dependence : NULL);
        *index = known->answers.count;
    }
    return known->answers.items[*index - 1];
}
