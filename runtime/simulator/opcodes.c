/* The instruction set of gfx942 and gfx950, as far as C compilers use it. A row gives a stem and the type suffixes it
 * takes; comparisons and memory accesses are products of smaller tables. */
#include "simulator/opcodes.h"

#include <stdio.h>

typedef struct {
    const char *stem, *suffixes; /* a stem with no suffixes is a whole name, and has the type of its first source */
    Operation operation;
    Type result, sources[4];
    uint32_t traits;
    uint8_t detail;
} Row;

#define UNARY \
    SAME, { SAME }
#define BINARY \
    SAME, { SAME, SAME }
#define TERNARY \
    SAME, { SAME, SAME, SAME }
#define FLOATS "f16 f32 f64"

/* clang-format off */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static const Row control_rows[] = {
    {"s_nop", "", NOP, NO_TYPE, {U16}},
    {"s_sleep", "", IDLE, NO_TYPE, {U16}},
    {"s_setprio", "", IDLE, NO_TYPE, {U16}},
    {"s_dcache_inv", "", IDLE},
    {"s_dcache_wb", "", IDLE},
    {"buffer_inv", "", IDLE},
    {"v_nop", "", IDLE},
    {"s_waitcnt", "", WAIT},
    {"s_branch", "", BRANCH, NO_TYPE, {U64}},
    {"s_cbranch_scc0", "", BRANCH_IF_ZERO, NO_TYPE, {U64}, READS_SCC},
    {"s_cbranch_scc1", "", BRANCH_UNLESS_ZERO, NO_TYPE, {U64}, READS_SCC},
    {"s_cbranch_vccz", "", BRANCH_IF_ZERO, NO_TYPE, {U64}, READS_VCC},
    {"s_cbranch_vccnz", "", BRANCH_UNLESS_ZERO, NO_TYPE, {U64}, READS_VCC},
    {"s_cbranch_execz", "", BRANCH_IF_ZERO, NO_TYPE, {U64}, READS_EXEC},
    {"s_cbranch_execnz", "", BRANCH_UNLESS_ZERO, NO_TYPE, {U64}, READS_EXEC},
    {"s_getpc_b64", "", GET_PC, U64},
    {"s_setpc_b64", "", JUMP, NO_TYPE, {U64}},
    {"s_swappc_b64", "", JUMP, U64, {U64}},
    {"s_call_b64", "", JUMP, U64, {U64}},
    {"s_barrier", "", BARRIER},
    {"s_endpgm", "", END},
    {"s_trap", "", TRAP, NO_TYPE, {U16}},
    {"s_code_end", "", OVERRUN},
    {"s_set_gpr_idx_on", "", INDEXING_ON, NO_TYPE, {U32}},
    {"s_set_gpr_idx_off", "", INDEXING_OFF},
};

