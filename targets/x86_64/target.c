/* x86-64 with the System V ABI, as the front end and the midend see it. */
#include "x86_64/vector/vector.h"

/* What __builtin_cpu_supports can ask, each with its place among the bits that libgcc fills in at start-up. */
/* clang-format off */
#define DETECTED_FEATURES(X) \
    X(cmov, 0) X(mmx, 1) X(popcnt, 2) X(sse, 3) X(sse2, 4) X(sse3, 5) X(ssse3, 6) X(sse4.1, 7) X(sse4.2, 8) \
    X(avx, 9) X(avx2, 10) X(sse4a, 11) X(fma4, 12) X(xop, 13) X(fma, 14) X(avx512f, 15) X(bmi, 16) X(bmi2, 17) \
    X(aes, 18) X(pclmul, 19) X(avx512vl, 20) X(avx512bw, 21) X(avx512dq, 22) X(avx512cd, 23) X(avx512er, 24) \
    X(avx512pf, 25) X(avx512vbmi, 26) X(avx512ifma, 27) X(avx512vpopcntdq, 30) X(avx512vbmi2, 31) X(gfni, 32) \
    X(vpclmulqdq, 33) X(avx512vnni, 34) X(avx512bitalg, 35) X(avx512bf16, 36) X(adx, 40) X(f16c, 49) \
    X(lzcnt, 57) X(movbe, 58) X(rdrnd, 69) X(rdseed, 70) X(sha, 74) X(vaes, 78) X(xsave, 81) X(avxvnni, 93)
/* clang-format on */
#define SELECT_BIT(name, bit) "!__builtin_strcmp(name, \"" #name "\") ? " #bit " : "

static const char prelude[] =
    "#define __x86_64__ 1\n"
    "#define __x86_64 1\n"
    "#define __amd64__ 1\n"
    "#define __amd64 1\n"
    "#define __SSE_MATH__ 1\n"
    "#define __SSE2_MATH__ 1\n"
    "#define __builtin_ia32_pause() __extension__({ __asm__ __volatile__(\"pause\" ::: \"memory\"); })\n"
    "#define __builtin_ia32_rdtsc() __extension__({ unsigned long long __low, __high;"
    "__asm__ __volatile__(\"rdtsc\" : \"=a\"(__low), \"=d\"(__high)); __high << 32 | __low; })\n"
    /* A garbage collector wants each callee-saved register on the stack. Asking for the frame's address saves rbp. */
    "#define __builtin_unwind_init() __extension__({ __asm__ __volatile__(\"\" :: \"r\"(__builtin_frame_address(0))"
    ": \"rbx\", \"r12\", \"r13\", \"r14\", \"r15\", \"memory\"); })\n"
    "#define __builtin_cpu_init() __extension__({ int __cpu_indicator_init(void); (void)__cpu_indicator_init(); })\n"
    "#define __builtin_cpu_supports(name) __extension__({ enum { __bit = " DETECTED_FEATURES(
        SELECT_BIT) "-1 };"
                    "_Static_assert(__bit >= 0, \"__builtin_cpu_supports does not know \" name);"
                    "extern unsigned __cpu_model[], __cpu_features2[];"
                    "(int)((__bit < 32 ? __cpu_model[3] : __cpu_features2[__bit / 32 - 1]) >> __bit % 32 & 1); })\n"
                    "typedef struct __va_list_tag {\n"
                    "    unsigned gp_offset, fp_offset;\n"
                    "    void *overflow_arg_area, *reg_save_area;\n"
                    "} __builtin_va_list[1];\n";

static unsigned vector_bits(FeatureSet features) { return features & FEATURE(SSE2) ? x86_vector_bits(features) : 0; }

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
    .vector_bits = vector_bits,
    .operation_cost = operation_cost,
    .branch_cost = 4,
    .unrolling_scale = 1,
    .operations = x86_operations,
    .operation_count = X86_OPERATION_COUNT,
    .rules = &x86_rules,
    .backend = &x86_backend,
};
