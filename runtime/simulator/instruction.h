/* A decoded instruction. Decoding settles all that the text implies (implicit operands, operand order, which bits of
 * a register are meant), so that running it needs no further look at the mnemonic. */
#pragma once

#include "simulator/failure.h"
#include "support/wide.h"

enum { LANE_COUNT = 64, MAX_SOURCES = 5 };

/* One numbering for all registers. The scalar ones keep their hardware numbers. */
enum {
    SCALAR_COUNT = 102,
    VCC = 106,
    M0 = 124,
    EXEC = 126,
    SCC = 128,
    FIRST_VECTOR = 130,
    VECTOR_COUNT = 256,
    FIRST_ACCUMULATOR = FIRST_VECTOR + VECTOR_COUNT,
    SHUFFLED = FIRST_ACCUMULATOR + VECTOR_COUNT, /* holds a source while it moves between lanes */
    REGISTER_COUNT = SHUFFLED + 2,
};

typedef enum {
    NO_TYPE,
    SAME, /* in the opcode table: the type that the mnemonic ends with */
    I8,
    U8,
    I16,
    U16,
    I24,
    U24,
    I32,
    U32,
    I64,
    U64,
    MASK, /* a scalar pair, of which each lane sees its own bit */
    BF16,
    F16,
    F32,
    F64,
} Type;

typedef enum {
    UNIT_UNKNOWN,
    UNIT_CONTROL,
    UNIT_SCALAR,
    UNIT_MEMORY,
    UNIT_LIBRARY,
    UNIT_VECTOR,
    UNIT_LANES,
    UNIT_MATRIX,
} Unit;

typedef enum {
    /* Integer and floating point alike. */
    MOVE,
    MOVE_PAIR,
    ADD,
    SUBTRACT,
    MULTIPLY,
    MULTIPLY_ADD,
    MINIMUM,
    MAXIMUM,
    MEDIAN,
    COMPARE,
    CONVERT,
    PACK,
    DOT_PRODUCT,
    /* Integer. */
    SELECT,
    MULTIPLY_HIGH,
    ABSOLUTE_DIFFERENCE,
    AND,
    OR,
    XOR,
    NOT,
    AND_NOT,
    OR_NOT,
    NAND,
    NOR,
    XNOR,
    AND_OR,
    XOR_ADD,
    TRUTH_TABLE,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_ADD,
    SHIFT_OR,
    ADD_SHIFT,
    EXTRACT,
    EXTRACT_PACKED,
    INSERT,
    FIELD_MASK,
    ALIGN_BITS,
    ALIGN_BYTES,
    PERMUTE,
    REVERSE,
    COUNT_ONES,
    COUNT_ZEROS,
    COUNT_EARLIER_LANES,
    LOWEST_ONE,
    LOWEST_ZERO,
    LEADING_BITS,
    SET_BIT,
    CLEAR_BIT,
    TEST_ONE,
    TEST_ZERO,
    SATURATE_PAIR,
    SCALE_ADD,
    CONVERT_BYTE,
    EXCHANGE,
    COMPARE_EXCHANGE,
    INCREMENT,
    DECREMENT,
    /* Floating point. */
    FLOOR,
    CEILING,
    TRUNCATE,
    ROUND_EVEN,
    FRACTION,
    MANTISSA,
    EXPONENT,
    SCALE,
    CLASSIFY,
    MINIMUM_OR_NAN,
    MAXIMUM_OR_NAN,
    RECIPROCAL,
    SQUARE_ROOT,
    RECIPROCAL_ROOT,
    POWER_OF_TWO,
    LOGARITHM,
    SINE,
    COSINE,
    DIVIDE_SCALE,
    DIVIDE_FMA,
    DIVIDE_FIXUP,
    PACK_ROUNDED,
    PACK_TOWARD_ZERO,
    PACK_NORMALISED,
    /* Control. */
    IDLE,
    NOP,
    WAIT,
    BRANCH_IF_ZERO,
    BRANCH_UNLESS_ZERO,
    BRANCH,
    GET_PC,
    JUMP,
    BARRIER,
    END,
    TRAP,
    OVERRUN,
    INDEXING_ON,
    INDEXING_OFF,
    /* Memory; an atomic carries the arithmetic it does. */
    LOAD,
    STORE,
    WRITE_BACK,
    /* Between lanes. */
    READ_LANE,
    READ_FIRST_LANE,
    WRITE_LANE,
    SWAP,
    PULL,
    PUSH,
    SWIZZLE,
} Operation;

