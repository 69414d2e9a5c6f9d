/* IR types, packed into one word so that they compare with ==. A vector is its lane's type plus a lane count.
 * Programs use integers of 1, 8, 16, 32, 64 and 128 bits; the prover also uses the widths in between. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Bits 0-7: lane width. 8-10: kind. 11-15: address space. 16 up: lanes, or 0 for a scalar. */
typedef uint32_t Type;

typedef enum { KIND_VOID, KIND_INTEGER, KIND_FLOAT, KIND_POINTER, KIND_TUPLE } TypeKind;

enum {
    TYPE_VOID = 0,
    TYPE_I1 = KIND_INTEGER << 8 | 1,
    TYPE_I8 = KIND_INTEGER << 8 | 8,
    TYPE_I16 = KIND_INTEGER << 8 | 16,
    TYPE_I32 = KIND_INTEGER << 8 | 32,
    TYPE_I64 = KIND_INTEGER << 8 | 64,
    TYPE_I128 = KIND_INTEGER << 8 | 128,
    TYPE_F16 = KIND_FLOAT << 8 | 16,
    TYPE_F32 = KIND_FLOAT << 8 | 32,
    TYPE_F64 = KIND_FLOAT << 8 | 64,
    TYPE_F80 = KIND_FLOAT << 8 | 80,
    TYPE_POINTER = KIND_POINTER << 8 | 64, /* a plain C pointer: address space 0 */
    TYPE_TUPLE = KIND_TUPLE << 8,          /* several results, each read by an OP_RESULT */
};

/* A set of lanes fits one word. */
enum { MAX_LANES = 64 };

static inline TypeKind type_kind(Type type) { return (TypeKind)(type >> 8 & 7); }
static inline bool is_vector(Type type) { return type >> 16 != 0; }
/* These three hold for vectors of such lanes too. */
static inline bool is_integer(Type type) { return type_kind(type) == KIND_INTEGER; }
static inline bool is_float(Type type) { return type_kind(type) == KIND_FLOAT; }
static inline bool is_pointer(Type type) { return type_kind(type) == KIND_POINTER; }

static inline unsigned lane_bits(Type type) { return type & 0xff; }
static inline unsigned lane_count(Type type) { return is_vector(type) ? type >> 16 : 1; }
static inline unsigned type_bits(Type type) { return lane_bits(type) * lane_count(type); }
/* The bytes that a load or store touches. */
static inline unsigned type_bytes(Type type) { return (type_bits(type) + 7) / 8; }
/* Lanes of one bit have no addresses. */
static inline bool has_addresses(Type type) { return !is_vector(type) || lane_bits(type) > 1; }
static inline unsigned address_space(Type type) { return type >> 11 & 31; }

static inline Type integer_type(unsigned bits) { return KIND_INTEGER << 8 | bits; }
static inline Type float_type(unsigned bits) { return KIND_FLOAT << 8 | bits; }
static inline Type pointer_type(unsigned bits, unsigned space) { return space << 11 | KIND_POINTER << 8 | bits; }
static inline Type lane_type(Type type) { return type & 0xffff; }
static inline Type vector_type(Type lane, unsigned lanes) { return lanes << 16 | lane_type(lane); }
/* The shape of `shape`, scalar or vector, with lanes of type `lane`. */
static inline Type with_lane_type(Type shape, Type lane) { return (shape & ~0xffffU) | lane_type(lane); }
/* Integers of the same width and shape. */
static inline Type as_integer(Type type) { return with_lane_type(type, integer_type(lane_bits(type))); }
