/* Operands as parts of registers. Truncations, bitcasts, shuffles and the like make no code while their users can name
 * the registers that the bits are already in; a tuple is put together only for a user that needs it whole. */
#include "amdgpu/translate/translate.h"

enum { MAX_TRACED_STEPS = 100, MAX_EXTENSION_DEPTH = 3 };

/* ---- Tracing ---- */

static bool step_through_shuffle(const Function *fn, Part *part, unsigned count)
{
    NodeId mask = operand(fn, part->node, 2);
    unsigned width = lane_bits(node_type(fn, part->node)),
             lanes = lane_count(node_type(fn, operand(fn, part->node, 0)));
    unsigned first = part->bit / width, source = constant_lane(fn, mask, first) % (2 * lanes);
    for (unsigned lane = first + 1; lane * width < part->bit + count; lane++)
        if (constant_lane(fn, mask, lane) != source + lane - first || (source + lane - first) % lanes == 0)
            return false;
    *part = (Part){operand(fn, part->node, source / lanes), source % lanes * width + part->bit % width};
    return true;
}

/* Moves the part to one operand of its node, if all the bits come from there unchanged. */
static bool step_back(const MachineFunction *mf, Part *part, unsigned count)
{
    const Function *fn = mf->fn;
    NodeId id = part->node;
    unsigned width = lane_bits(node_type(fn, id)), index = 0, bit = part->bit;
    switch (node_op(fn, id)) {
    case OP_TRUNC:
    case OP_BITCAST:
    case AMDGPU_QUIET:
    case AMDGPU_LOW: break;
    case AMDGPU_HIGH: bit += WORD_BITS; break;
    case OP_EXTRACT:
        bit += fn->nodes[operand(fn, id, 1)].immediate % lane_count(node_type(fn, operand(fn, id, 0))) * width;
        break;
    case OP_SHUFFLE: return step_through_shuffle(fn, part, count);
    case AMDGPU_PAIR:
        width = WORD_BITS;
        index = bit / WORD_BITS;
        __attribute__((fallthrough));
    case OP_SPLAT:
        bit %= width;
        if (bit + count > width)
            return false;
        break;
    case OP_INSERT: {
        uint64_t start = fn->nodes[operand(fn, id, 2)].immediate * width;
        index = bit + count > start && bit < start + width;
        if (index && (bit < start || bit - start + count > width))
            return false;
        bit -= index ? start : 0;
        break;
    }
    case AMDGPU_ZERO_EXTEND:
    case AMDGPU_SIGN_EXTEND:
        /* From here on the part is wider than its node, and ends at the register that holds the node. */
        if (bit != 0 || !is_extended(mf, operand(fn, id, 0), node_op(fn, id) == AMDGPU_SIGN_EXTEND))
            return false;
        break;
    default: return false;
    }
    *part = (Part){operand(fn, id, index), bit};
    return true;
}

Part trace_part(const MachineFunction *mf, Part part, unsigned count)
{
    const Function *fn = mf->fn;
    Part exact = part;
    for (unsigned steps = 0; steps < MAX_TRACED_STEPS; steps++) {
        unsigned size = type_bits(node_type(fn, part.node));
        if (size < count || has_lane_flag(mf, part.node, ESCAPES))
            break;
        if (size == count)
            exact = part;
        /* Bits that are scattered are better put together by a node of just their size than by a larger one. */
        if (!step_back(mf, &part, count))
            return only_moves_bits(node_op(fn, part.node)) ? exact : part;
    }
    return part;
}

bool is_constant_part(const MachineFunction *mf, Part part, unsigned count, int64_t *value)
{
    const Function *fn = mf->fn;
    uint8_t bytes[MAX_TUPLE_WORDS * WORD_BYTES + sizeof *value] = {0};
    if (count > 64 || (!is_constant(fn, part.node) && node_op(fn, part.node) != OP_POISON))
        return false;
    if (is_constant(fn, part.node))
        constant_to_bytes(fn, part.node, bytes);
    memcpy(value, bytes + part.bit / 8, sizeof *value);
    *value = sign_extend(*value, count);
    return true;
}

