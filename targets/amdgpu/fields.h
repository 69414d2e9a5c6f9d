/* A C type as clang lays it out in LLVM's types, which is what decides how it is passed. */
#pragma once

#include "amdgpu/amdgpu.h"

typedef List(AbiLeaf) LeafList;

/* `count` elements side by side: records, or else scalars. */
typedef struct {
    uint64_t offset, count;
    const AbiType *record;
    Type scalar;
} Field;

typedef struct {
    bool is_empty;              /* it has no named scalar, though it may have a size */
    bool has_storage;           /* it has a scalar, a bit-field with bits, or an array */
    const AbiType *only_scalar; /* the scalar or vector that fills it alone, if there is one */
    uint64_t estimate;          /* clang's count of its registers, which is not what the fields take */
    uint32_t alignment;         /* LLVM's, which knows of no attribute */
    List(Field) fields;         /* of a record, with the padding that LLVM would not leave by itself */
} Layout;

/* Remembers them, or unions within unions would take exponential time. */
typedef struct {
    Arena *arena;
    List(const Layout *) known;
    Table index;
} Layouts;

/* A vector of bytes takes a register for each lane. */
static inline unsigned scalar_registers(Type type)
{
    return lane_bits(type) <= 8 ? lane_count(type) : word_count(type);
}

/* LLVM's, which for __int128 is less than C's. */
uint32_t scalar_alignment(Type type);
const Layout *layout_of(Layouts *layouts, const AbiType *type);
/* The scalars and vectors of a record's fields, in order. */
LeafList list_fields(Layouts *layouts, const AbiType *type);
/* The words in which some member has a byte that is in none of the fields. */
LeafList list_lost_words(Layouts *layouts, const AbiType *type, LeafList fields);