static const Row scalar_rows[] = {
    {"s_mov", "b32 b64", MOVE, UNARY},
    {"s_movk", "i32", MOVE, SAME, {I16}},
    {"s_movrels", "b32 b64", MOVE, UNARY, INDEXED_SOURCE},
    {"s_movreld", "b32 b64", MOVE, UNARY, INDEXED_RESULT},
    {"s_sext_i32", "i8 i16", MOVE, I32, {SAME}},
    {"s_cselect", "b32 b64", SELECT, BINARY, READS_SCC | REVERSED},
    {"s_cmov", "b32 b64", SELECT, UNARY, ACCUMULATES | READS_SCC | REVERSED},
    {"s_cmovk", "i32", SELECT, SAME, {I16}, ACCUMULATES | READS_SCC | REVERSED},
    {"s_add", "i32 u32", ADD, BINARY, SETS_SCC},
    {"s_addk", "i32", ADD, SAME, {I16}, ACCUMULATES | SETS_SCC},
    {"s_addc", "u32", ADD, BINARY, READS_SCC | SETS_SCC},
    {"s_sub", "i32 u32", SUBTRACT, BINARY, SETS_SCC},
    {"s_subb", "u32", SUBTRACT, BINARY, READS_SCC | SETS_SCC},
    {"s_mul", "i32", MULTIPLY, BINARY},
    {"s_mulk", "i32", MULTIPLY, SAME, {I16}, ACCUMULATES},
    {"s_mul_hi", "i32 u32", MULTIPLY_HIGH, BINARY},
    {"s_min", "i32 u32", MINIMUM, BINARY, SETS_SCC},
    {"s_max", "i32 u32", MAXIMUM, BINARY, SETS_SCC},
    {"s_abs", "i32", ABSOLUTE_DIFFERENCE, UNARY, TESTS_RESULT},
    {"s_absdiff", "i32", ABSOLUTE_DIFFERENCE, BINARY, TESTS_RESULT},
    {"s_not", "b32 b64", NOT, UNARY, TESTS_RESULT},
    {"s_and", "b32 b64", AND, BINARY, TESTS_RESULT},
    {"s_or", "b32 b64", OR, BINARY, TESTS_RESULT},
    {"s_xor", "b32 b64", XOR, BINARY, TESTS_RESULT},
    {"s_andn2", "b32 b64", AND_NOT, BINARY, TESTS_RESULT},
    {"s_orn2", "b32 b64", OR_NOT, BINARY, TESTS_RESULT},
    {"s_nand", "b32 b64", NAND, BINARY, TESTS_RESULT},
    {"s_nor", "b32 b64", NOR, BINARY, TESTS_RESULT},
    {"s_xnor", "b32 b64", XNOR, BINARY, TESTS_RESULT},
    {"s_and_saveexec", "b64", AND, UNARY, SAVES_EXEC},
    {"s_or_saveexec", "b64", OR, UNARY, SAVES_EXEC},
    {"s_xor_saveexec", "b64", XOR, UNARY, SAVES_EXEC},
    {"s_andn2_saveexec", "b64", AND_NOT, UNARY, SAVES_EXEC},
    {"s_orn2_saveexec", "b64", OR_NOT, UNARY, SAVES_EXEC},
    {"s_andn1_saveexec", "b64", AND_NOT, UNARY, SAVES_EXEC | REVERSED},
    {"s_orn1_saveexec", "b64", OR_NOT, UNARY, SAVES_EXEC | REVERSED},
    {"s_lshl", "b32 b64", SHIFT_LEFT, SAME, {SAME, U32}, TESTS_RESULT},
    {"s_lshr", "b32 b64", SHIFT_RIGHT, SAME, {SAME, U32}, TESTS_RESULT},
    {"s_ashr", "i32 i64", SHIFT_RIGHT, SAME, {SAME, U32}, TESTS_RESULT},
    {"s_lshl1_add", "u32", SCALE_ADD, BINARY, SETS_SCC, 1},
    {"s_lshl2_add", "u32", SCALE_ADD, BINARY, SETS_SCC, 2},
    {"s_lshl3_add", "u32", SCALE_ADD, BINARY, SETS_SCC, 3},
    {"s_lshl4_add", "u32", SCALE_ADD, BINARY, SETS_SCC, 4},
    {"s_bfe", "i32 u32 i64 u64", EXTRACT_PACKED, SAME, {SAME, U32}, TESTS_RESULT},
    {"s_bfm", "b32 b64", FIELD_MASK, SAME, {U32, U32}},
    {"s_brev", "b32 b64", REVERSE, UNARY},
    {"s_bcnt0_i32", "b32 b64", COUNT_ZEROS, I32, {SAME}, TESTS_RESULT},
    {"s_bcnt1_i32", "b32 b64", COUNT_ONES, I32, {SAME}, TESTS_RESULT},
    {"s_ff0_i32", "b32 b64", LOWEST_ZERO, I32, {SAME}},
    {"s_ff1_i32", "b32 b64", LOWEST_ONE, I32, {SAME}},
    {"s_flbit_i32", "b32 b64 i64", LEADING_BITS, I32, {SAME}},
    {"s_flbit", "i32", LEADING_BITS, UNARY},
    {"s_bitset0", "b32 b64", CLEAR_BIT, SAME, {U32}, ACCUMULATES | REVERSED},
    {"s_bitset1", "b32 b64", SET_BIT, SAME, {U32}, ACCUMULATES | REVERSED},
    {"s_bitcmp0", "b32 b64", TEST_ZERO, NO_TYPE, {SAME, U32}, SETS_SCC},
    {"s_bitcmp1", "b32 b64", TEST_ONE, NO_TYPE, {SAME, U32}, SETS_SCC},
    {"s_pack_ll_b32_b16", "", PACK, U32, {U32, U32}, 0, 0},
    {"s_pack_lh_b32_b16", "", PACK, U32, {U32, U32}, 0, 2},
    {"s_pack_hh_b32_b16", "", PACK, U32, {U32, U32}, 0, 3},
};

