/* clang's __builtin_amdgcn_* functions. Most are one operation of operations/intrinsics.rules. */
#include "amdgpu/amdgpu.h"

enum {
    U16 = TYPE_I16 | BUILTIN_UNSIGNED,
    U32 = TYPE_I32 | BUILTIN_UNSIGNED,
    U64 = TYPE_I64 | BUILTIN_UNSIGNED,
    DISPATCH_GRID_SIZES = 12, /* in an HSA dispatch packet */
};

#define LANES(count, type) ((count) << 16 | (type))

NodeId build_input(Function *fn, Input input, Type type)
{
    return BUILD(fn, AMDGPU_INPUT, type, build_integer(fn, TYPE_I32, input));
}

static NodeId load_launch_word(Function *fn, Input table, unsigned offset)
{
    NodeId address = build_offset(fn, build_input(fn, table, TYPE_CONSTANT_POINTER), offset);
    return build_load(fn, TYPE_I32, address, aligned_access(WORD_BYTES));
}

static NodeId thread_id(Function *fn, unsigned dimension)
{
    return BUILD(fn, AMDGPU_THREAD_ID, TYPE_I32, build_integer(fn, TYPE_I32, dimension));
}

static NodeId block_id(Function *fn, unsigned dimension)
{
    return build_input(fn, INPUT_BLOCK_X + dimension, TYPE_I32);
}

/* The scalar unit loads only whole words. */
static NodeId block_size(Function *fn, unsigned dimension)
{
    NodeId word = load_launch_word(fn, INPUT_ARGUMENTS, HIDDEN_BLOCK_SIZES + dimension / 2 * WORD_BYTES);
    return build_resize(fn, TYPE_I16, build_with_integer(fn, OP_LSHR, word, dimension % 2 * 16), false);
}

static NodeId grid_size(Function *fn, unsigned dimension)
{
    return load_launch_word(fn, INPUT_DISPATCH, DISPATCH_GRID_SIZES + dimension * WORD_BYTES);
}

#define LOWERING(name, value) \
    static NodeId name(Function *fn, const NodeId *arguments) \
    { \
        (void)arguments; \
        return value; \
    }
