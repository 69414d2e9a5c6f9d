/* x86-64 with the System V ABI, as the front end and the midend see it. */
#include "x86_64/vector/vector.h"

static const char prelude[] = "#define __x86_64__ 1\n"
                              "#define __x86_64 1\n"
                              "#define __amd64__ 1\n"
                              "#define __amd64 1\n"
                              "#define __SSE_MATH__ 1\n"
                              "#define __SSE2_MATH__ 1\n"
                              "typedef struct __va_list_tag {\n"
                              "    unsigned gp_offset, fp_offset;\n"
                              "    void *overflow_arg_area, *reg_save_area;\n"
                              "} __builtin_va_list[1];\n";

static unsigned operation_cost(FeatureSet features, Opcode op, Type type)
{
    if (is_vector(type))
        return x86_vector_cost(features, op, type);
    unsigned parts = lane_bits(type) > 64 ? 3 : 1;
    switch (op) {
    case OP_TRUNC:
    case OP_FREEZE:
    case OP_PTRTOINT:
    case OP_INTTOPTR: return 0;
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM: return 20 * parts;
    case OP_FDIV:
    case OP_SQRT: return 10 * parts;
    case OP_UMULH:
    case OP_SMULH: return 3 * parts;
    case OP_POPCOUNT: return (features & FEATURE(POPCNT) ? 1 : 15) * parts;
    case OP_BITREVERSE: return 16 * parts;
    case OP_FLOOR:
    case OP_CEIL:
    case OP_FTRUNC:
    case OP_RINT: return (features & FEATURE(SSE4_1) ? 1 : 20) * parts;
    case OP_FMA: return (features & FEATURE(FMA) ? 1 : 20) * parts;
    case OP_SELECT: return (is_float(type) ? 3 : 1) * parts;
    default: return parts;
    }
}

const Target x86_64_target = {
    .name = "x86_64",
    .triple = "x86_64-pc-linux-gnu",
    .data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    .features = x86_features,
    .feature_count = FEATURE_COUNT,
    .processors = x86_processors,
    .processor_count = X86_PROCESSOR_COUNT,
    .host_features = x86_host_features,
    .prelude = prelude,
    .long_double = TYPE_F80,
    .evaluates_half_in_float = true,
    .has_setjmp = true,
    .has_threads = true,
    .classify_call = x86_classify_call,
    .lower_va_arg = x86_lower_va_arg,
    .vector_bits = x86_vector_bits,
    .operation_cost = operation_cost,
    .branch_cost = 4,
    .operations = x86_operations,
    .operation_count = X86_OPERATION_COUNT,
    .rules = &x86_rules,
    .backend = &x86_backend,
};