typedef enum {
    /* Operands that the text leaves out, or gives in another order. */
    WRITES_MASK = 1 << 0, /* the flag goes to a scalar pair, written after the result */
    SETS_SCC = 1 << 1,
    TESTS_RESULT = 1 << 2, /* scc says whether the result is nonzero */
    READS_SCC = 1 << 3,
    READS_VCC = 1 << 4,
    READS_EXEC = 1 << 5,
    ACCUMULATES = 1 << 6, /* the result's register is also the last source */
    REVERSED = 1 << 7,    /* the first two sources change places */
    SAVES_EXEC = 1 << 8,  /* exec is the last source and takes the result; the old exec goes to the register */
    WRITES_EXEC = 1 << 9,
    INDEXED_SOURCE = 1 << 10, /* m0 is added to the register's number */
    INDEXED_RESULT = 1 << 11,
    /* Parts of registers. */
    PACKED = 1 << 12,     /* works on both halves */
    MIXED = 1 << 13,      /* op_sel_hi says which sources are f16 */
    KEEPS_REST = 1 << 14, /* a narrow result leaves the other bits alone, rather than clearing them */
    EXTENDS_SIGN = 1 << 15,
    HIGH_HALF = 1 << 16,
    /* Modifiers. */
    CLAMPS = 1 << 17,
    DPP = 1 << 18,
    DPP_READS_ZERO = 1 << 19,
    /* LDS accesses of two elements, whose offsets count elements or rows of 64. */
    PAIRED = 1 << 20,
    STRIDE_64 = 1 << 21,
    /* What the hazard rules ask about. */
    TRANSCENDENTAL = 1 << 22,
    WRITES_PART = 1 << 23,
    /* Others. */
    GFX950_ONLY = 1 << 24,
    COPIES = 1 << 25, /* a move of whole registers, unchanged */
} Trait;

typedef enum { SPACE_FLAT, SPACE_GLOBAL, SPACE_SCRATCH, SPACE_LDS, SPACE_CONSTANT } Space;

/* A comparison holds if the relation between its operands is among these. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

/* A dword of a register. `doubt` marks the bits that would differ had unwritten registers held other garbage. */
typedef struct {
    uint32_t bits, doubt;
} Cell;

/* Takes a source out of its register: `((int64_t)(raw << left) >> right & keep) ^ flip`. That covers sign and zero
 * extension, SDWA and op_sel selections, abs and neg. */
typedef struct {
    uint64_t keep, flip;
    uint8_t left, right;
} View;

typedef struct {
    Cell constant[2];
    uint16_t first; /* register */
    uint8_t count;  /* of registers; 0 for a constant or an absent operand */
    Type type;
} Operand;

/* The sources of a memory instruction. */
enum { ADDRESS, BASE, DATA, SECOND_DATA };

typedef struct {
    Unit unit;
    Operation operation;
    Type type;
    uint8_t source_count;
    uint32_t traits;
    uint8_t detail; /* the relations of a comparison, a truth table, a library function, a matrix shape */
    uint8_t result_shift, result_width;
    Space space;
    uint8_t size;   /* of a memory access, in bytes */
    uint8_t passes; /* of a matrix instruction */
    uint8_t formats[2];
    int32_t offsets[2];          /* of a memory access; vmcnt and lgkmcnt of a wait */
    uint16_t register_limits[3]; /* how many scalar, vector and accumulation registers it needs */
    Operand result, flag, sources[MAX_SOURCES];
    View views[2][MAX_SOURCES]; /* for the low and the high half of a packed operation */
    const int8_t *lane_sources; /* DPP and swizzles: for each lane another lane, NO_LANE or DISABLED_LANE */
    Place place;
    const char *text;
} Instruction;

enum { NO_LANE = -1, DISABLED_LANE = -2 };

static inline bool is_float(Type type) { return type >= BF16; }
static inline bool is_signed(Type type)
{
    return type == I8 || type == I16 || type == I24 || type == I32 || type == I64;
}
static inline bool is_vector_register(unsigned number) { return number >= FIRST_VECTOR; }
static inline bool is_vector_arithmetic(const Instruction *instruction) { return instruction->unit >= UNIT_VECTOR; }

static inline bool operands_overlap(const Operand *first, const Operand *second)
{
    return first->first < second->first + second->count && second->first < first->first + first->count;
}

static inline unsigned type_width(Type type)
{
    static const uint8_t widths[] = {[I8] = 8,    [U8] = 8,    [I16] = 16, [U16] = 16, [I24] = 24,
                                     [U24] = 24,  [I32] = 32,  [U32] = 32, [I64] = 64, [U64] = 64,
                                     [MASK] = 64, [BF16] = 16, [F16] = 16, [F32] = 32, [F64] = 64};
    return widths[type];
}

static inline uint64_t look_through(const View *view, uint64_t raw)
{
    return ((uint64_t)((int64_t)(raw << view->left) >> view->right) & view->keep) ^ view->flip;
}