static const Row vector_rows[] = {
    {"v_mov", "b32 b64", MOVE, UNARY},
    {"v_accvgpr_read", "b32", MOVE, UNARY},
    {"v_accvgpr_write", "b32", MOVE, UNARY},
    {"v_accvgpr_mov", "b32", MOVE, UNARY},
    {"v_pk_mov", "b32", MOVE, BINARY, PACKED},
    {"v_cndmask", "b32", SELECT, SAME, {SAME, SAME, MASK}},
    {"v_add", "u16 u32 i32 " FLOATS, ADD, BINARY},
    {"v_add", "i16", ADD, BINARY, KEEPS_REST},
    {"v_add3", "u32", ADD, TERNARY},
    {"v_add_co", "u32", ADD, BINARY, WRITES_MASK},
    {"v_addc_co", "u32", ADD, SAME, {SAME, SAME, MASK}, WRITES_MASK},
    {"v_sub", "u16 u32 i32 f16 f32", SUBTRACT, BINARY},
    {"v_sub", "i16", SUBTRACT, BINARY, KEEPS_REST},
    {"v_subrev", "u16 u32 f16 f32", SUBTRACT, BINARY, REVERSED},
    {"v_sub_co", "u32", SUBTRACT, BINARY, WRITES_MASK},
    {"v_subrev_co", "u32", SUBTRACT, BINARY, WRITES_MASK | REVERSED},
    {"v_subb_co", "u32", SUBTRACT, SAME, {SAME, SAME, MASK}, WRITES_MASK},
    {"v_subbrev_co", "u32", SUBTRACT, SAME, {SAME, SAME, MASK}, WRITES_MASK | REVERSED},
    {"v_sad", "u32", ABSOLUTE_DIFFERENCE, TERNARY},
    {"v_mul", FLOATS, MULTIPLY, BINARY},
    {"v_mul_lo", "u16 u32", MULTIPLY, BINARY},
    {"v_mul_hi", "i32 u32", MULTIPLY_HIGH, BINARY},
    {"v_mul_i32", "i24", MULTIPLY, I32, {SAME, SAME}},
    {"v_mul_u32", "u24", MULTIPLY, U32, {SAME, SAME}},
    {"v_mul_hi_i32", "i24", MULTIPLY_HIGH, I32, {SAME, SAME}},
    {"v_mul_hi_u32", "u24", MULTIPLY_HIGH, U32, {SAME, SAME}},
    {"v_mad", "i16 u16", MULTIPLY_ADD, TERNARY, KEEPS_REST},
    {"v_mad_legacy", "i16 u16", MULTIPLY_ADD, TERNARY},
    {"v_mad_i32", "i16 i24", MULTIPLY_ADD, I32, {SAME, SAME, I32}},
    {"v_mad_u32", "u16 u24", MULTIPLY_ADD, U32, {SAME, SAME, U32}},
    {"v_mad_i64", "i32", MULTIPLY_ADD, I64, {SAME, SAME, I64}, WRITES_MASK},
    {"v_mad_u64", "u32", MULTIPLY_ADD, U64, {SAME, SAME, U64}, WRITES_MASK},
    {"v_fma", FLOATS, MULTIPLY_ADD, TERNARY, KEEPS_REST},
    {"v_fmac", "f32 f64", MULTIPLY_ADD, BINARY, ACCUMULATES},
    {"v_fmaak", "f32", MULTIPLY_ADD, TERNARY},
    {"v_fmamk", "f32", MULTIPLY_ADD, TERNARY},
    {"v_fma_mix_f32", "", MULTIPLY_ADD, F32, {F32, F32, F32}, MIXED},
    {"v_fma_mixlo_f16", "", MULTIPLY_ADD, F16, {F32, F32, F32}, MIXED | KEEPS_REST},
    {"v_fma_mixhi_f16", "", MULTIPLY_ADD, F16, {F32, F32, F32}, MIXED | KEEPS_REST | HIGH_HALF},
    {"v_min", "i16 u16 i32 u32 " FLOATS, MINIMUM, BINARY},
    {"v_max", "i16 u16 i32 u32 " FLOATS, MAXIMUM, BINARY},
    {"v_min3", "i16 u16 i32 u32 f16 f32", MINIMUM, TERNARY, KEEPS_REST},
    {"v_max3", "i16 u16 i32 u32 f16 f32", MAXIMUM, TERNARY, KEEPS_REST},
    {"v_med3", "i16 u16 i32 u32 f16 f32", MEDIAN, TERNARY, KEEPS_REST},
    {"v_minimum3", "f32", MINIMUM_OR_NAN, TERNARY, GFX950_ONLY},
    {"v_maximum3", "f32", MAXIMUM_OR_NAN, TERNARY, GFX950_ONLY},

    {"v_not", "b32", NOT, UNARY},
    {"v_and", "b32", AND, BINARY},
    {"v_or", "b32", OR, BINARY},
    {"v_or3", "b32", OR, TERNARY},
    {"v_xor", "b32", XOR, BINARY},
    {"v_xnor", "b32", XNOR, BINARY},
    {"v_and_or", "b32", AND_OR, TERNARY},
    {"v_xad", "u32", XOR_ADD, TERNARY},
    {"v_bitop3", "b16 b32", TRUTH_TABLE, TERNARY, KEEPS_REST | GFX950_ONLY},
    {"v_lshlrev", "b16 b32 b64", SHIFT_LEFT, SAME, {U16, SAME}, REVERSED},
    {"v_lshrrev", "b16 b32 b64", SHIFT_RIGHT, SAME, {U16, SAME}, REVERSED},
    {"v_ashrrev", "i16 i32 i64", SHIFT_RIGHT, SAME, {U16, SAME}, REVERSED},
    {"v_lshl_add", "u32 u64", SHIFT_ADD, SAME, {SAME, U32, SAME}},
    {"v_lshl_or", "b32", SHIFT_OR, TERNARY},
    {"v_add_lshl", "u32", ADD_SHIFT, TERNARY},
    {"v_bfe", "i32 u32", EXTRACT, TERNARY},
    {"v_bfi", "b32", INSERT, TERNARY},
    {"v_bfm", "b32", FIELD_MASK, BINARY},
    {"v_alignbit", "b32", ALIGN_BITS, TERNARY},
    {"v_alignbyte", "b32", ALIGN_BYTES, TERNARY},
    {"v_perm", "b32", PERMUTE, TERNARY},
    {"v_bfrev", "b32", REVERSE, UNARY},
    {"v_bcnt_u32", "b32", COUNT_ONES, BINARY},
    {"v_mbcnt_lo_u32", "b32", COUNT_EARLIER_LANES, BINARY, 0, 0},
    {"v_mbcnt_hi_u32", "b32", COUNT_EARLIER_LANES, BINARY, 0, 32},
    {"v_ffbl", "b32", LOWEST_ONE, UNARY},
    {"v_ffbh", "i32 u32", LEADING_BITS, UNARY},

    {"v_floor", FLOATS, FLOOR, UNARY},
    {"v_ceil", FLOATS, CEILING, UNARY},
    {"v_trunc", FLOATS, TRUNCATE, UNARY},
    {"v_rndne", FLOATS, ROUND_EVEN, UNARY},
    {"v_fract", FLOATS, FRACTION, UNARY},
    {"v_frexp_mant", FLOATS, MANTISSA, UNARY},
    {"v_frexp_exp_i16", "f16", EXPONENT, I16, {SAME}},
    {"v_frexp_exp_i32", "f32 f64", EXPONENT, I32, {SAME}},
    {"v_ldexp", "f16", SCALE, SAME, {SAME, I16}},
    {"v_ldexp", "f32 f64", SCALE, SAME, {SAME, I32}},
    {"v_cmp_class", FLOATS, CLASSIFY, NO_TYPE, {SAME, U32}, WRITES_MASK},
    {"v_rcp", FLOATS, RECIPROCAL, UNARY, TRANSCENDENTAL},
    {"v_rcp_iflag", "f32", RECIPROCAL, UNARY, TRANSCENDENTAL},
    {"v_sqrt", FLOATS, SQUARE_ROOT, UNARY, TRANSCENDENTAL},
    {"v_rsq", FLOATS, RECIPROCAL_ROOT, UNARY, TRANSCENDENTAL},
    {"v_exp", "f16 f32", POWER_OF_TWO, UNARY, TRANSCENDENTAL},
    {"v_log", "f16 f32", LOGARITHM, UNARY, TRANSCENDENTAL},
    {"v_sin", "f16 f32", SINE, UNARY, TRANSCENDENTAL},
    {"v_cos", "f16 f32", COSINE, UNARY, TRANSCENDENTAL},
    {"v_div_scale", "f32 f64", DIVIDE_SCALE, TERNARY, WRITES_MASK},
    {"v_div_fmas", "f32 f64", DIVIDE_FMA, TERNARY, READS_VCC},
    {"v_div_fixup", FLOATS, DIVIDE_FIXUP, TERNARY, KEEPS_REST},

    {"v_cvt_f16", "i16 u16 f32", CONVERT, F16, {SAME}},
    {"v_cvt_f32", "i32 u32 f16 f64", CONVERT, F32, {SAME}},
    {"v_cvt_f32", "bf16", CONVERT, F32, {SAME}, GFX950_ONLY},
    {"v_cvt_f64", "i32 u32 f32", CONVERT, F64, {SAME}},
    {"v_cvt_i16", "f16", CONVERT, I16, {SAME}},
    {"v_cvt_u16", "f16", CONVERT, U16, {SAME}},
    {"v_cvt_i32", "f32 f64", CONVERT, I32, {SAME}},
    {"v_cvt_u32", "f32 f64", CONVERT, U32, {SAME}},
    {"v_cvt_flr_i32", "f32", FLOOR, I32, {SAME}},
    {"v_cvt_f32_ubyte0", "", CONVERT_BYTE, F32, {U32}, 0, 0},
    {"v_cvt_f32_ubyte1", "", CONVERT_BYTE, F32, {U32}, 0, 8},
    {"v_cvt_f32_ubyte2", "", CONVERT_BYTE, F32, {U32}, 0, 16},
    {"v_cvt_f32_ubyte3", "", CONVERT_BYTE, F32, {U32}, 0, 24},
    {"v_pack_b32", "f16", PACK, U32, {SAME, SAME}},
    {"v_cvt_pk_i16", "i32", SATURATE_PAIR, U32, {SAME, SAME}, 0, I16},
    {"v_cvt_pk_u16", "u32", SATURATE_PAIR, U32, {SAME, SAME}, 0, U16},
    {"v_ashr_pk_i8", "i32", SATURATE_PAIR, U16, {SAME, SAME, SAME}, KEEPS_REST | GFX950_ONLY, I8},
    {"v_ashr_pk_u8", "i32", SATURATE_PAIR, U16, {SAME, SAME, SAME}, KEEPS_REST | GFX950_ONLY, U8},
    {"v_cvt_pk_f16", "f32", PACK_ROUNDED, U32, {SAME, SAME}, GFX950_ONLY, F16},
    {"v_cvt_pk_bf16", "f32", PACK_ROUNDED, U32, {SAME, SAME}, GFX950_ONLY, BF16},
    {"v_cvt_pkrtz_f16", "f32", PACK_TOWARD_ZERO, U32, {SAME, SAME}},
    {"v_cvt_pknorm_i16", "f16 f32", PACK_NORMALISED, U32, {SAME, SAME}, 0, I16},
    {"v_cvt_pknorm_u16", "f16 f32", PACK_NORMALISED, U32, {SAME, SAME}, 0, U16},

    {"v_pk_add", "i16 u16 f16 f32", ADD, BINARY, PACKED},
    {"v_pk_sub", "i16 u16", SUBTRACT, BINARY, PACKED},
    {"v_pk_mul", "f16 f32", MULTIPLY, BINARY, PACKED},
    {"v_pk_mul_lo", "u16", MULTIPLY, BINARY, PACKED},
    {"v_pk_mad", "i16 u16", MULTIPLY_ADD, TERNARY, PACKED},
    {"v_pk_fma", "f16 f32", MULTIPLY_ADD, TERNARY, PACKED},
    {"v_pk_fmac", "f16", MULTIPLY_ADD, BINARY, PACKED | ACCUMULATES},
    {"v_pk_min", "i16 u16 f16", MINIMUM, BINARY, PACKED},
    {"v_pk_max", "i16 u16 f16", MAXIMUM, BINARY, PACKED},
    {"v_pk_minimum3", "f16", MINIMUM_OR_NAN, TERNARY, PACKED | GFX950_ONLY},
    {"v_pk_maximum3", "f16", MAXIMUM_OR_NAN, TERNARY, PACKED | GFX950_ONLY},
    {"v_pk_lshlrev", "b16", SHIFT_LEFT, BINARY, PACKED | REVERSED},
    {"v_pk_lshrrev", "b16", SHIFT_RIGHT, BINARY, PACKED | REVERSED},
    {"v_pk_ashrrev", "i16", SHIFT_RIGHT, BINARY, PACKED | REVERSED},
    {"v_dot2_i32", "i16", DOT_PRODUCT, I32, {U32, U32, I32}},
    {"v_dot2_u32", "u16", DOT_PRODUCT, U32, {U32, U32, U32}},
    {"v_dot2_f32", "f16", DOT_PRODUCT, F32, {U32, U32, F32}},
    {"v_dot4_i32", "i8", DOT_PRODUCT, I32, {U32, U32, I32}},
    {"v_dot4_u32", "u8", DOT_PRODUCT, U32, {U32, U32, U32}},
    {"v_dot2c_i32", "i16", DOT_PRODUCT, I32, {U32, U32}, ACCUMULATES},
    {"v_dot2c_f32", "f16", DOT_PRODUCT, F32, {U32, U32}, ACCUMULATES},
    {"v_dot4c_i32", "i8", DOT_PRODUCT, I32, {U32, U32}, ACCUMULATES},
};

