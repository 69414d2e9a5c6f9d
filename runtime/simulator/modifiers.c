/* The words that follow an instruction's operands: offsets, counters, SDWA selections, DPP patterns and the like. */
#include "simulator/decode.h"

enum { ROW = 16, BANK = 4, ALL_ROWS = 15, MAX_VMCNT = 63, MAX_LGKMCNT = 15 };

static bool accept_key(Scanner *scanner, const char *key)
{
    if (!accept_word(scanner, key))
        return false;
    expect(scanner, ':');
    return true;
}

/* `[a,b,…]`, packed with the first item lowest. */
static unsigned scan_list(Scanner *scanner, unsigned item_width)
{
    unsigned packed = 0, count = 0;
    expect(scanner, '[');
    do
        packed |= scan_in_range(scanner, 0, (int64_t)low_mask(item_width)) << item_width * count;
    while (++count < 4 && accept(scanner, ','));
    expect(scanner, ']');
    return packed;
}

static Selection scan_selection(Scanner *scanner)
{
    static const struct {
        const char *name;
        Selection selection;
    } choices[] = {{"BYTE_0", {0, 8}},  {"BYTE_1", {8, 8}},   {"BYTE_2", {16, 8}}, {"BYTE_3", {24, 8}},
                   {"WORD_0", {0, 16}}, {"WORD_1", {16, 16}}, {"DWORD", {0, 0}}};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (accept_word(scanner, choices[i].name))
            return choices[i].selection;
    fail_expecting(scanner, "BYTE_n, WORD_n or DWORD");
}

static bool accept_sdwa(Scanner *scanner, Instruction *instruction, Modifiers *modifiers)
{
    if (accept_key(scanner, "src0_sel")) {
        modifiers->selections[0] = scan_selection(scanner);
    } else if (accept_key(scanner, "src1_sel")) {
        modifiers->selections[1] = scan_selection(scanner);
    } else if (accept_key(scanner, "dst_sel")) {
        Selection selection = scan_selection(scanner);
        if (selection.width) {
            instruction->result_shift = selection.shift;
            instruction->result_width = selection.width;
            instruction->traits |= WRITES_PART | KEEPS_REST;
        }
    } else if (accept_key(scanner, "dst_unused")) {
        if (accept_word(scanner, "UNUSED_PRESERVE"))
            return true;
        instruction->traits &= ~KEEPS_REST;
        if (accept_word(scanner, "UNUSED_SEXT"))
            instruction->traits |= EXTENDS_SIGN;
        else if (!accept_word(scanner, "UNUSED_PAD"))
            fail_expecting(scanner, "UNUSED_PAD, UNUSED_SEXT or UNUSED_PRESERVE");
    } else {
        return false;
    }
    return true;
}

typedef enum {
    QUAD_PERM,
    ROW_SHL,
    ROW_SHR,
    ROW_ROR,
    WAVE_SHL,
    WAVE_SHR,
    WAVE_ROL,
    WAVE_ROR,
    ROW_BCAST,
    ROW_NEWBCAST,
    ROW_MIRROR,
    ROW_HALF_MIRROR,
    PATTERN_COUNT
} Pattern;

static int dpp_source(Pattern pattern, int amount, int lane)
{
    int column = lane % ROW, row_start = lane - column;
    switch (pattern) {
    case QUAD_PERM: return lane - lane % BANK + (amount >> 2 * (lane % BANK) & 3);
    case ROW_SHL: return column + amount < ROW ? lane + amount : NO_LANE;
    case ROW_SHR: return column >= amount ? lane - amount : NO_LANE;
    case ROW_ROR: return row_start + ((column - amount) & (ROW - 1));
    case WAVE_SHL: return lane + 1 < LANE_COUNT ? lane + 1 : NO_LANE;
    case WAVE_SHR: return lane > 0 ? lane - 1 : NO_LANE;
    case WAVE_ROL: return (lane + 1) % LANE_COUNT;
    case WAVE_ROR: return (lane + LANE_COUNT - 1) % LANE_COUNT;
    case ROW_BCAST: return lane <= amount ? NO_LANE : amount == ROW - 1 ? row_start - 1 : amount;
    case ROW_NEWBCAST: return row_start + amount % ROW;
    case ROW_MIRROR: return lane ^ (ROW - 1);
    default: return lane ^ (ROW / 2 - 1);
    }
}

