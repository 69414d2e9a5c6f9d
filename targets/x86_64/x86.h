/* What the parts of the x86-64 target share: its features, and the hooks that target.c gathers. */
#pragma once

#include "ir/builder.h"

typedef enum {
    FEATURE_SSE,
    FEATURE_SSE2,
    FEATURE_SSE3,
    FEATURE_SSSE3,
    FEATURE_SSE4_1,
    FEATURE_SSE4_2,
    FEATURE_AVX,
    FEATURE_AVX2,
    FEATURE_FMA,
    FEATURE_F16C,
    FEATURE_AVX512F,
    FEATURE_AVX512BW,
    FEATURE_AVX512CD,
    FEATURE_AVX512DQ,
    FEATURE_AVX512VL,
    FEATURE_POPCNT,
    FEATURE_LZCNT,
    FEATURE_BMI,
    FEATURE_BMI2,
    FEATURE_MOVBE,
    FEATURE_PCLMUL,
    FEATURE_AES,
    FEATURE_VPCLMULQDQ,
    FEATURE_ADX,
    FEATURE_CX16,
    FEATURE_XSAVE,
    FEATURE_COUNT
} X86Feature;

#define FEATURE(name) ((FeatureSet)1 << FEATURE_##name)

static inline bool has_x86_feature(const Function *fn, X86Feature feature)
{
    return symbol_at(fn->module, fn->symbol)->features >> feature & 1;
}

extern const Feature x86_features[FEATURE_COUNT];
enum { X86_PROCESSOR_COUNT = 18 };
extern const Processor x86_processors[X86_PROCESSOR_COUNT];
FeatureSet x86_host_features(void);

/* ---- The System V ABI (abi.c) ---- */

enum { INTEGER_ARGUMENT_REGISTERS = 6, VECTOR_ARGUMENT_REGISTERS = 8 };

/* The fields of a va_list, and the size of the integer part of the register save area. */
enum { VA_INTEGER_OFFSET = 0, VA_VECTOR_OFFSET = 4, VA_OVERFLOW_AREA = 8, VA_SAVE_AREA = 16 };
enum {
    SAVED_INTEGER_BYTES = 8 * INTEGER_ARGUMENT_REGISTERS,
    SAVE_AREA_BYTES = SAVED_INTEGER_BYTES + 16 * VECTOR_ARGUMENT_REGISTERS
};

void x86_classify_call(const AbiCall *call, AbiPassing *passings);
NodeId x86_lower_va_arg(Function *fn, NodeId list, const AbiType *type);