static const Row lane_rows[] = {
    {"v_readlane", "b32", READ_LANE, BINARY},
    {"v_readfirstlane", "b32", READ_FIRST_LANE, UNARY},
    {"v_writelane", "b32", WRITE_LANE, BINARY},
    {"v_swap", "b32", SWAP, UNARY, ACCUMULATES},
    {"v_permlane16_swap", "b32", SWAP, UNARY, ACCUMULATES | GFX950_ONLY, 16},
    {"v_permlane32_swap", "b32", SWAP, UNARY, ACCUMULATES | GFX950_ONLY, 32},
};

const MatrixShape matrix_shapes[] = {
    {"f32_16x16x4_f32", 16, 4, 8, F32},     {"f32_32x32x2_f32", 32, 2, 16, F32},
    {"f32_16x16x16_f16", 16, 16, 4, F16},   {"f32_32x32x8_f16", 32, 8, 8, F16},
    {"f32_16x16x16_bf16", 16, 16, 4, BF16}, {"f32_32x32x8_bf16", 32, 8, 8, BF16},
    {"i32_16x16x32_i8", 16, 32, 4, I8},     {"i32_32x32x16_i8", 32, 16, 8, I8},
    {"f32_16x16x32_f16", 16, 32, 4, F16, GFX950_ONLY},   {"f32_32x32x16_f16", 32, 16, 8, F16, GFX950_ONLY},
    {"f32_16x16x32_bf16", 16, 32, 4, BF16, GFX950_ONLY}, {"f32_32x32x16_bf16", 32, 16, 8, BF16, GFX950_ONLY},
    {"i32_16x16x64_i8", 16, 64, 4, I8, GFX950_ONLY},     {"i32_32x32x32_i8", 32, 32, 8, I8, GFX950_ONLY},
    {"f32_16x16x128_f8f6f4", 16, 128, 4, NO_TYPE, GFX950_ONLY},
    {"f32_32x32x64_f8f6f4", 32, 64, 8, NO_TYPE, GFX950_ONLY},
};