static bool accept_dpp(Scanner *scanner, Instruction *instruction)
{
    static const char *const names[] = {"quad_perm", "row_shl",      "row_shr",    "row_ror",
                                        "wave_shl",  "wave_shr",     "wave_rol",   "wave_ror",
                                        "row_bcast", "row_newbcast", "row_mirror", "row_half_mirror"};
    Pattern pattern = QUAD_PERM;
    while (pattern < PATTERN_COUNT && !accept_word(scanner, names[pattern]))
        pattern++;
    if (pattern == PATTERN_COUNT)
        return false;
    int amount = 0;
    if (accept(scanner, ':'))
        amount = pattern == QUAD_PERM ? (int)scan_list(scanner, 2) : (int)scan_in_range(scanner, 0, 31);
    unsigned rows = accept_key(scanner, "row_mask") ? scan_in_range(scanner, 0, ALL_ROWS) : ALL_ROWS;
    unsigned banks = accept_key(scanner, "bank_mask") ? scan_in_range(scanner, 0, ALL_ROWS) : ALL_ROWS;
    if (accept_key(scanner, "bound_ctrl")) {
        scan_in_range(scanner, 0, 1); /* for historical reasons both values set the bit */
        instruction->traits |= DPP_READS_ZERO;
    }
    int8_t *sources = arena_array(&scanner->program->arena, int8_t, LANE_COUNT);
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        bool is_enabled = (rows >> lane / ROW & 1) && (banks >> lane % ROW / BANK & 1);
        sources[lane] = is_enabled ? dpp_source(pattern, amount, lane) : DISABLED_LANE;
    }
    instruction->lane_sources = sources;
    instruction->traits |= DPP;
    return true;
}

static unsigned scan_argument(Scanner *scanner)
{
    expect(scanner, ',');
    return scan_in_range(scanner, 0, 32);
}

/* The assembler's `swizzle(…)` macro. Bit 15 of the offset picks a permutation of each quad; without it, the low bits
 * hold three masks to and, or and xor with the lane's number. */
static unsigned scan_swizzle(Scanner *scanner)
{
    enum { OR_SHIFT = 5, XOR_SHIFT = 10, ALL_BITS = 31, QUAD_MODE = 1 << 15 };
    unsigned offset = 0;
    expect(scanner, '(');
    if (accept_word(scanner, "QUAD_PERM")) {
        for (unsigned i = 0; i < BANK; i++)
            offset |= QUAD_MODE | scan_argument(scanner) << 2 * i;
    } else if (accept_word(scanner, "SWAP")) {
        offset = ALL_BITS | scan_argument(scanner) << XOR_SHIFT;
    } else if (accept_word(scanner, "REVERSE")) {
        offset = ALL_BITS | (scan_argument(scanner) - 1) << XOR_SHIFT;
    } else if (accept_word(scanner, "BROADCAST")) {
        offset = ALL_BITS + 1 - scan_argument(scanner);
        offset |= scan_argument(scanner) << OR_SHIFT;
    } else if (accept_word(scanner, "BITMASK_PERM")) {
        expect(scanner, ',');
        for (const char *bit = name_text(&scanner->program->names, scan_name(scanner)); *bit; bit++)
            offset =
                offset << 1 | (*bit == 'p' || *bit == 'i') | (*bit == '1') << OR_SHIFT | (*bit == 'i') << XOR_SHIFT;
    } else {
        fail_expecting(scanner, "a swizzle pattern");
    }
    expect(scanner, ')');
    return offset;
}

static bool accept_offset(Scanner *scanner, Instruction *instruction)
{
    static const int32_t ranges[][2] = {[SPACE_FLAT] = {0, 4095},
                                        [SPACE_GLOBAL] = {-4096, 4095},
                                        [SPACE_SCRATCH] = {-4096, 4095},
                                        [SPACE_LDS] = {0, UINT16_MAX},
                                        [SPACE_CONSTANT] = {-(1 << 20), (1 << 20) - 1}};
    const int32_t *range = ranges[instruction->space];
    int32_t unit = instruction->size * (instruction->traits & STRIDE_64 ? 64 : 1);
    if (accept_key(scanner, "offset"))
        instruction->offsets[0] =
            accept_word(scanner, "swizzle") ? scan_swizzle(scanner) : scan_in_range(scanner, range[0], range[1]);
    else if (accept_key(scanner, "offset0"))
        instruction->offsets[0] = unit * scan_in_range(scanner, 0, UINT8_MAX);
    else if (accept_key(scanner, "offset1"))
        instruction->offsets[1] = unit * scan_in_range(scanner, 0, UINT8_MAX);
    else
        return false;
    return true;
}

