/* Arithmetic in either unit. A scalar instruction holds one literal. A vector one reads one scalar register or literal,
 * and the literal only as the first source of its short encoding; in exchange, signs and parts of sources are free. */
#include "amdgpu/translate/translate.h"

enum { MAX_SOURCES = 4, FIRST_HALF_PART = 5 };

static bool is_literal(const MachineOperand *source, Type type)
{
    return source->kind == OPERAND_IMMEDIATE && !is_inline_constant(source->immediate, type);
}

static bool are_same_operand(const MachineOperand *first, const MachineOperand *second)
{
    return first->kind == second->kind && first->immediate == second->immediate && first->part == second->part &&
           first->width == second->width;
}

/* ---- The scalar unit ---- */

static void read_scalar_sources(MachineFunction *mf, NodeId id, unsigned count, MachineOperand *sources)
{
    bool has_literal = false;
    for (unsigned i = 0; i < count; i++) {
        NodeId source = operand(mf->fn, id, i);
        Type type = node_type(mf->fn, source);
        unsigned words = word_count(type);
        sources[i] = type == TYPE_I1 ? read_mask(mf, source) : read_node(mf, source);
        if (!is_literal(&sources[i], integer_type(words * WORD_BITS)))
            continue;
        if (has_literal || (words > 1 && (uint64_t)sources[i].immediate > INT32_MAX))
            sources[i] = read_in_bank(mf, source, 0, words, SCALAR_BANK);
        has_literal = true;
    }
}

static Type scalar_type(Type type) { return type == TYPE_I1 || type_bits(type) == 64 ? TYPE_I64 : TYPE_I32; }

static bool is_scalar_comparison(const MachineFunction *mf, NodeId id)
{
    Opcode op = node_op(mf->fn, id);
    return op >= AMDGPU_EQ && op <= AMDGPU_SLE && !has_lane_flag(mf, id, IS_VECTOR);
}

void test_condition(MachineFunction *mf, NodeId condition)
{
    if (is_scalar_comparison(mf, condition)) {
        MachineOperand sources[2];
        read_scalar_sources(mf, condition, 2, sources);
        emit_gpu(mf, node_op(mf->fn, condition), node_type(mf->fn, operand(mf->fn, condition, 0)), IN_SCALAR_UNIT,
                 sources, 2);
    } else {
        MachineOperand mask = read_mask(mf, condition);
        EMIT_MASK(mf, AMDGPU_AND, physical(TEMPORARY, 2, WRITES), exec_mask(READS), mask);
    }
}

static void translate_scalar(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    if (is_scalar_comparison(mf, id)) {
        test_condition(mf, id);
        EMIT_MASK(mf, AMDGPU_CNDMASK, writing(result), immediate(-1), immediate(0));
        return;
    }
    unsigned count = op == AMDGPU_CNDMASK ? 2 : operand_count(fn, id);
    MachineOperand operands[1 + MAX_SOURCES] = {writing(result)};
    read_scalar_sources(mf, id, count, operands + 1);
    Type type = scalar_type(node_type(fn, operand(fn, id, 0)));
    if (op == AMDGPU_CNDMASK) {
        test_condition(mf, operand(fn, id, 2));
        EMIT_GPU(mf, op, type, IN_SCALAR_UNIT, operands[0], operands[2], operands[1]);
    } else {
        emit_gpu(mf, op, type, IN_SCALAR_UNIT, operands, count + 1);
    }
}

/* ---- Sources of the vector unit ---- */

typedef struct {
    NodeId node; /* that the operand reads whole, or else NO_NODE */
    Type type;
    MachineOperand operand;
} Source;

typedef struct {
    Opcode op;
    uint32_t detail;
    unsigned count, word;
    Source sources[MAX_SOURCES];
} VectorOperation;

static NodeId strip_signs(const MachineFunction *mf, NodeId id, uint8_t *modifiers)
{
    for (;; id = operand(mf->fn, id, 0)) {
        if (is_foldable(mf, id, AMDGPU_FNEG))
            *modifiers ^= *modifiers & ABSOLUTE ? 0 : NEGATED;
        else if (is_foldable(mf, id, AMDGPU_FABS) && !is_vector(node_type(mf->fn, id)))
            *modifiers |= ABSOLUTE;
        else if (!is_foldable(mf, id, AMDGPU_QUIET))
            return id;
    }
}