static bool is_extended_within(const MachineFunction *mf, NodeId id, bool is_signed, unsigned depth)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, id);
    if (op == OP_PARAMETER)
        return gpu_of(mf)->operands->parameter_flags[fn->nodes[id].immediate] &
               (is_signed ? PASS_SIGN_EXTENDED : PASS_ZERO_EXTENDED);
    if (op == OP_LOAD)
        return loads_with_sign(mf, id) == is_signed;
    if (op == OP_CONSTANT)
        return depth > 0 && (is_signed || signed_constant(fn, id) >= 0);
    if (op < OP_GENERIC_COUNT || is_vector(type))
        return false;
    if (op == AMDGPU_AND || op == AMDGPU_OR || op == AMDGPU_XOR || op == AMDGPU_CNDMASK) {
        unsigned count = 0;
        for (unsigned i = 0; i < 2 && depth < MAX_EXTENSION_DEPTH; i++)
            count += is_extended_within(mf, operand(fn, id, i), is_signed, depth + 1);
        return count >= (op == AMDGPU_AND && !is_signed ? 1U : 2U);
    }
    if (op == AMDGPU_BITOP3) {
        bool is_extension =
            depth < MAX_EXTENSION_DEPTH && (is_signed || !(fn->nodes[operand(fn, id, 3)].immediate & 1));
        for (unsigned i = 0; i < 3 && is_extension; i++)
            is_extension = is_extended_within(mf, operand(fn, id, i), is_signed, depth + 1);
        return is_extension;
    }
    /* The 16-bit instructions that have a short encoding clear the upper half. But logic may read a signed byte in
     * place of a shift, and that fills it. */
    if (op == AMDGPU_ASHR && depth > 0)
        return false;
    unsigned traits = info_of(op)->traits;
    return !is_signed && lane_bits(type) == HALF_BITS &&
           (traits & (IS_SHORT | IS_SHORT_AT_16) || op == AMDGPU_UADDSAT || op == AMDGPU_USUBSAT) &&
           !(traits & BY_WORDS) && has_lane_flag(mf, id, IS_VECTOR);
}

bool is_extended(const MachineFunction *mf, NodeId id, bool is_signed)
{
    return is_extended_within(mf, id, is_signed, 0);
}

/* ---- Reading ---- */

Value companion_of(MachineFunction *mf, NodeId id, RegisterClass register_class)
{
    Value *companion = table_slot(mf->arena, &gpu_of(mf)->operands->companions, id);
    if (!*companion)
        *companion = create_value(mf, register_class);
    return *companion;
}

static bool is_tuple_part(const MachineFunction *mf, Part part, unsigned count)
{
    RegisterClass wanted = has_lane_flag(mf, part.node, IS_VECTOR) ? vector_class(count) : scalar_class(count);
    return part.bit % (wanted.alignment * WORD_BITS) == 0;
}

/* A part of what is only being put together is better put together alone. */
static bool is_whole_or_made(const Function *fn, Part part, unsigned count)
{
    return !only_moves_bits(node_op(fn, part.node)) || type_bits(node_type(fn, part.node)) == count;
}

static MachineOperand registers_of(MachineFunction *mf, Part part, unsigned count)
{
    Value value = value_of(mf, part.node);
    return class_of(mf, value).width == count ? reading(value) : part_of(reading(value), part.bit / WORD_BITS, count);
}

MachineOperand read_words(MachineFunction *mf, NodeId id, unsigned first, unsigned count)
{
    unsigned size = type_bits(node_type(mf->fn, id)), bits = size < WORD_BITS ? size : count * WORD_BITS;
    Part own = {id, first * WORD_BITS}, part = trace_part(mf, own, bits);
    int64_t constant;
    if (is_constant_part(mf, part, bits, &constant))
        return immediate(constant);
    if (part.bit % WORD_BITS != 0)
        part = own;
    if (is_tuple_part(mf, part, count) && (count == 1 || is_whole_or_made(mf->fn, part, bits)))
        return registers_of(mf, part, count);
    Value tuple = new_value(mf, has_lane_flag(mf, part.node, IS_VECTOR) ? VECTOR_BANK : SCALAR_BANK, count);
    gather_words(mf, id, first, tuple);
    return reading(tuple);
}

