/* Reads an instruction's operands, adds the implicit ones and works out which bits of each are meant. It checks the
 * number, size and alignment of the operands; the limits of the encodings are the assembler's business. */
#include "simulator/decode.h"
#include "simulator/arithmetic.h"

#include <ctype.h>
#include <stdlib.h>

enum { ANY_COUNT = 0, LOWEST_INLINE = -16, HIGHEST_INLINE = 64 };

/* What is written around a source. */
typedef struct {
    bool is_negated, is_absolute, is_sign_extended;
} Wrapping;

typedef struct {
    Scanner scanner;
    Instruction *instruction;
    Wrapping wrappings[MAX_SOURCES];
    unsigned operands_read;
} Decoder;

static Operand register_operand(unsigned first, unsigned count, Type type)
{
    return (Operand){.first = first, .count = count, .type = type};
}

static bool accept_numbered_register(Scanner *scanner, Operand *operand)
{
    char file = peek(scanner);
    if (file != 's' && file != 'v' && file != 'a')
        return false;
    long first, last;
    if (scanner->at[1] == '[') {
        scanner->at += 2;
        first = scan_in_range(scanner, 0, VECTOR_COUNT);
        last = accept(scanner, ':') ? scan_in_range(scanner, first, first + 31) : first;
        expect(scanner, ']');
    } else {
        char *end;
        if (!isdigit((unsigned char)scanner->at[1]))
            return false;
        first = last = strtol(scanner->at + 1, &end, 10);
        if (!ends_word(*end))
            return false;
        scanner->at = end;
    }
    if (last >= (file == 's' ? SCALAR_COUNT : VECTOR_COUNT))
        fail_at(scanner->place, "there is no register %c%ld", file, last);
    long count = last - first + 1;
    if (first % (count == 1 ? 1 : file == 's' && count >= 4 ? 4 : 2))
        fail_at(scanner->place, "the tuple %c[%ld:%ld] is misaligned", file, first, last);
    operand->first = first + (file == 's' ? 0 : file == 'v' ? FIRST_VECTOR : FIRST_ACCUMULATOR);
    operand->count = count;
    return true;
}

static bool accept_register(Scanner *scanner, Operand *operand)
{
    static const struct {
        const char *name;
        uint8_t first, count;
    } specials[] = {{"vcc", VCC, 2},      {"vcc_lo", VCC, 1},       {"vcc_hi", VCC + 1, 1}, {"exec", EXEC, 2},
                    {"exec_lo", EXEC, 1}, {"exec_hi", EXEC + 1, 1}, {"m0", M0, 1},          {"src_scc", SCC, 1}};
    if (accept_numbered_register(scanner, operand))
        return true;
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (accept_word(scanner, specials[i].name)) {
            *operand = register_operand(specials[i].first, specials[i].count, operand->type);
            return true;
        }
    }
    return false;
}

static uint64_t scan_constant(Decoder *decoder, Type type, bool is_between_bars)
{
    Scanner *scanner = &decoder->scanner;
    if (accept_word(scanner, "src_private_base"))
        return (uint64_t)SCRATCH_APERTURE << 32;
    if (accept_word(scanner, "src_shared_base"))
        return (uint64_t)LDS_APERTURE << 32;
    const char *digits = scanner->at + (*scanner->at == '-');
    if (isdigit((unsigned char)*digits) && digits[strspn(digits, "0123456789")] == '.') {
        char *end;
        double value = strtod(scanner->at, &end);
        scanner->at = end;
        return real_to_bits(value, is_float(type) ? type : type_width(type) == 64 ? F64 : F32);
    }
    int64_t value = is_between_bars ? scan_term(scanner) : scan_expression(scanner);
    if (decoder->instruction->unit == UNIT_CONTROL || (value >= LOWEST_INLINE && value <= HIGHEST_INLINE))
        return value;
    if (type == F64 && (uint32_t)value == 0)
        return value;
    if (value < INT32_MIN || value > UINT32_MAX)
        fail_at(scanner->place, "a literal has only 32 bits");
    return type == F64 ? (uint64_t)value << 32 : type == I64 ? (uint64_t)(int32_t)value : (uint32_t)value;
}

static void check_count(Decoder *decoder, const Operand *operand, unsigned count)
{
    if (count != ANY_COUNT && operand->count && operand->count != count)
        fail_at(decoder->scanner.place, "an operand has %u registers where %u are needed", operand->count, count);
}

static bool accept_wrapper(Scanner *scanner, const char *opening)
{
    if (peek(scanner) != *opening || strncmp(scanner->at, opening, strlen(opening)) != 0)
        return false;
    scanner->at += strlen(opening);
    return true;
}