/* If the node only extracts a byte or a half of a word and extends it, returns the field's width. */
static unsigned find_field(const MachineFunction *mf, NodeId id, Part *field, bool *is_signed)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    *is_signed = op == AMDGPU_SBFE || op == AMDGPU_ASHR || op == AMDGPU_SIGN_EXTEND;
    if (!is_foldable(mf, id, op) || !has_lane_flag(mf, id, IS_VECTOR) || operand_count(fn, id) == 0 ||
        is_vector(node_type(fn, id)))
        return 0;
    *field = (Part){operand(fn, id, 0), 0};
    if (op == AMDGPU_ZERO_EXTEND || op == AMDGPU_SIGN_EXTEND)
        return is_extended(mf, field->node, *is_signed) ? 0 : lane_bits(node_type(fn, field->node));
    if (operand_count(fn, id) < 2 || !is_constant(fn, operand(fn, id, 1)) ||
        !is_constant(fn, operand(fn, id, operand_count(fn, id) - 1)))
        return 0;
    uint64_t second = fn->nodes[operand(fn, id, 1)].immediate, width = 0;
    if (op == AMDGPU_AND)
        return second == 0xff ? 8 : second == 0xffff ? HALF_BITS : 0;
    if (op == AMDGPU_UBFE || op == AMDGPU_SBFE)
        width = fn->nodes[operand(fn, id, 2)].immediate;
    else if (op == AMDGPU_LSHR || op == AMDGPU_ASHR)
        width = lane_bits(node_type(fn, id)) - second;
    field->bit = second;
    return (width == 8 || width == HALF_BITS) && second % width == 0 && second < WORD_BITS ? width : 0;
}

static bool read_field(MachineFunction *mf, NodeId id, Source *source)
{
    Part field;
    bool is_signed;
    Part whole = trace_part(mf, (Part){id, 0}, type_bits(source->type));
    unsigned width = is_integer(source->type) && whole.bit == 0 && type_bits(node_type(mf->fn, whole.node)) <= WORD_BITS
                         ? find_field(mf, whole.node, &field, &is_signed)
                         : 0;
    if (width >= type_bits(source->type) && field.bit == 0)
        return false;
    /* A sign that fills only a half, which is then extended with zeros, must not fill the word. */
    if (width && is_signed && type_bits(node_type(mf->fn, whole.node)) < type_bits(source->type))
        return false;
    if (width) {
        field = trace_part(mf, field, width);
    } else if (whole.bit % WORD_BITS != 0 && type_bits(source->type) < WORD_BITS) {
        field = whole;
        width = type_bits(source->type);
        is_signed = false;
    }
    if (!width || is_constant(mf->fn, field.node) || node_op(mf->fn, field.node) == OP_POISON)
        return false;
    source->operand = read_words(mf, field.node, field.bit / WORD_BITS, 1);
    unsigned part = (width == 8 ? 1 : FIRST_HALF_PART) + field.bit % WORD_BITS / width;
    source->operand.modifiers = part << PART_SHIFT | (is_signed ? SIGN_EXTENDED : 0);
    return true;
}

/* Each lane of a packed source may be either half of its register, or of its pair. */
static bool read_packed(MachineFunction *mf, NodeId id, Source *source)
{
    unsigned width = lane_bits(source->type), words = word_count(source->type), both = 2 * width;
    Part low = trace_part(mf, (Part){id, 0}, width), high = trace_part(mf, (Part){id, width}, width);
    int64_t first, second;
    if (is_constant_part(mf, low, width, &first)) {
        if (!is_constant_part(mf, high, width, &second) || first != second ||
            !is_inline_constant(first, lane_type(source->type)))
            return false;
        source->operand = immediate(first);
        source->operand.modifiers = HIGH_FROM_LOW;
        source->type = lane_type(source->type);
        return true;
    }
    if (low.node != high.node || (low.bit | high.bit) % width != 0 || low.bit / both != high.bit / both ||
        (low.bit / both + 1) * words > word_count(node_type(mf->fn, low.node)))
        return false;
    source->operand = read_words(mf, low.node, low.bit / both * words, words);
    source->operand.modifiers = (low.bit % both ? LOW_FROM_HIGH : 0) | (high.bit % both ? 0 : HIGH_FROM_LOW);
    return true;
}