MachineOperand read_mask(MachineFunction *mf, NodeId id)
{
    if (is_constant(mf->fn, id) || node_op(mf->fn, id) == OP_POISON)
        return immediate(-is_constant_equal_to(mf->fn, id, 1));
    Value value = value_of(mf, id);
    if (class_of(mf, value).bank == SCALAR_BANK)
        return reading(value);
    Value mask = new_value(mf, SCALAR_BANK, 2);
    EMIT_VECTOR(mf, AMDGPU_NE, writing(mask), immediate(0), reading(value));
    return reading(mask);
}

void copy_into(MachineFunction *mf, Value result, MachineOperand source)
{
    unsigned count = class_of(mf, result).width;
    if (source.kind == OPERAND_IMMEDIATE) {
        emit_move(mf, writing(result), source);
    } else if (class_of(mf, result).bank == VECTOR_BANK || !is_vector_operand(mf, &source)) {
        EMIT(mf, MACHINE_COPY, TYPE_VOID, writing(result), source);
    } else {
        MachineOperand words[MAX_TUPLE_WORDS];
        for (unsigned i = 0; i < count; i++) {
            words[i] = reading(count == 1 ? result : new_value(mf, SCALAR_BANK, 1));
            EMIT_VECTOR(mf, AMDGPU_READFIRSTLANE, writing(words[i].value), part_of(source, i, 1));
        }
        if (count > 1)
            collect(mf, result, words, count);
    }
}

MachineOperand in_bank(MachineFunction *mf, MachineOperand source, unsigned count, unsigned bank)
{
    if (source.kind == OPERAND_REGISTER && is_vector_operand(mf, &source) == (bank == VECTOR_BANK))
        return source;
    Value copy = new_value(mf, bank, count);
    copy_into(mf, copy, source);
    return reading(copy);
}

MachineOperand read_in_bank(MachineFunction *mf, NodeId id, unsigned first, unsigned count, unsigned bank)
{
    const Function *fn = mf->fn;
    if (is_constant(fn, id) && count == word_count(node_type(fn, id))) {
        /* The constant's own node has been shared, and hoisted out of loops. */
        Value scalar = value_of(mf, id);
        return reading(bank == SCALAR_BANK ? scalar : companion_of(mf, id, vector_class(count)));
    }
    if (count == 1 || !only_moves_bits(node_op(fn, id)) || has_lane_flag(mf, id, IS_VECTOR) || bank == SCALAR_BANK)
        return in_bank(mf, read_words(mf, id, first, count), count, bank);
    Value tuple = new_value(mf, bank, count);
    gather_words(mf, id, first, tuple);
    return reading(tuple);
}

/* ---- Putting together ---- */

/* The words of one value in their order become that value, which can then be made in place. Returns the new count. */
static unsigned join_runs(const MachineFunction *mf, const MachineOperand *parts, unsigned count, MachineOperand *runs)
{
    unsigned run_count = 0;
    for (unsigned i = 0, length; i < count; i += length) {
        unsigned width = names_value(&parts[i]) ? class_of(mf, parts[i].value).width : 0;
        for (length = 0; length < width && i + length < count; length++) {
            const MachineOperand *part = &parts[i + length];
            if (!names_value(part) || part->value != parts[i].value || part->part != length || part->width != 1)
                break;
        }
        bool is_whole = length > 1 && length == width;
        runs[run_count++] = is_whole ? reading(parts[i].value) : parts[i];
        length = is_whole ? length : 1;
    }
    return run_count;
}