/* The names of an access after `global_`, `flat_` or `scratch_`, and after `ds_`. */
static const struct {
    const char *name, *lds_name;
    Operation operation;
    uint8_t size;
    uint32_t traits;
} accesses[] = {
    {"load_ubyte", "read_u8", LOAD, 1},
    {"load_sbyte", "read_i8", LOAD, 1, EXTENDS_SIGN},
    {"load_ushort", "read_u16", LOAD, 2},
    {"load_sshort", "read_i16", LOAD, 2, EXTENDS_SIGN},
    {"load_dword", "read_b32", LOAD, 4},
    {"load_dwordx2", "read_b64", LOAD, 8},
    {"load_dwordx3", "read_b96", LOAD, 12},
    {"load_dwordx4", "read_b128", LOAD, 16},
    {NULL, "read2_b32", LOAD, 4, PAIRED},
    {NULL, "read2_b64", LOAD, 8, PAIRED},
    {NULL, "read2st64_b32", LOAD, 4, PAIRED | STRIDE_64},
    {NULL, "read2st64_b64", LOAD, 8, PAIRED | STRIDE_64},
    {"store_byte", "write_b8", STORE, 1},
    {"store_byte_d16_hi", "write_b8_d16_hi", STORE, 1, HIGH_HALF},
    {"store_short", "write_b16", STORE, 2},
    {"store_short_d16_hi", "write_b16_d16_hi", STORE, 2, HIGH_HALF},
    {"store_dword", "write_b32", STORE, 4},
    {"store_dwordx2", "write_b64", STORE, 8},
    {"store_dwordx3", "write_b96", STORE, 12},
    {"store_dwordx4", "write_b128", STORE, 16},
    {NULL, "write2_b32", STORE, 4, PAIRED},
    {NULL, "write2_b64", STORE, 8, PAIRED},
    {NULL, "write2st64_b32", STORE, 4, PAIRED | STRIDE_64},
    {NULL, "write2st64_b64", STORE, 8, PAIRED | STRIDE_64},
    {NULL, "bpermute_b32", PULL, 4},
    {NULL, "permute_b32", PUSH, 4},
    {NULL, "swizzle_b32", SWIZZLE, 4},
};