static bool has_short_encoding(const Function *fn, NodeId id)
{
    unsigned traits = info_of(node_op(fn, id))->traits;
    Type type = node_type(fn, operand(fn, id, 0));
    if (traits & BY_WORDS)
        return traits & IS_SHORT;
    return !is_vector(type) && (traits & IS_SHORT || (traits & IS_SHORT_AT_16 && lane_bits(type) <= HALF_BITS)) &&
           (lane_bits(type) < 64 || operand_count(fn, id) == 1 || node_type(fn, id) == TYPE_I1);
}

static bool can_select_parts(const Function *fn, NodeId id)
{
    for (uint32_t i = 0; i < operand_count(fn, id); i++) {
        NodeId source = operand(fn, id, i);
        Type type = node_type(fn, source);
        if (type_bits(type) > WORD_BITS ||
            (is_constant(fn, source) && has_one_use(fn, source) &&
             (is_vector(type) || !is_inline_constant(signed_constant(fn, source), type))))
            return false;
    }
    return has_short_encoding(fn, id) && type_bits(node_type(fn, id)) <= WORD_BITS;
}

static Source fetch_source(MachineFunction *mf, NodeId user, unsigned index, VectorOperation *operation)
{
    NodeId id = operand(mf->fn, user, index);
    unsigned traits = info_of(operation->op)->traits;
    Source source = {.type = node_type(mf->fn, id)};
    if (source.type == TYPE_I1) {
        source.operand = in_bank(mf, read_mask(mf, id), 2, SCALAR_BANK);
        return source;
    }
    uint8_t signs = 0;
    if (is_float(source.type) && (traits & TAKES_SIGNS || (operation->op == AMDGPU_CNDMASK && source.type == TYPE_F32)))
        id = strip_signs(mf, id, &signs);
    if (can_select_parts(mf->fn, user) && read_field(mf, id, &source)) {
        operation->detail |= SELECTS_PARTS;
    } else if (!(operation->detail & IS_PACKED) || !read_packed(mf, id, &source)) {
        unsigned words = traits & BY_WORDS ? 1 : word_count(source.type);
        source.node = words == word_count(source.type) ? id : NO_NODE;
        source.operand = read_words(mf, id, operation->word, words);
        source.type = traits & BY_WORDS ? TYPE_I32 : source.type;
    }
    source.operand.modifiers |= signs;
    return source;
}

/* An inline constant would fill only one lane of a pair. */
static bool is_costly_constant(const Source *source)
{
    return is_vector(source->type) ? source->operand.kind == OPERAND_IMMEDIATE
                                   : is_literal(&source->operand, source->type);
}

static void move_source(MachineFunction *mf, Source *source, unsigned bank)
{
    unsigned words = type_bits(source->type) > WORD_BITS ? 2 : 1, modifiers = source->operand.modifiers;
    source->operand.modifiers = 0;
    source->operand = source->node && is_constant(mf->fn, source->node) ? read_in_bank(mf, source->node, 0, words, bank)
                                                                        : in_bank(mf, source->operand, words, bank);
    source->operand.modifiers = modifiers;
}

/* Returns whether a literal stays in the instruction. Masks are served first, since they cannot move. */
static bool share_constant_bus(MachineFunction *mf, VectorOperation *operation, bool may_hold_literal)
{
    MachineOperand on_bus = info_of(operation->op)->traits & READS_FLAG ? physical(VCC, 2, READS) : (MachineOperand){0};
    for (unsigned i = 0; i < operation->count; i++)
        if (operation->sources[i].type == TYPE_I1)
            on_bus = operation->sources[i].operand;
    if (may_hold_literal && is_costly_constant(&operation->sources[0]))
        return true;
    for (unsigned i = 0; i < operation->count; i++) {
        Source *source = &operation->sources[i];
        for (unsigned k = 0; k < i && is_costly_constant(source); k++)
            if (source->node && source->node == operation->sources[k].node &&
                source->operand.modifiers == operation->sources[k].operand.modifiers)
                source->operand = operation->sources[k].operand;
        if (is_costly_constant(source))
            move_source(mf, source, on_bus.kind ? VECTOR_BANK : SCALAR_BANK);
        if (source->operand.kind != OPERAND_REGISTER || is_vector_operand(mf, &source->operand))
            continue;
        if (!on_bus.kind)
            on_bus = source->operand;
        else if (!are_same_operand(&on_bus, &source->operand))
            move_source(mf, source, VECTOR_BANK);
    }
    return false;
}