void collect(MachineFunction *mf, Value result, const MachineOperand *parts, unsigned count)
{
    MachineOperand operands[1 + MAX_TUPLE_WORDS] = {writing(result)}, runs[MAX_TUPLE_WORDS];
    count = join_runs(mf, parts, count, runs);
    parts = runs;
    if (count == 1) {
        copy_into(mf, result, parts[0]);
        return;
    }
    for (unsigned i = 0; i < count; i++) {
        if (parts[i].kind == OPERAND_NONE) {
            operands[i + 1] = reading(new_value(mf, class_of(mf, result).bank, 1));
            EMIT(mf, MACHINE_UNDEFINED, TYPE_VOID, writing(operands[i + 1].value));
            continue;
        }
        bool is_constant_word = parts[i].kind == OPERAND_IMMEDIATE;
        operands[i + 1] =
            in_bank(mf, parts[i], is_constant_word ? 1 : operand_width(mf, &parts[i]), class_of(mf, result).bank);
        /* A value that can be recomputed is not coalesced, and this one belongs in the tuple. */
        if (is_constant_word)
            (mf->before ? mf->before->previous : mf->block->last)->flags = 0;
    }
    emit(mf, MACHINE_COLLECT, TYPE_VOID, operands, count + 1);
}

void gather_words(MachineFunction *mf, NodeId id, unsigned first, Value result)
{
    MachineOperand words[MAX_TUPLE_WORDS];
    unsigned count = class_of(mf, result).width;
    for (unsigned i = 0; i < count; i++)
        words[i] = read_words(mf, id, first + i, 1);
    collect(mf, result, words, count);
}

/* As trace_part, from inside the node that is being translated. */
static bool trace_own_part(const MachineFunction *mf, NodeId id, unsigned bit, unsigned count, Part *part)
{
    *part = (Part){id, bit};
    if (!step_back(mf, part, count))
        return false;
    *part = trace_part(mf, *part, count);
    return true;
}

typedef struct {
    MachineOperand word;
    bool is_high, is_poison, is_alone; /* is_alone: the rest of the word is zero */
} Half;

static Half read_half(MachineFunction *mf, Part part)
{
    int64_t constant;
    if (is_constant_part(mf, part, HALF_BITS, &constant))
        return (Half){immediate(constant & 0xffff), false, node_op(mf->fn, part.node) == OP_POISON, true};
    bool is_alone = type_bits(node_type(mf->fn, part.node)) == HALF_BITS && is_extended(mf, part.node, false);
    return (Half){registers_of(mf, part, 1), part.bit % WORD_BITS != 0, false, is_alone};
}

static bool is_zero(Half half) { return half.word.kind == OPERAND_IMMEDIATE && half.word.immediate == 0; }

/* The half alone, at the bottom or the top of a word. */
static MachineOperand isolated(MachineFunction *mf, unsigned bank, Half half, bool goes_high)
{
    if (half.word.kind == OPERAND_IMMEDIATE)
        return immediate((int32_t)((uint32_t)half.word.immediate << goes_high * HALF_BITS));
    if (half.is_alone && !goes_high)
        return half.word;
    Value word = new_value(mf, bank, 1);
    Opcode op = half.is_high == goes_high ? AMDGPU_AND : goes_high ? AMDGPU_SHL : AMDGPU_LSHR;
    emit_word_operation(mf, op, word, half.word,
                        immediate(op != AMDGPU_AND ? HALF_BITS
                                  : goes_high      ? -0x10000
                                                   : 0xffff));
    return reading(word);
}

static Value selector_value(MachineFunction *mf, unsigned high_halves)
{
    Value *value = &gpu_of(mf)->operands->selectors[high_halves];
    if (!*value)
        *value = new_value(mf, SCALAR_BANK, 1);
    return *value;
}

/* The allocator makes these where they are first needed. */
void define_selectors(MachineFunction *mf)
{
    static const int32_t selectors[] = {0x05040100, 0x07060100, 0x07060302};
    for (size_t i = 0; i < COUNT_OF(selectors); i++)
        if (gpu_of(mf)->operands->selectors[i])
            emit_move(mf, writing(gpu_of(mf)->operands->selectors[i]), immediate(selectors[i]));
}