static Operand scan_operand(Decoder *decoder, Type type, unsigned count, Wrapping *wrapping)
{
    Scanner *scanner = &decoder->scanner;
    if (decoder->operands_read++)
        expect(scanner, ',');
    bool has_minus = peek(scanner) == '-' && !isdigit((unsigned char)scanner->at[1]) && accept(scanner, '-');
    unsigned parentheses = 0;
    parentheses += wrapping->is_negated = accept_wrapper(scanner, "neg(");
    parentheses += wrapping->is_absolute = accept_wrapper(scanner, "abs(");
    parentheses += wrapping->is_sign_extended = accept_wrapper(scanner, "sext(");
    bool has_bars = accept(scanner, '|');
    wrapping->is_negated |= has_minus;
    wrapping->is_absolute |= has_bars;

    Operand operand = {.type = type};
    if (!accept_register(scanner, &operand) && !accept_word(scanner, "off")) {
        uint64_t bits = scan_constant(decoder, type, has_bars);
        operand.constant[0].bits = (uint32_t)bits;
        operand.constant[1].bits = bits >> 32;
    }
    check_count(decoder, &operand, count);
    if (has_bars)
        expect(scanner, '|');
    while (parentheses--)
        expect(scanner, ')');
    return operand;
}

static Operand scan_plain_operand(Decoder *decoder, unsigned count)
{
    return scan_operand(decoder, U32, count, &(Wrapping){0});
}

static Operand scan_register(Decoder *decoder, Type type, unsigned count, bool is_vector)
{
    Operand operand = scan_operand(decoder, type, count, &(Wrapping){0});
    if (!operand.count || is_vector_register(operand.first) != is_vector)
        fail_at(decoder->scanner.place, "operand %u must be a %s register", decoder->operands_read,
                is_vector ? "vector" : "scalar");
    return operand;
}

static unsigned registers_for(const Instruction *instruction, Type type)
{
    if (instruction->unit == UNIT_MATRIX)
        return ANY_COUNT;
    return (type_width(type) * (instruction->traits & PACKED ? 2 : 1) + 31) / 32;
}

static View make_view(Type type, Selection selection, Wrapping wrapping)
{
    unsigned width = type_width(type);
    uint64_t sign = (uint64_t)1 << (width - 1), keep = is_signed(type) ? UINT64_MAX : low_mask(width);
    if (selection.width && selection.width < width) {
        width = selection.width;
        keep = wrapping.is_sign_extended ? keep : low_mask(width);
    }
    return (View){.keep = wrapping.is_absolute ? keep & ~sign : keep,
                  .flip = wrapping.is_negated ? sign : 0,
                  .left = 64 - selection.shift - width,
                  .right = 64 - width};
}

static void make_views(Decoder *decoder, Modifiers modifiers)
{
    Instruction *instruction = decoder->instruction;
    bool is_packed = instruction->traits & PACKED;
    if (is_packed && !modifiers.has_op_sel_hi)
        modifiers.op_sel_hi = UINT8_MAX;
    for (unsigned i = 0; i < instruction->source_count; i++) {
        Operand *source = &instruction->sources[i];
        if ((instruction->traits & MIXED) && (modifiers.op_sel_hi >> i & 1)) {
            source->type = F16;
            /* A constant such as 0.5 was read as f32; a small integer is already the bits meant. */
            if (source->constant[0].bits > HIGHEST_INLINE && source->constant[0].bits < (uint32_t)LOWEST_INLINE)
                source->constant[0].bits = real_to_bits(real_from_bits(source->constant[0].bits, F32), F16);
        }
        unsigned width = type_width(source->type);
        for (unsigned half = 0; half <= is_packed; half++) {
            Selection selection = i < 2 ? modifiers.selections[i] : (Selection){0};
            if (((half ? modifiers.op_sel_hi : modifiers.op_sel) >> i & 1) && (is_packed || width == 16))
                selection.shift = width;
            Wrapping wrapping = decoder->wrappings[i];
            wrapping.is_negated ^= (half ? modifiers.neg_hi : modifiers.neg_lo) >> i & 1;
            instruction->views[half][i] = make_view(source->type, selection, wrapping);
        }
    }
    /* After the sources' bits comes one for the result. */
    if (!is_packed && instruction->result_width == 16 && (modifiers.op_sel >> instruction->source_count & 1))
        instruction->traits |= HIGH_HALF | KEEPS_REST | WRITES_PART;
    if (instruction->traits & HIGH_HALF)
        instruction->result_shift = 16;
    const View *view = &instruction->views[0][0];
    if (instruction->operation == MOVE && !is_packed && instruction->result_width == 64 - view->right &&
        view->left == view->right && view->keep == low_mask(instruction->result_width) && !view->flip)
        instruction->traits |= COPIES;
    /* v_pk_mov_b32 alone takes each half from a source of its own. */
    if (is_packed && instruction->operation == MOVE) {
        instruction->operation = MOVE_PAIR;
        instruction->traits &= ~PACKED;
        instruction->result_width = 64;
    }
}

