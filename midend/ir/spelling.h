/* How LLVM spells what the IR has. The printer and the reader share these tables. */
#pragma once

#include "ir/module.h"
#include "support/output.h"

typedef enum {
    FORM_OWN,       /* a syntax of its own, or else a call of @mcc.NAME */
    FORM_BINARY,    /* NAME flags type a, b */
    FORM_COMPARE,   /* icmp or fcmp NAME type a, b */
    FORM_CAST,      /* NAME type a to type */
    FORM_TYPED,     /* NAME type a, type b ... */
    FORM_INTRINSIC, /* call type @llvm.NAME(...) */
    FORM_OVERFLOW,  /* the same, and then its second field */
} Form;

typedef struct {
    uint8_t form; /* Form */
    char name[23];
    char suffixes[4]; /* whose types end an intrinsic's name: `r` is the result, a digit an operand */
} Spelling;

typedef struct {
    uint32_t value;
    char word[28];
} Keyword;

extern const Spelling spellings[OP_GENERIC_COUNT];
static inline const Spelling *spelling_of(Opcode op) { return &spellings[op < OP_GENERIC_COUNT ? op : OP_NONE]; }

/* Each list ends with an empty word. */
extern const Keyword node_flag_words[], parameter_flag_words[], symbol_flag_words[], linkage_words[],
    visibility_words[], ordering_words[], update_words[];

/* An inline-assembly template from GNU's syntax to LLVM's, and back. */
void translate_gnu_template(Output *out, const char *text);
void translate_llvm_template(Output *out, const char *text);

/* The intrinsics that carry an Access, as the alignment of their pointers. */
static inline bool is_bulk_access(Opcode op)
{
    return op == OP_MASKED_LOAD || op == OP_MASKED_STORE || op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET;
}