static MachineOperand join_halves(MachineFunction *mf, unsigned bank, Half low, Half high)
{
    bool has_constant = low.word.kind == OPERAND_IMMEDIATE || high.word.kind == OPERAND_IMMEDIATE;
    if (low.word.kind == OPERAND_IMMEDIATE && high.word.kind == OPERAND_IMMEDIATE)
        return immediate((int32_t)(low.word.immediate | high.word.immediate << HALF_BITS));
    if ((high.is_poison && !low.is_high) || (low.is_poison && high.is_high))
        return high.is_poison ? low.word : high.word;
    if (is_zero(low) || is_zero(high))
        return isolated(mf, bank, is_zero(low) ? high : low, is_zero(low));

    Value word = new_value(mf, bank, 1);
    if (has_constant) {
        MachineOperand bottom = isolated(mf, bank, low, false), top = isolated(mf, bank, high, true);
        bool is_top_constant = top.kind == OPERAND_IMMEDIATE;
        emit_word_operation(mf, AMDGPU_OR, word, is_top_constant ? bottom : top, is_top_constant ? top : bottom);
    } else if (bank == SCALAR_BANK) {
        Opcode op = !high.is_high ? GPU_PACK_LOW_LOW : low.is_high ? GPU_PACK_HIGH_HIGH : GPU_PACK_LOW_HIGH;
        MachineOperand bottom = low.is_high && !high.is_high ? isolated(mf, bank, low, false) : low.word;
        EMIT_SCALAR(mf, op, writing(word), bottom, high.word);
    } else {
        MachineOperand bottom = in_bank(mf, low.word, 1, bank), top = in_bank(mf, high.word, 1, bank);
        MachineOperand sixteen = immediate(HALF_BITS);
        if (low.is_high && !high.is_high) {
            EMIT_VECTOR(mf, AMDGPU_ALIGNBIT, writing(word), top, bottom, sixteen);
        } else if (low.is_alone && !high.is_high) {
            EMIT_VECTOR(mf, AMDGPU_LSHL_OR, writing(word), top, sixteen, bottom);
        } else {
            MachineOperand selector = reading(selector_value(mf, low.is_high + high.is_high));
            EMIT_VECTOR(mf, AMDGPU_PERM, writing(word), top, bottom, selector);
        }
    }
    return reading(word);
}

static MachineOperand own_word(MachineFunction *mf, NodeId id, unsigned bank, unsigned bit)
{
    unsigned size = type_bits(node_type(mf->fn, id)), count = size < WORD_BITS ? size : WORD_BITS;
    Part low, high;
    int64_t constant;
    if (is_constant_part(mf, (Part){id, bit}, count, &constant))
        return immediate(constant);
    if (trace_own_part(mf, id, bit, count, &low)) {
        if (is_constant_part(mf, low, count, &constant))
            return immediate(constant);
        if (low.bit % WORD_BITS == 0 && is_whole_or_made(mf->fn, low, count))
            return registers_of(mf, low, 1);
        if (count < WORD_BITS)
            return isolated(mf, bank, read_half(mf, low), false);
    }
    trace_own_part(mf, id, bit, HALF_BITS, &low);
    trace_own_part(mf, id, bit + HALF_BITS, HALF_BITS, &high);
    return join_halves(mf, bank, read_half(mf, low), read_half(mf, high));
}

void gpu_translate_parts(MachineFunction *mf, NodeId id, Value result)
{
    RegisterClass wanted = class_of(mf, result);
    unsigned bits = type_bits(node_type(mf->fn, id));
    MachineOperand words[MAX_TUPLE_WORDS];
    Part whole;
    int64_t constant;
    if (is_constant_part(mf, (Part){id, 0}, bits, &constant)) {
        emit_move(mf, writing(result), immediate(constant));
    } else if (trace_own_part(mf, id, 0, bits, &whole) && !is_constant(mf->fn, whole.node) &&
               is_tuple_part(mf, whole, wanted.width) && is_whole_or_made(mf->fn, whole, bits)) {
        copy_into(mf, result, registers_of(mf, whole, wanted.width));
    } else {
        unsigned bank = has_lane_flag(mf, id, IS_VECTOR) ? VECTOR_BANK : SCALAR_BANK;
        for (unsigned i = 0; i < wanted.width; i++)
            words[i] = own_word(mf, id, bank, i * WORD_BITS);
        collect(mf, result, words, wanted.width);
    }
}