static void add_source(Instruction *instruction, Operand source)
{
    instruction->sources[instruction->source_count++] = source;
}

static void add_implicit_operands(Instruction *instruction)
{
    if (instruction->traits & SAVES_EXEC)
        instruction->traits |= READS_EXEC | TESTS_RESULT;
    uint32_t traits = instruction->traits;
    if (traits & ACCUMULATES)
        add_source(instruction, instruction->result);
    if (traits & READS_SCC)
        add_source(instruction, register_operand(SCC, 1, U32));
    if (traits & READS_VCC)
        add_source(instruction, register_operand(VCC, 2, MASK));
    if (traits & READS_EXEC)
        add_source(instruction, register_operand(EXEC, 2, U64));
    if (traits & (SETS_SCC | TESTS_RESULT))
        instruction->flag = register_operand(SCC, 1, U32);
    if (instruction->operation == SWAP)
        instruction->flag = instruction->sources[0];
}

static void reverse_sources(Instruction *instruction)
{
    Operand first = instruction->sources[0];
    instruction->sources[0] = instruction->sources[1];
    instruction->sources[1] = first;
    for (unsigned half = 0; half < 2; half++) {
        View view = instruction->views[half][0];
        instruction->views[half][0] = instruction->views[half][1];
        instruction->views[half][1] = view;
    }
}

static void finish_matrix(Decoder *decoder, Modifiers modifiers)
{
    Instruction *instruction = decoder->instruction;
    const MatrixShape *shape = &matrix_shapes[instruction->detail];
    unsigned widest = 0;
    for (unsigned i = 0; i < 2; i++) {
        unsigned width = matrix_element_width(instruction, i);
        widest = width > widest ? width : widest;
        /* Unoptimised, clang names 8 registers even for a format that reads fewer. */
        if (shape->element || instruction->sources[i].count != 8)
            check_count(decoder, &instruction->sources[i], shape->side * shape->depth / LANE_COUNT * width / 32);
        instruction->offsets[i] = (modifiers.op_sel >> i & 1) | (modifiers.op_sel_hi >> i & 1) << 1;
    }
    check_count(decoder, &instruction->sources[2], shape->side * shape->side / LANE_COUNT);
    check_count(decoder, &instruction->result, shape->side * shape->side / LANE_COUNT);
    instruction->passes = !shape->element && widest == 8 ? 2 * shape->passes : shape->passes;
}

static void decode_arithmetic(Decoder *decoder, const Opcode *opcode)
{
    Instruction *instruction = decoder->instruction;
    bool is_vector = is_vector_arithmetic(instruction);
    bool reads_lane = opcode->operation == READ_LANE || opcode->operation == READ_FIRST_LANE;
    if (opcode->result) {
        instruction->result = scan_register(decoder, opcode->result, registers_for(instruction, opcode->result),
                                            is_vector && !reads_lane);
        instruction->result_width = type_width(opcode->result) * (opcode->traits & PACKED ? 2 : 1);
    }
    if (opcode->traits & WRITES_MASK)
        instruction->flag = scan_register(decoder, MASK, 2, false);
    for (unsigned i = 0; i < COUNT_OF(opcode->sources) && opcode->sources[i]; i++) {
        Type type = opcode->sources[i];
        Operand source = scan_operand(decoder, type, registers_for(instruction, type), &decoder->wrappings[i]);
        bool must_be_scalar = !is_vector || type == MASK || opcode->operation == WRITE_LANE || (reads_lane && i == 1);
        if (must_be_scalar && is_vector_register(source.first))
            fail_at(instruction->place, "operand %u cannot be a vector register", decoder->operands_read);
        add_source(instruction, source);
    }
    if (opcode->unit == UNIT_MATRIX && opcode->sources[3])
        add_source(instruction, scan_plain_operand(decoder, 1));
    Modifiers modifiers = scan_modifiers(&decoder->scanner, instruction);
    add_implicit_operands(instruction);
    if (opcode->unit == UNIT_MATRIX)
        finish_matrix(decoder, modifiers);
    else
        make_views(decoder, modifiers);
    if (opcode->traits & REVERSED)
        reverse_sources(instruction);
}

static void scan_data(Decoder *decoder, const Opcode *opcode, unsigned count)
{
    Operand *data = &decoder->instruction->sources[DATA], *second = &decoder->instruction->sources[SECOND_DATA];
    bool compares = opcode->operation == COMPARE_EXCHANGE;
    if (opcode->operation == LOAD || opcode->operation == SWIZZLE)
        return;
    if (compares && opcode->space != SPACE_LDS) {
        /* One tuple holds the new value and then the expected one; LDS has them the other way round. */
        unsigned first = scan_register(decoder, U32, 2 * count, true).first;
        *data = register_operand(first + count, count, opcode->type);
        *second = register_operand(first, count, opcode->type);
        return;
    }
    *data = scan_register(decoder, opcode->type, count, true);
    if (compares || (opcode->traits & PAIRED))
        *second = scan_register(decoder, opcode->type, count, true);
}

