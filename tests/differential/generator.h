/* Random C programs with no undefined behaviour, of the kinds that csmith never writes. */
#pragma once

#include "harness/check.h"

#include <stdbool.h>

typedef enum { I8, U8, I16, U16, I32, U32, I64, U64, INTEGER_COUNT } Integer;

enum { MAX_ATOMS = 48 };

typedef struct {
    char text[32];
    Integer type;
} Atom;

typedef struct {
    uint64_t random;
    Atom atoms[MAX_ATOMS]; /* the integer lvalues in scope */
    unsigned atom_count;
    bool is_plain;   /* keep to what a vectoriser takes */
    bool has_floats; /* x and y are floats in scope, and z is a double */
} Generator;

static inline const char *name_of(Integer type)
{
    static const char *const names[] = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"};
    return names[type];
}

static inline unsigned bits_of(Integer type) { return 8U << type / 2; }
static inline Integer unsigned_of(Integer type) { return (Integer)(type | 1); }
static inline Integer any_integer(Generator *generator) { return (Integer)BELOW(generator, INTEGER_COUNT); }

__attribute__((format(printf, 3, 4))) void add_atom(Generator *generator, Integer type, const char *format, ...);

/* These print an expression of the type. */
void print_constant(Generator *generator, Integer type);
void print_integer(Generator *generator, Integer type, unsigned depth);
void print_condition(Generator *generator, unsigned depth);
void print_real(Generator *generator, bool is_double, unsigned depth);

/* Prints `u64 fNUMBER(u64 a, u64 b, u64 c)`. */
void print_function(Generator *generator, unsigned number);