static void swap_sources(VectorOperation *operation)
{
    Source first = operation->sources[0];
    operation->sources[0] = operation->sources[1];
    operation->sources[1] = first;
}

/* The short encoding wants a vector register second. Returns whether it can then be used with a literal. */
static bool arrange_for_short_encoding(MachineFunction *mf, VectorOperation *operation)
{
    Source *sources = operation->sources;
    bool is_commutative = operation_of(mf->fn->module, operation->op)->is_commutative;
    if (operation->count == 2 && !is_vector_operand(mf, &sources[1].operand) &&
        is_vector_operand(mf, &sources[0].operand) && (is_commutative || info_of(operation->op)->reversed)) {
        swap_sources(operation);
        operation->detail |= is_commutative ? 0 : IS_REVERSED;
    }
    const Source *last = &sources[operation->count - 1];
    return !(operation->detail & (IS_CLAMPED | SELECTS_PARTS)) && !sources[0].operand.modifiers &&
           !last->operand.modifiers && type_bits(sources[0].type) <= WORD_BITS &&
           (operation->count == 1 || is_vector_operand(mf, &last->operand));
}

/* v_fma_f32 has a twin for a literal factor and one for a literal addend. */
static bool choose_literal_fma(const MachineFunction *mf, VectorOperation *operation)
{
    if (operation->op != AMDGPU_FMA || operation->sources[0].type != TYPE_F32 || operation->detail & IS_CLAMPED)
        return false;
    unsigned literal = is_costly_constant(&operation->sources[1]) ? 1 : 2;
    for (unsigned i = 0; i < operation->count; i++) {
        const Source *source = &operation->sources[i];
        if (source->operand.modifiers ||
            !(i == literal ? is_costly_constant(source) : is_vector_operand(mf, &source->operand)))
            return false;
    }
    operation->op = literal == 1 ? GPU_FMA_LITERAL_FACTOR : GPU_FMA_LITERAL_ADDEND;
    return true;
}

/* A constant's bits would mean something else at 64 bits, unless it is a small integer. */
static void widen_addend(MachineFunction *mf, MachineOperand *addend)
{
    if (addend->kind == OPERAND_IMMEDIATE && is_inline_constant(addend->immediate, TYPE_I64))
        return;
    MachineOperand halves[] = {*addend, {0}};
    *addend = reading(new_value(mf, VECTOR_BANK, 2));
    collect(mf, addend->value, halves, 2);
}