#define IN_THREE_DIMENSIONS(name) \
    LOWERING(name##_x, name(fn, 0)) LOWERING(name##_y, name(fn, 1)) LOWERING(name##_z, name(fn, 2))

IN_THREE_DIMENSIONS(thread_id)
IN_THREE_DIMENSIONS(block_id)
IN_THREE_DIMENSIONS(block_size)
IN_THREE_DIMENSIONS(grid_size)
LOWERING(dispatch_pointer, build_input(fn, INPUT_DISPATCH, TYPE_CONSTANT_POINTER))
LOWERING(queue_pointer, build_input(fn, INPUT_QUEUE, TYPE_CONSTANT_POINTER))
LOWERING(hidden_arguments, build_input(fn, INPUT_ARGUMENTS, TYPE_CONSTANT_POINTER))
LOWERING(dispatch_id, build_input(fn, INPUT_DISPATCH_ID, TYPE_I64))
LOWERING(wave_size, build_integer(fn, TYPE_I32, WAVE_SIZE))
LOWERING(half_ldexp, BUILD(fn, AMDGPU_LDEXP, TYPE_F16, arguments[0], build_resize(fn, TYPE_I16, arguments[1], true)))

static NodeId active_lanes(Function *fn, unsigned shift)
{
    NodeId mask = build_node(fn, (NodeShape){.op = AMDGPU_EXEC, .type = TYPE_I64}, NULL, 0);
    return build_resize(fn, TYPE_I32, build_with_integer(fn, OP_LSHR, mask, shift), false);
}

LOWERING(low_active_lanes, active_lanes(fn, 0))
LOWERING(high_active_lanes, active_lanes(fn, WORD_BITS))

NodeId build_space_test(Function *fn, NodeId pointer, AddressSpace space)
{
    NodeId aperture = BUILD(fn, AMDGPU_APERTURE, TYPE_I64, build_integer(fn, TYPE_I32, space));
    return build_compare(fn, OP_EQ, BUILD(fn, AMDGPU_HIGH, TYPE_I32, build_reinterpret(fn, TYPE_I64, pointer)),
                         BUILD(fn, AMDGPU_HIGH, TYPE_I32, aperture));
}

LOWERING(is_local, build_space_test(fn, arguments[0], SPACE_LOCAL))
LOWERING(is_private, build_space_test(fn, arguments[0], SPACE_PRIVATE))

/* LLVM numbers the float predicates from 1 and the integer ones from 32. */
static NodeId wave_compare(Function *fn, const NodeId *arguments)
{
    static const struct {
        Opcode op;
        bool is_swapped;
    } predicates[] = {
        [1] = {OP_FOEQ, false}, {OP_FOLT, true},  {OP_FOLE, true},  {OP_FOLT, false}, {OP_FOLE, false},
        {OP_FONE, false},       {OP_FORD, false}, {OP_FUNO, false}, {OP_FUEQ, false}, {OP_FULT, true},
        {OP_FULE, true},        {OP_FULT, false}, {OP_FULE, false}, {OP_FUNE, false}, [32] = {OP_EQ, false},
        {OP_NE, false},         {OP_ULT, true},   {OP_ULE, true},   {OP_ULT, false},  {OP_ULE, false},
        {OP_SLT, true},         {OP_SLE, true},   {OP_SLT, false},  {OP_SLE, false},
    };
    uint64_t number = fn->nodes[arguments[2]].immediate;
    if (number >= COUNT_OF(predicates) || !predicates[number].op ||
        (predicates[number].op >= OP_FOEQ) != is_float(node_type(fn, arguments[0]))) {
        report_error(fn->module->diagnostics, fn->position, "%d is not a predicate of this comparison", (int)number);
        return build_integer(fn, TYPE_I64, 0);
    }
    bool is_swapped = predicates[number].is_swapped;
    NodeId holds = build_compare(fn, predicates[number].op, arguments[is_swapped], arguments[!is_swapped]);
    return BUILD(fn, AMDGPU_BALLOT, TYPE_I64, holds);
}

static bool is_text(const Function *fn, NodeId pointer, const char *text)
{
    while (node_op(fn, pointer) == OP_SPACECAST)
        pointer = operand(fn, pointer, 0);
    if (node_op(fn, pointer) != OP_GLOBAL)
        return false;
    const Symbol *symbol = symbol_at(fn->module, (SymbolId)fn->nodes[pointer].immediate);
    const DataPiece *piece = symbol->pieces.items;
    size_t length = strlen(text);
    return symbol->size == length + 1 && symbol->pieces.count == 1 && piece->bytes && piece->size >= length &&
           memcmp(piece->bytes, text, length) == 0;
}

/* The waves of a block share their cache, so among them it is enough to wait. Any other scope gets the widest. */
static NodeId fence(Function *fn, const NodeId *arguments)
{
    bool is_within_block = is_text(fn, arguments[1], "workgroup") || is_text(fn, arguments[1], "wavefront");
    NodeShape whole_system = {.op = OP_FENCE, .access = {.ordering = ORDER_SEQUENTIAL}};
    return build_node(fn, is_within_block ? (NodeShape){.op = AMDGPU_WAIT_FOR_MEMORY} : whole_system, NULL, 0);
}

static NodeId scaled_product(Function *fn, const NodeId *arguments)
{
    enum { FIRST_FORMAT = 3 };
    Type type = node_type(fn, arguments[2]);
    for (unsigned i = FIRST_FORMAT; i < FIRST_FORMAT + 2; i++)
        if (fn->nodes[arguments[i]].immediate >= MATRIX_FORMAT_COUNT)
            report_error(fn->module->diagnostics, fn->position, "%d is not a format of a matrix",
                         (int)fn->nodes[arguments[i]].immediate);
    Opcode op = lane_count(type) == 4 ? AMDGPU_MFMA_SCALE_16X16X128 : AMDGPU_MFMA_SCALE_32X32X64;
    return build_node(fn, (NodeShape){.op = op, .type = type}, arguments, MAX_BUILTIN_PARAMETERS);
}

#define BUILTIN(text, ...) {.name = "__builtin_amdgcn_" text, __VA_ARGS__}
#define OPERATION(text, opcode, type, ...) BUILTIN(text, .op = opcode, .result = type, .parameters = {__VA_ARGS__})
#define UNARY(text, opcode, type) OPERATION(text, opcode, type, type)
#define FLOATS(text, opcode) \
    UNARY(text, opcode, TYPE_F64), UNARY(text "f", opcode, TYPE_F32), UNARY(text "h", opcode, TYPE_F16)
#define QUERY(text, function, type) BUILTIN(text, .lower = function, .result = type)
#define QUERIES(text, function, type) \
    QUERY(text "_x", function##_x, type), QUERY(text "_y", function##_y, type), QUERY(text "_z", function##_z, type)
#define COMPARE(text, type) \
    BUILTIN(text, .lower = wave_compare, .result = U64, .parameters = {type, type, TYPE_I32}, .constant_parameters = 4)
#define PRODUCT(text, opcode, input, sums, feature) \
    BUILTIN("mfma_" text, .op = AMDGPU_MFMA_##opcode, .result = sums, .constant_parameters = 070, \
            .parameters = {input, input, sums, TYPE_I32, TYPE_I32, TYPE_I32}, \
            .features = 1 << AMDGPU_FEATURE_##feature)
#define SCALED_PRODUCT(text, sums) \
    BUILTIN("mfma_scale_f32_" text "_f8f6f4", .lower = scaled_product, .result = sums, .constant_parameters = 0270, \
            .parameters = {LANES(8, TYPE_I32), LANES(8, TYPE_I32), sums, TYPE_I32, TYPE_I32, TYPE_I32, TYPE_I32, \
                           TYPE_I32, TYPE_I32}, \
            .features = 1 << AMDGPU_FEATURE_GFX950)

const TargetBuiltin amdgpu_builtins[] = {
    QUERIES("workitem_id", thread_id, U32),
    QUERIES("workgroup_id", block_id, U32),
    QUERIES("workgroup_size", block_size, U16),
    QUERIES("grid_size", grid_size, U32),
    QUERY("dispatch_ptr", dispatch_pointer, TYPE_CONSTANT_POINTER),
    QUERY("queue_ptr", queue_pointer, TYPE_CONSTANT_POINTER),
    QUERY("implicitarg_ptr", hidden_arguments, TYPE_CONSTANT_POINTER),
    QUERY("dispatch_id", dispatch_id, U64),
    QUERY("wavefrontsize", wave_size, U32),
    BUILTIN("is_shared", .lower = is_local, .result = TYPE_I1, .parameters = {TYPE_POINTER}),
    BUILTIN("is_private", .lower = is_private, .result = TYPE_I1, .parameters = {TYPE_POINTER}),

    BUILTIN("s_barrier", .op = AMDGPU_BARRIER),
    BUILTIN("wave_barrier", .op = AMDGPU_WAIT_FOR_MEMORY),
    BUILTIN("endpgm", .op = AMDGPU_END_PROGRAM),
    BUILTIN("s_sleep", .op = AMDGPU_SLEEP, .parameters = {TYPE_I32}, .constant_parameters = 1),
    BUILTIN("fence", .lower = fence, .parameters = {U32, TYPE_POINTER}, .constant_parameters = 1),

    BUILTIN("read_exec", .op = AMDGPU_EXEC, .result = U64),
    QUERY("read_exec_lo", low_active_lanes, U32),
    QUERY("read_exec_hi", high_active_lanes, U32),
    OPERATION("ballot_w64", AMDGPU_BALLOT, U64, TYPE_I1),
    COMPARE("uicmp", U32),
    COMPARE("uicmpl", U64),
    COMPARE("sicmp", TYPE_I32),
    COMPARE("sicmpl", TYPE_I64),
    COMPARE("fcmp", TYPE_F64),
    COMPARE("fcmpf", TYPE_F32),
    UNARY("readfirstlane", AMDGPU_READFIRSTLANE, TYPE_I32),
    OPERATION("readlane", AMDGPU_READLANE, TYPE_I32, TYPE_I32, TYPE_I32),
    OPERATION("ds_bpermute", AMDGPU_BPERMUTE, TYPE_I32, TYPE_I32, TYPE_I32),
    OPERATION("mbcnt_lo", AMDGPU_MBCNT_LO, U32, U32, U32),
    OPERATION("mbcnt_hi", AMDGPU_MBCNT_HI, U32, U32, U32),

    OPERATION("ubfe", AMDGPU_UBFE, U32, U32, U32, U32),
    OPERATION("sbfe", AMDGPU_SBFE, U32, U32, U32, U32),
    OPERATION("perm", AMDGPU_PERM, U32, U32, U32, U32),
    OPERATION("alignbit", OP_FSHR, U32, U32, U32, U32),

    OPERATION("fmed3f", AMDGPU_FMED3, TYPE_F32, TYPE_F32, TYPE_F32, TYPE_F32),
    OPERATION("fmed3h", AMDGPU_FMED3, TYPE_F16, TYPE_F16, TYPE_F16, TYPE_F16),
    OPERATION("class", AMDGPU_CLASS, TYPE_I1, TYPE_F64, TYPE_I32),
    OPERATION("classf", AMDGPU_CLASS, TYPE_I1, TYPE_F32, TYPE_I32),
    OPERATION("classh", AMDGPU_CLASS, TYPE_I1, TYPE_F16, TYPE_I32),
    OPERATION("cvt_pkrtz", AMDGPU_CVT_PKRTZ, LANES(2, TYPE_F16), TYPE_F32, TYPE_F32),
    OPERATION("cvt_pknorm_i16", AMDGPU_CVT_PKNORM_I16, LANES(2, TYPE_I16), TYPE_F32, TYPE_F32),
    OPERATION("cvt_pknorm_u16", AMDGPU_CVT_PKNORM_U16, LANES(2, U16), TYPE_F32, TYPE_F32),
    OPERATION("cvt_pk_i16", AMDGPU_CVT_PK_I16, LANES(2, TYPE_I16), TYPE_I32, TYPE_I32),
    OPERATION("cvt_pk_u16", AMDGPU_CVT_PK_U16, LANES(2, U16), U32, U32),
    FLOATS("rcp", AMDGPU_RCP),
    FLOATS("rsq", AMDGPU_RSQ),
    FLOATS("sqrt", AMDGPU_SQRT),
    FLOATS("fract", AMDGPU_FRACT),
    FLOATS("frexp_mant", AMDGPU_FREXP_MANT),
    OPERATION("frexp_exp", AMDGPU_FREXP_EXP, TYPE_I32, TYPE_F64),
    OPERATION("frexp_expf", AMDGPU_FREXP_EXP, TYPE_I32, TYPE_F32),
    OPERATION("frexp_exph", AMDGPU_FREXP_EXP, TYPE_I16, TYPE_F16),
    OPERATION("ldexp", AMDGPU_LDEXP, TYPE_F64, TYPE_F64, TYPE_I32),
    OPERATION("ldexpf", AMDGPU_LDEXP, TYPE_F32, TYPE_F32, TYPE_I32),
    BUILTIN("ldexph", .lower = half_ldexp, .result = TYPE_F16, .parameters = {TYPE_F16, TYPE_I32}),
    UNARY("logf", AMDGPU_LOG, TYPE_F32),
    UNARY("exp2f", AMDGPU_EXP, TYPE_F32),
    UNARY("sinf", AMDGPU_SIN, TYPE_F32),
    UNARY("cosf", AMDGPU_COS, TYPE_F32),

    PRODUCT("f32_16x16x4f32", F32_16X16X4_F32, TYPE_F32, LANES(4, TYPE_F32), GFX942),
    PRODUCT("f32_32x32x2f32", F32_32X32X2_F32, TYPE_F32, LANES(16, TYPE_F32), GFX942),
    PRODUCT("f32_16x16x16f16", F32_16X16X16_F16, LANES(4, TYPE_F16), LANES(4, TYPE_F32), GFX942),
    PRODUCT("f32_32x32x8f16", F32_32X32X8_F16, LANES(4, TYPE_F16), LANES(16, TYPE_F32), GFX942),
    PRODUCT("f32_16x16x16bf16_1k", F32_16X16X16_BF16, LANES(4, TYPE_I16), LANES(4, TYPE_F32), GFX942),
    PRODUCT("f32_32x32x8bf16_1k", F32_32X32X8_BF16, LANES(4, TYPE_I16), LANES(16, TYPE_F32), GFX942),
    PRODUCT("i32_16x16x32_i8", I32_16X16X32_I8, TYPE_I64, LANES(4, TYPE_I32), GFX942),
    PRODUCT("i32_32x32x16_i8", I32_32X32X16_I8, TYPE_I64, LANES(16, TYPE_I32), GFX942),
    PRODUCT("f32_16x16x32_f16", F32_16X16X32_F16, LANES(8, TYPE_F16), LANES(4, TYPE_F32), GFX950),
    PRODUCT("f32_32x32x16_f16", F32_32X32X16_F16, LANES(8, TYPE_F16), LANES(16, TYPE_F32), GFX950),
    PRODUCT("i32_16x16x64_i8", I32_16X16X64_I8, LANES(4, TYPE_I32), LANES(4, TYPE_I32), GFX950),
    PRODUCT("i32_32x32x32_i8", I32_32X32X32_I8, LANES(4, TYPE_I32), LANES(16, TYPE_I32), GFX950),
    SCALED_PRODUCT("16x16x128", LANES(4, TYPE_F32)),
    SCALED_PRODUCT("32x32x64", LANES(16, TYPE_F32)),
};
_Static_assert(COUNT_OF(amdgpu_builtins) == AMDGPU_BUILTIN_COUNT, "the count is part of a constant initialiser");