static void decode_access(Decoder *decoder, const Opcode *opcode)
{
    Instruction *instruction = decoder->instruction;
    Operand *address = &instruction->sources[ADDRESS], *base = &instruction->sources[BASE];
    Space space = opcode->space;
    unsigned count = (opcode->size + 3) / 4;
    if (opcode->detail == RETURNS_VALUE || (opcode->detail == RETURNS_IF_ASKED && strstr(instruction->text, "sc0")))
        instruction->result =
            scan_register(decoder, U32, opcode->traits & PAIRED ? 2 * count : count, space != SPACE_CONSTANT);
    if (space == SPACE_CONSTANT) {
        *base = scan_register(decoder, U64, 2, false);
        *address = scan_plain_operand(decoder, 1);
        if (!address->count)
            instruction->offsets[0] = (int32_t)address->constant[0].bits, *address = (Operand){0};
    } else if (opcode->operation != WRITE_BACK) {
        *address = scan_plain_operand(decoder, ANY_COUNT);
        scan_data(decoder, opcode, count);
        if (space == SPACE_GLOBAL || space == SPACE_SCRATCH)
            *base = scan_plain_operand(decoder, space == SPACE_GLOBAL ? 2 : 1);
        check_count(decoder, address, space == SPACE_FLAT || (space == SPACE_GLOBAL && !base->count) ? 2 : 1);
        if (is_vector_register(base->first) || (address->count && !is_vector_register(address->first)))
            fail_at(instruction->place, "an address takes a vector register, and its base a scalar one");
    }
    instruction->source_count = instruction->sources[SECOND_DATA].count ? 4 : instruction->sources[DATA].count ? 3 : 2;
    scan_modifiers(&decoder->scanner, instruction);
}

static void note_registers(Program *program, Instruction *instruction, const Operand *operand)
{
    static const uint16_t starts[] = {0, FIRST_VECTOR, FIRST_ACCUMULATOR};
    if (operand->first >= SCALAR_COUNT && !is_vector_register(operand->first))
        return;
    unsigned file = (operand->first >= FIRST_VECTOR) + (operand->first >= FIRST_ACCUMULATOR);
    uint16_t limit = operand->first + operand->count - starts[file];
    if (limit > instruction->register_limits[file])
        instruction->register_limits[file] = limit;
    if (limit > program->register_limits[file])
        program->register_limits[file] = limit;
}

static const Opcode *scan_mnemonic(Scanner *scanner, const Opcodes *opcodes)
{
    static const char *const encodings[] = {"_e32", "_e64", "_sdwa", "_dpp"};
    const char *start = scanner->at;
    while (is_name_character(*scanner->at))
        scanner->at++;
    size_t length = scanner->at - start;
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        size_t ending = strlen(encodings[i]);
        if (length > ending && memcmp(start + length - ending, encodings[i], ending) == 0)
            length -= ending;
    }
    uint32_t number = table_get(&opcodes->numbers, intern(&scanner->program->names, start, length));
    return number ? &opcodes->list.items[number - 1] : NULL;
}

static void decode(Program *program, const Opcodes *opcodes, Statement statement, uint32_t index)
{
    Instruction *instruction = &program->code.items[index];
    Decoder decoder = {.scanner = scan(program, statement), .instruction = instruction};
    decoder.scanner.address = code_address(index) + 4;
    *instruction = (Instruction){.place = statement.place, .text = statement.text};
    const Opcode *opcode = scan_mnemonic(&decoder.scanner, opcodes);
    if (!opcode)
        return;
    instruction->unit = opcode->unit;
    instruction->operation = opcode->operation;
    instruction->type = opcode->type;
    instruction->traits = opcode->traits;
    instruction->detail = opcode->detail;
    instruction->size = opcode->size;
    instruction->space = opcode->space;
    if (opcode->unit == UNIT_MEMORY)
        decode_access(&decoder, opcode);
    else
        decode_arithmetic(&decoder, opcode);
    note_registers(program, instruction, &instruction->result);
    for (unsigned i = 0; i < instruction->source_count; i++)
        note_registers(program, instruction, &instruction->sources[i]);
    note_registers(program, instruction, &instruction->flag);
}

void decode_program(Program *program, const Statement *statements, uint32_t count)
{
    Opcodes opcodes = list_opcodes(program);
    for (uint32_t i = 0; i < count; i++)
        decode(program, &opcodes, statements[i], i);
}