static void translate_vector_word(MachineFunction *mf, NodeId id, Value result, unsigned word, bool is_clamped)
{
    const Function *fn = mf->fn;
    unsigned traits = info_of(node_op(fn, id))->traits;
    Type type = node_type(fn, operand(fn, id, 0));
    VectorOperation operation = {.op = node_op(fn, id), .detail = lane_bits(node_type(fn, id)), .word = word};
    operation.detail |=
        (is_clamped || traits & SATURATES ? IS_CLAMPED : 0) | (is_vector(type) && !(traits & BY_WORDS) ? IS_PACKED : 0);
    operation.count = operand_count(fn, id) - !!(traits & (READS_FLAG | ENDS_WITH_TABLE));
    for (unsigned i = 0; i < operation.count; i++)
        operation.sources[i] = fetch_source(mf, id, i, &operation);
    if (traits & COUNT_COMES_FIRST)
        swap_sources(&operation);
    bool holds_literal =
        choose_literal_fma(mf, &operation) ||
        share_constant_bus(mf, &operation, has_short_encoding(fn, id) && arrange_for_short_encoding(mf, &operation));

    Value written = traits & IS_LOW_HALF ? new_value(mf, VECTOR_BANK, 2) : result;
    if (traits & IS_LOW_HALF)
        widen_addend(mf, &operation.sources[2].operand);
    MachineOperand operands[3 + MAX_SOURCES] = {writing(written)};
    unsigned count = 1;
    if (holds_literal && node_type(fn, id) == TYPE_I1)
        operands[0] = fixed_in(operands[0], VCC);
    if (traits & WRITES_FLAG) {
        Value flag = table_get(&gpu_of(mf)->operands->companions, id);
        operands[count++] = flag ? fixed_in(writing(flag), VCC) : writing(new_value(mf, SCALAR_BANK, 2));
    }
    /* The instruction tells which of the other two its first source is by the register. */
    if (operation.op == AMDGPU_DIV_SCALE)
        operation.sources[0] = operation.sources[operand(fn, id, 0) == operand(fn, id, 1) ? 1 : 2];
    for (unsigned i = 0; i < operation.count; i++)
        operands[count++] = operation.sources[i].operand;
    NodeId last = operand(fn, id, operand_count(fn, id) - 1);
    if (traits & READS_FLAG) {
        value_of(mf, last);
        operands[count++] = fixed_in(reading(companion_of(mf, last, scalar_class(2))), VCC);
    } else if (traits & ENDS_WITH_TABLE) {
        operands[count++] = read_node(mf, last);
    }
    emit_gpu(mf, operation.op, traits & BY_WORDS ? TYPE_I32 : lane_type(type), operation.detail, operands, count);
    if (written != result)
        copy_into(mf, result, part_of(reading(written), 0, 1));
}

void gpu_translate_arithmetic(MachineFunction *mf, NodeId id, Value result)
{
    unsigned words = class_of(mf, result).width;
    if (!has_lane_flag(mf, id, IS_VECTOR) || node_type(mf->fn, operand(mf->fn, id, 0)) == TYPE_I1) {
        translate_scalar(mf, id, result);
    } else if (words == 1 || !(info_of(node_op(mf->fn, id))->traits & BY_WORDS)) {
        translate_vector_word(mf, id, result, 0, false);
    } else {
        MachineOperand parts[MAX_TUPLE_WORDS];
        for (unsigned i = 0; i < words; i++) {
            parts[i] = reading(new_value(mf, VECTOR_BANK, 1));
            translate_vector_word(mf, id, parts[i].value, i, false);
        }
        collect(mf, result, parts, words);
    }
}

void gpu_translate_clamp(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    NodeId clamped = operand(fn, id, 0);
    Opcode op = node_op(fn, clamped);
    if (op >= OP_GENERIC_COUNT && info_of(op)->traits & TAKES_CLAMP && has_one_use(fn, clamped) &&
        is_foldable(mf, clamped, op)) {
        translate_vector_word(mf, clamped, result, 0, true);
        return;
    }
    uint8_t signs = 0;
    Type type = node_type(fn, id);
    MachineOperand source = read_in_bank(mf, strip_signs(mf, clamped, &signs), 0, word_count(type), VECTOR_BANK);
    source.modifiers = signs;
    EMIT_GPU(mf, AMDGPU_FMAX, type, is_vector(type) ? IS_CLAMPED | IS_PACKED : IS_CLAMPED, writing(result), source,
             source);
}

void emit_word_operation(MachineFunction *mf, Opcode op, Value result, MachineOperand first, MachineOperand second)
{
    if (class_of(mf, result).bank == SCALAR_BANK) {
        first = in_bank(mf, first, 1, SCALAR_BANK);
        EMIT_SCALAR(mf, op, writing(result), first, second);
    } else {
        first = in_bank(mf, first, 1, VECTOR_BANK);
        EMIT_VECTOR(mf, op, writing(result), second, first);
    }
}

/* ---- 64-bit sums ---- */

static void add_in_vector_unit(MachineFunction *mf, NodeId id, Value result)
{
    VectorOperation operation = {.op = AMDGPU_LSHL_ADD64, .count = 2};
    for (unsigned i = 0; i < 2; i++)
        operation.sources[i] = fetch_source(mf, id, i, &operation);
    share_constant_bus(mf, &operation, false);
    EMIT_VECTOR(mf, operation.op, writing(result), operation.sources[0].operand, immediate(0),
                operation.sources[1].operand);
}

