/* What the parts of the x86-64 target share: its features, and the hooks that target.c gathers. */
#pragma once

#include "ir/builder.h"
#include "x86_64/opcodes.h"

#define FEATURE(name) ((FeatureSet)1 << X86_FEATURE_##name)

/* Whether the function may use all of them. */
static inline FeatureSet features_of(const Function *fn) { return symbol_at(fn->module, fn->symbol)->features; }

static inline bool has_features(const Function *fn, FeatureSet features) { return !(features & ~features_of(fn)); }

enum { FEATURE_COUNT = X86_FEATURE_AVX512VPOPCNTDQ + 1 };
extern const Feature x86_features[FEATURE_COUNT];
enum { X86_PROCESSOR_COUNT = 27 };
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

extern const struct Backend x86_backend;