static void scan_counters(Scanner *scanner, Instruction *instruction)
{
    int32_t *counts = instruction->offsets;
    counts[0] = MAX_VMCNT, counts[1] = MAX_LGKMCNT;
    if (peek(scanner) >= '0' && peek(scanner) <= '9') {
        int32_t encoded = scan_in_range(scanner, 0, UINT16_MAX);
        counts[0] = (encoded & 15) | encoded >> 14 << 4;
        counts[1] = encoded >> 8 & MAX_LGKMCNT;
        return;
    }
    do {
        if (accept_word(scanner, "vmcnt"))
            counts[0] = scan_term(scanner);
        else if (accept_word(scanner, "lgkmcnt"))
            counts[1] = scan_term(scanner);
        else if (accept_word(scanner, "expcnt"))
            scan_term(scanner);
        else
            fail_expecting(scanner, "vmcnt, lgkmcnt or expcnt");
    } while (accept(scanner, '&') || accept(scanner, ',') || peek(scanner));
    if ((uint32_t)counts[0] > MAX_VMCNT || (uint32_t)counts[1] > MAX_LGKMCNT)
        fail_at(scanner->place, "vmcnt is at most %d and lgkmcnt at most %d", MAX_VMCNT, MAX_LGKMCNT);
}

/* `, gpr_idx(SRC0,DST)`: a bit for each operand that the index applies to. */
static uint8_t scan_indexed_operands(Scanner *scanner)
{
    static const char *const names[] = {"SRC0", "SRC1", "SRC2", "DST"};
    expect(scanner, ',');
    if (!accept_word(scanner, "gpr_idx"))
        return scan_in_range(scanner, 0, 15);
    uint8_t operands = 0;
    expect(scanner, '(');
    do
        for (size_t i = 0; i < COUNT_OF(names); i++)
            operands |= accept_word(scanner, names[i]) << i;
    while (accept(scanner, ','));
    expect(scanner, ')');
    return operands;
}

static bool accept_cache_policy(Scanner *scanner)
{
    return accept_word(scanner, "sc0") || accept_word(scanner, "sc1") || accept_word(scanner, "nt") ||
           accept_word(scanner, "glc");
}

Modifiers scan_modifiers(Scanner *scanner, Instruction *instruction)
{
    Modifiers modifiers = {0};
    bool has_formats = instruction->unit == UNIT_MATRIX && !matrix_shapes[instruction->detail].element;
    if (instruction->operation == WAIT)
        scan_counters(scanner, instruction);
    if (instruction->operation == INDEXING_ON)
        instruction->detail = scan_indexed_operands(scanner);
    while (peek(scanner)) {
        if (!is_vector_arithmetic(instruction)) {
            if (!accept_cache_policy(scanner) && !accept_offset(scanner, instruction))
                fail_expecting(scanner, "a modifier");
        } else if (accept_word(scanner, "clamp")) {
            instruction->traits |= CLAMPS;
        } else if (accept_key(scanner, "op_sel")) {
            modifiers.op_sel = scan_list(scanner, 1);
        } else if (accept_key(scanner, "op_sel_hi")) {
            modifiers.op_sel_hi = scan_list(scanner, 1);
            modifiers.has_op_sel_hi = true;
        } else if (accept_key(scanner, "neg_lo")) {
            modifiers.neg_lo = scan_list(scanner, 1);
        } else if (accept_key(scanner, "neg_hi")) {
            modifiers.neg_hi = scan_list(scanner, 1);
        } else if (instruction->operation == TRUTH_TABLE && accept_key(scanner, "bitop3")) {
            instruction->detail = scan_in_range(scanner, 0, UINT8_MAX);
        } else if (has_formats && accept_key(scanner, "cbsz")) {
            instruction->formats[0] = scan_in_range(scanner, 0, 4);
        } else if (has_formats && accept_key(scanner, "blgp")) {
            instruction->formats[1] = scan_in_range(scanner, 0, 4);
        } else if (!accept_sdwa(scanner, instruction, &modifiers) && !accept_dpp(scanner, instruction)) {
            fail_expecting(scanner, "a modifier");
        }
    }
    return modifiers;
}
