/* AMD's gfx942 and gfx950 with waves of 64 lanes, as the front end and the midend see them. */
#include "amdgpu/amdgpu.h"

static const char prelude[] = "#define __AMD__ 1\n"
                              "#define __AMDGPU__ 1\n"
                              "#define __AMDGCN__ 1\n"
                              "#define __GFX9__ 1\n"
                              "#define __HAS_FMAF__ 1\n"
                              "#define __HAS_FP64__ 1\n"
                              "#define __HAS_LDEXPF__ 1\n"
                              "#ifndef __gfx950__\n"
                              "#define __gfx942__ 1\n"
                              "#endif\n"
                              "typedef char *__builtin_va_list;\n";

enum { GFX942 = 1 << AMDGPU_FEATURE_GFX942, GFX950 = 1 << AMDGPU_FEATURE_GFX950 };

static const Feature features[] = {
    [AMDGPU_FEATURE_GFX942] = {"gfx942", NULL, 0},
    [AMDGPU_FEATURE_GFX950] = {"gfx950", "__gfx950__", GFX942},
};

static const Processor processors[] = {{"gfx950", GFX950 | GFX942}, {"gfx942", GFX942}};

/* The lanes of a wave are the vector already. */
static unsigned vector_bits(FeatureSet enabled)
{
    (void)enabled;
    return 0;
}

static unsigned operation_cost(FeatureSet enabled, Opcode op, Type type)
{
    (void)enabled;
    bool is_wide = lane_bits(type) > WORD_BITS;
    switch (op) {
    case OP_TRUNC:
    case OP_FREEZE:
    case OP_BITCAST:
    case OP_EXTRACT:
    case OP_FNEG:
    case OP_FABS:
    case OP_PTRTOINT:
    case OP_INTTOPTR: return 0;
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: return (is_wide ? 50 : 10) * lane_count(type);
    case OP_FDIV:
    case OP_SQRT: return 12 * lane_count(type);
    case OP_MUL:
    case OP_UMULH:
    case OP_SMULH: return (is_wide ? 6 : 2) * lane_count(type);
    default: return is_float(type) && op != OP_SELECT ? lane_count(type) : word_count(type);
    }
}

const Target amdgpu_target = {
    .name = "amdgpu",
    .triple = "amdgcn-amd-amdhsa",
    .data_layout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-"
                   "p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-"
                   "v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9",
    .features = features,
    .feature_count = COUNT_OF(features),
    .processors = processors,
    .processor_count = COUNT_OF(processors),
    .prelude = prelude,
    .long_double = TYPE_F64,
    .named_spaces = 1 << SPACE_GLOBAL | 1 << SPACE_LOCAL | 1 << SPACE_CONSTANT | 1 << SPACE_PRIVATE,
    .short_pointer_spaces = 1 << SPACE_LOCAL | 1 << SPACE_PRIVATE,
    .stack_space = SPACE_PRIVATE,
    .data_space = SPACE_GLOBAL,
    .has_waves = true,
    .classify_call = amdgpu_classify_call,
    .lower_va_arg = amdgpu_lower_va_arg,
    .builtins = amdgpu_builtins,
    .builtin_count = AMDGPU_BUILTIN_COUNT,
    .operations = amdgpu_operations,
    .operation_count = AMDGPU_OPERATION_COUNT,
    .rules = &amdgpu_rules,
    .vector_bits = vector_bits,
    .operation_cost = operation_cost,
    /* A divergent branch runs both sides anyway, and spends four instructions on masks. */
    .branch_cost = 10,
    /* A wave issues in order, so only unrolling lets the loads of a loop overlap, or merge. */
    .unrolling_scale = 5,
    .backend = &amdgpu_backend,
};