/* `kind` is the letter of the type in an LDS atomic's suffix. */
static const struct {
    const char *name, *lds_name;
    Operation operation;
    char kind;
} atomics[] = {
    {"swap", "wrxchg", EXCHANGE, 'b'}, {"cmpswap", "cmpst", COMPARE_EXCHANGE, 'b'},
    {"add", "add", ADD, 'u'},          {"sub", "sub", SUBTRACT, 'u'},
    {"smin", "min", MINIMUM, 'i'},     {"smax", "max", MAXIMUM, 'i'},
    {"umin", "min", MINIMUM, 'u'},     {"umax", "max", MAXIMUM, 'u'},
    {"and", "and", AND, 'b'},          {"or", "or", OR, 'b'},           {"xor", "xor", XOR, 'b'},
    {"inc", "inc", INCREMENT, 'u'},    {"dec", "dec", DECREMENT, 'u'},
    {"add", "add", ADD, 'f'},          {"min", "min", MINIMUM, 'f'},    {"max", "max", MAXIMUM, 'f'},
};
/* clang-format on */

/* Indexed by the set of relations that satisfy them. */
static const char *const float_predicates[] = {"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                               "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};
static const char *const integer_predicates[] = {"f", "lt", "eq", "le", "gt", "ne", "ge", "t"};
static const char *const space_prefixes[] = {
    [SPACE_FLAT] = "flat", [SPACE_GLOBAL] = "global", [SPACE_SCRATCH] = "scratch"};