void gpu_translate_carry_chain(MachineFunction *mf, NodeId id, Value result)
{
    unsigned bank = class_of(mf, result).bank;
    bool is_sum = node_op(mf->fn, id) == AMDGPU_ADD64;
    if (bank == VECTOR_BANK && is_sum) {
        add_in_vector_unit(mf, id, result);
        return;
    }
    /* All four words are fetched first, since that may change scc. The borrow takes up the vector unit's scalar source.
     */
    MachineOperand words[2][2], halves[2];
    for (unsigned half = 0; half < 2; half++) {
        halves[half] = reading(new_value(mf, bank, 1));
        for (unsigned i = 0; i < 2; i++) {
            MachineOperand word = read_words(mf, operand(mf->fn, id, i), half, 1);
            bool fits = word.kind == OPERAND_IMMEDIATE
                            ? !is_literal(&word, TYPE_I32) ||
                                  (bank == SCALAR_BANK && (i == 0 || !is_literal(&words[half][0], TYPE_I32)))
                            : half == 0 && (i == 0 || is_vector_operand(mf, &words[0][0]));
            words[half][i] = fits ? word : in_bank(mf, word, 1, bank);
        }
    }
    if (bank == SCALAR_BANK) {
        EMIT_SCALAR(mf, is_sum ? GPU_ADD_LOW : GPU_SUB_LOW, writing(halves[0].value), words[0][0], words[0][1]);
        EMIT_SCALAR(mf, is_sum ? GPU_ADD_HIGH : GPU_SUB_HIGH, writing(halves[1].value), words[1][0], words[1][1]);
    } else {
        Value borrow = new_value(mf, SCALAR_BANK, 2);
        EMIT_VECTOR(mf, GPU_SUB_LOW, writing(halves[0].value), writing(borrow), words[0][0], words[0][1]);
        EMIT_VECTOR(mf, GPU_SUB_HIGH, writing(halves[1].value), writing(new_value(mf, SCALAR_BANK, 2)), words[1][0],
                    words[1][1], reading(borrow));
    }
    collect(mf, result, halves, 2);
}

/* ---- Matrix products ---- */

/* The operands are the result, A, B and C; the two scales, if any; and then the constants, in their order. A result
 * of more than four registers may not overlap an input, unless it is C exactly. */
void gpu_translate_matrix_product(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    bool is_scaled = is_scaled_product(node_op(fn, id));
    gpu_of(mf)->has_matrix_products = true;
    MachineOperand operands[1 + MAX_BUILTIN_PARAMETERS] = {writing(result)};
    unsigned count = 1;
    for (unsigned i = 0; i < 2; i++) {
        NodeId input = operand(fn, id, i);
        unsigned words =
            is_scaled ? format_words(fn->nodes[operand(fn, id, 3 + i)].immediate) : word_count(node_type(fn, input));
        operands[count++] = read_in_bank(mf, input, 0, words, VECTOR_BANK);
    }
    NodeId sums = operand(fn, id, 2);
    if (is_constant_equal_to(fn, sums, 0)) {
        operands[0].flags |= IS_EARLY;
        operands[count++] = immediate(0);
    } else {
        unsigned words = class_of(mf, result).width;
        Value copy = new_value(mf, VECTOR_BANK, words);
        copy_into(mf, copy, read_in_bank(mf, sums, 0, words, VECTOR_BANK));
        operands[count++] = with_flags(reading(copy), words > MAX_ACCESS_WORDS ? IS_TIED : IS_HINTED);
    }
    for (unsigned i = 6; i < operand_count(fn, id); i += 2)
        operands[count++] = read_in_bank(mf, operand(fn, id, i), 0, 1, VECTOR_BANK);
    for (unsigned i = 3; i < operand_count(fn, id); i += i < 5 ? 1 : 2)
        operands[count++] = read_node(mf, operand(fn, id, i));
    emit_gpu(mf, node_op(fn, id), node_type(fn, operand(fn, id, 0)), 0, operands, count);
}