typedef struct {
    Program *program;
    Opcodes opcodes;
} Builder;

Type type_named(const char *text, size_t length)
{
    static const char *const names[] = {[I8] = "i8",     [U8] = "u8",   [I16] = "i16", [U16] = "u16", [I24] = "i24",
                                        [U24] = "u24",   [I32] = "i32", [U32] = "u32", [I64] = "i64", [U64] = "u64",
                                        [BF16] = "bf16", [F16] = "f16", [F32] = "f32", [F64] = "f64"};
    for (Type type = I8; type <= F64; type++)
        if (names[type] && strlen(names[type]) == length && memcmp(names[type] + 1, text + 1, length - 1) == 0 &&
            (names[type][0] == text[0] || (names[type][0] == 'u' && text[0] == 'b')))
            return type;
    return NO_TYPE;
}

#define add_opcode(builder, opcode, ...) \
    add_named(builder, opcode, arena_format(&(builder)->program->arena, __VA_ARGS__))

static void add_named(Builder *builder, Opcode opcode, const char *name)
{
    Program *program = builder->program;
    if (program->is_gfx942 && (opcode.traits & GFX950_ONLY))
        return;
    list_push(&program->arena, &builder->opcodes.list, opcode);
    *table_slot(&program->arena, &builder->opcodes.numbers, intern_text(&program->names, name)) =
        builder->opcodes.list.count;
}

static void add_row(Builder *builder, Unit unit, Row row)
{
    const char *suffix = row.suffixes;
    do {
        int length = (int)strcspn(suffix, " ");
        Type type = length ? type_named(suffix, length) : row.sources[0];
        Opcode opcode = {unit,
                         row.operation,
                         row.result == SAME ? type : row.result,
                         .traits = row.traits,
                         .detail = row.detail,
                         .type = type};
        for (size_t i = 0; i < COUNT_OF(row.sources); i++)
            opcode.sources[i] = row.sources[i] == SAME ? type : row.sources[i];
        add_opcode(builder, opcode, "%s%s%.*s", row.stem, length ? "_" : "", length, suffix);
        suffix += length;
    } while (*suffix++);
}

static void add_comparison(Builder *builder, Unit unit, const char *stem, const char *predicate, Row row)
{
    row.stem = arena_format(&builder->program->arena, "%s_%s", stem, predicate);
    add_row(builder, unit, row);
}

static void add_comparisons(Builder *builder)
{
    for (size_t relations = 0; relations < COUNT_OF(float_predicates); relations++) {
        const char *predicate = float_predicates[relations];
        Row row = {NULL, FLOATS, COMPARE, NO_TYPE, {SAME, SAME}, WRITES_MASK, relations};
        add_comparison(builder, UNIT_VECTOR, "v_cmp", predicate, row);
        row.traits |= WRITES_EXEC;
        add_comparison(builder, UNIT_VECTOR, "v_cmpx", predicate, row);
        if (relations & UNORDERED)
            continue;
        row.suffixes = "i16 u16 i32 u32 i64 u64";
        add_comparison(builder, UNIT_VECTOR, "v_cmpx", integer_predicates[relations], row);
        row.traits = WRITES_MASK;
        add_comparison(builder, UNIT_VECTOR, "v_cmp", integer_predicates[relations], row);

        bool is_equality = relations == EQUAL || relations == (LESS | GREATER);
        row = (Row){NULL, is_equality ? "i32 u32 u64" : "i32 u32", COMPARE, NO_TYPE, {SAME, SAME}, SETS_SCC, relations};
        add_comparison(builder, UNIT_SCALAR, "s_cmp", predicate, row);
        row.suffixes = "i32", row.sources[1] = I16;
        add_comparison(builder, UNIT_SCALAR, "s_cmpk", predicate, row);
        row.suffixes = "u32", row.sources[1] = U16;
        add_comparison(builder, UNIT_SCALAR, "s_cmpk", predicate, row);
    }
}

static void add_accesses(Builder *builder)
{
    for (size_t i = 0; i < COUNT_OF(accesses); i++) {
        Opcode opcode = {UNIT_MEMORY, accesses[i].operation, .traits = accesses[i].traits, .size = accesses[i].size};
        opcode.detail = opcode.operation == STORE ? RETURNS_NOTHING : RETURNS_VALUE;
        for (opcode.space = SPACE_FLAT; accesses[i].name && opcode.space <= SPACE_SCRATCH; opcode.space++)
            add_opcode(builder, opcode, "%s_%s", space_prefixes[opcode.space], accesses[i].name);
        opcode.space = SPACE_LDS;
        add_opcode(builder, opcode, "ds_%s", accesses[i].lds_name);
    }
    for (unsigned dwords = 1; dwords <= 16; dwords *= 2) {
        Opcode opcode = {UNIT_MEMORY, LOAD, .detail = RETURNS_VALUE, .size = 4 * dwords, .space = SPACE_CONSTANT};
        add_opcode(builder, opcode, dwords == 1 ? "s_load_dword" : "s_load_dwordx%u", dwords);
    }
    add_named(builder, (Opcode){UNIT_MEMORY, WRITE_BACK, .space = SPACE_GLOBAL}, "buffer_wbl2");
}

static void add_atomics(Builder *builder, unsigned width)
{
    for (size_t i = 0; i < COUNT_OF(atomics); i++) {
        char suffix[16];
        Type type = type_named(suffix, snprintf(suffix, sizeof suffix, "%c%u", atomics[i].kind, width));
        Opcode opcode = {UNIT_MEMORY, atomics[i].operation, .detail = RETURNS_IF_ASKED, .size = width / 8,
                         .type = type};
        const char *ending = is_float(type) ? suffix : width == 64 ? "x2" : "";
        for (opcode.space = SPACE_FLAT; opcode.space <= SPACE_GLOBAL; opcode.space++)
            add_opcode(builder, opcode, "%s_atomic_%s%s%s", space_prefixes[opcode.space], atomics[i].name,
                       *ending ? "_" : "", ending);
        opcode.space = SPACE_LDS;
        for (opcode.detail = RETURNS_NOTHING; opcode.detail != RETURNS_IF_ASKED; opcode.detail++)
            add_opcode(builder, opcode, "ds_%s%s_%s", atomics[i].lds_name, opcode.detail ? "_rtn" : "", suffix);
    }
}

static void add_matrix_products(Builder *builder)
{
    for (size_t i = 0; i < COUNT_OF(matrix_shapes); i++) {
        const MatrixShape *shape = &matrix_shapes[i];
        Type type = shape->element == I8 ? I32 : F32;
        Opcode opcode = {UNIT_MATRIX, MULTIPLY_ADD, type, {U32, U32, type}, shape->traits, i, .type = type};
        add_opcode(builder, opcode, "v_mfma_%s", shape->name);
        opcode.sources[3] = U32;
        if (!shape->element)
            add_opcode(builder, opcode, "v_mfma_scale_%s", shape->name);
    }
}

static void add_rows(Builder *builder, Unit unit, const Row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_row(builder, unit, rows[i]);
}

Opcodes list_opcodes(Program *program)
{
    Builder builder = {.program = program};
    add_rows(&builder, UNIT_CONTROL, control_rows, COUNT_OF(control_rows));
    add_rows(&builder, UNIT_SCALAR, scalar_rows, COUNT_OF(scalar_rows));
    add_rows(&builder, UNIT_VECTOR, vector_rows, COUNT_OF(vector_rows));
    add_rows(&builder, UNIT_LANES, lane_rows, COUNT_OF(lane_rows));
    add_comparisons(&builder);
    add_accesses(&builder);
    add_atomics(&builder, 32);
    add_atomics(&builder, 64);
    add_matrix_products(&builder);
    return builder.opcodes;
}
