/* C's types. Pointer types and the variants of a type (qualified, realigned) are made once each and shared;
 * array and function types are not, so compare types with `are_compatible`, never by address alone. */
#pragma once

#include "support/source.h"
#include "support/table.h"

typedef struct CType CType;
typedef struct Entity Entity;
typedef struct Expression Expression;

/* Integers stand in order of rank, each unsigned type just after its signed twin. An enumeration has the kind of
 * the integer type that underlies it, and a tag. */
typedef enum {
    C_VOID,
    C_BOOL,
    C_CHAR,
    C_SIGNED_CHAR,
    C_UNSIGNED_CHAR,
    C_SHORT,
    C_UNSIGNED_SHORT,
    C_INT,
    C_UNSIGNED_INT,
    C_LONG,
    C_UNSIGNED_LONG,
    C_LONG_LONG,
    C_UNSIGNED_LONG_LONG,
    C_INT128,
    C_UNSIGNED_INT128,
    C_FLOAT16,
    C_FLOAT,
    C_DOUBLE,
    C_LONG_DOUBLE,
    C_POINTER,
    C_VECTOR,
    C_ARRAY,
    C_FUNCTION,
    C_STRUCT,
    C_UNION,
    C_COMPLEX, /* laid out, copied and passed as a record of its two parts */
} CKind;

/* The address space counts as a qualifier, and takes the bits from ADDRESS_SPACE_SHIFT up. */
typedef uint16_t Qualifiers;
enum {
    QUALIFIER_CONST = 1,
    QUALIFIER_VOLATILE = 2,
    QUALIFIER_RESTRICT = 4,
    QUALIFIER_ATOMIC = 8,
    ADDRESS_SPACE_SHIFT = 8,
    QUALIFIER_ADDRESS_SPACE = 0xff << ADDRESS_SPACE_SHIFT,
};

typedef struct {
    CType *type;
    uint64_t offset;
    Name name;
    SourcePosition position;
    uint32_t alignment; /* the least that was asked for, until the layout sets the real one */
    bool is_bit_field, is_packed;
    uint8_t bit_offset, bit_width, unit_size; /* a bit-field lies within the `unit_size` bytes that are accessed */
} Member;

/* What the variants of a structure, union or enumeration share. */
typedef struct {
    Name name;
    Name typedef_name; /* what messages call it if it has no name */
    SourcePosition position;
    Member *members;
    uint32_t member_count;
    List(Entity *) enumerators;
    Table member_index; /* from a name to 1 + the index of the member that has it, or that holds it anonymously */
    bool is_defined, is_transparent, has_const_member, has_volatile_member, has_character_array, has_short_pointer;
} Tag;

typedef struct {
    Entity **parameters; /* an old-style definition has them too, though it gives no prototype */
    uint32_t parameter_count;
    bool is_variadic, has_prototype, has_unspecified_length;
    Expression *sizes;               /* evaluates the lengths of variable arrays in the parameters' types, or NULL */
    struct ScopedName *scoped_names; /* the tags and enumerators declared among the parameters */
} Prototype;

struct CType {
    CKind kind : 8;
    bool is_complete : 1;
    bool is_variably_modified : 1;
    bool is_realigned : 1; /* `alignment` comes from an attribute */
    bool may_alias : 1;
    bool is_null_pointer : 1;  /* nullptr_t */
    bool is_unsigned_char : 1; /* plain `char` under -funsigned-char, or an enumeration that it underlies */
    Qualifiers qualifiers;     /* an array repeats those of its elements */
    uint16_t depth;            /* of derivations and members, which bounds every recursion over a type */
    uint32_t breadth; /* its parameters and theirs, with typedefs spelt out, which bounds the work of a comparison */
    uint32_t alignment;
    uint64_t size;
    CType *base;  /* what is pointed to, the element, or the function's result */
    CType *plain; /* this type with no qualifiers or attributes */
    CType *next_variant, *pointer;
    Tag *tag;
    Entity *size_variable; /* of a variable-length array: holds its size in bytes */
    union {
        uint64_t length; /* of an array or vector */
        Prototype *prototype;
    };
};

enum { ADDRESS_SPACE_COUNT = 16, BREADTH_LIMIT = 1 << 18 };

typedef struct {
    Arena *arena;
    const Names *names;
    CType *basic[C_POINTER];
    CType *complex[C_POINTER]; /* by the kind of the parts, as far as they have been asked for */
    CType *void_pointer, *null_pointer;
    CType *unknown; /* stands for a type name that has been reported as unknown */
    List(CType *) vectors;
    uint8_t pointer_sizes[ADDRESS_SPACE_COUNT]; /* 0 where the target has no such space */
} CTypes;

/* `pointer_sizes` must be set already. */
void create_basic_types(CTypes *types, unsigned long_double_size);

CType *pointer_to(CTypes *types, CType *base);
CType *array_of(CTypes *types, CType *element, uint64_t length);
CType *unsized_array_of(CTypes *types, CType *element);
CType *variable_array_of(CTypes *types, CType *element, Entity *size_variable);
CType *vector_of(CTypes *types, CType *lane, uint64_t length);
CType *function_returning(CTypes *types, CType *result, Prototype *prototype);
/* An incomplete structure, union or enumeration. */
CType *tagged_type(CTypes *types, CKind kind, Name name, SourcePosition position);
/* Gives a tagged type, and every variant made of it so far, its kind and size. */
void complete_type(CType *type, CKind kind, uint64_t size, uint32_t alignment);
/* NULL when no integer type has that size. */
CType *integer_of_size(CTypes *types, uint64_t size, bool is_signed);

CType *with_qualifiers(CTypes *types, CType *type, Qualifiers qualifiers);
CType *with_alignment(CTypes *types, CType *type, uint32_t alignment);
CType *with_may_alias(CTypes *types, CType *type);

static inline CType *add_qualifiers(CTypes *types, CType *type, Qualifiers more)
{
    return more & ~type->qualifiers ? with_qualifiers(types, type, type->qualifiers | more) : type;
}

/* C17 6.2.7. */
bool are_compatible(const CType *a, const CType *b);
bool are_compatible_unqualified(const CType *a, const CType *b);
CType *composite_type(CTypes *types, CType *a, CType *b);

/* The type as a programmer writes it, for messages. */
const char *spell_type(CTypes *types, const CType *type);

static inline bool is_integer_ctype(const CType *type) { return type->kind >= C_BOOL && type->kind < C_FLOAT16; }
static inline bool is_floating(const CType *type) { return type->kind >= C_FLOAT16 && type->kind <= C_LONG_DOUBLE; }
static inline bool is_arithmetic(const CType *type) { return type->kind >= C_BOOL && type->kind <= C_LONG_DOUBLE; }
static inline bool is_scalar(const CType *type) { return type->kind >= C_BOOL && type->kind <= C_POINTER; }
static inline bool is_record(const CType *type) { return type->kind >= C_STRUCT; }
static inline bool is_aggregate(const CType *type) { return is_record(type) || type->kind == C_ARRAY; }
static inline bool is_number(const CType *type) { return is_arithmetic(type) || type->kind == C_COMPLEX; }
static inline CType *part_of(CType *type) { return type->kind == C_COMPLEX ? type->tag->members->type : type; }
static inline unsigned address_space_of(const CType *type) { return type->qualifiers >> ADDRESS_SPACE_SHIFT; }
static inline CType *lane_of(CType *type) { return type->kind == C_VECTOR ? type->base : type; }

/* What -fstack-protector guards against. */
static inline bool holds_character_array(const CType *type)
{
    return type->kind == C_ARRAY ? type->base->size == 1 && type->size >= 8
                                 : is_record(type) && type->tag->has_character_array;
}

/* A short pointer's null is all ones, since zero is an address in its space. */
static inline bool holds_short_pointer(const CType *type)
{
    while (type->kind == C_ARRAY)
        type = type->base;
    return is_record(type) ? type->tag->has_short_pointer : type->kind == C_POINTER && type->size < 8;
}

static inline CType *innermost_type(CType *type)
{
    while (type->base)
        type = type->base;
    return type;
}

static inline bool is_signed_ctype(const CType *type)
{
    if (type->kind == C_CHAR)
        return !type->plain->is_unsigned_char;
    return type->kind >= C_SIGNED_CHAR && type->kind <= C_INT128 && type->kind % 2;
}

/* The bits that carry a scalar's value: x87's format leaves 6 of its 16 bytes unused. */
static inline unsigned value_bits(const CType *type)
{
    return type->kind == C_LONG_DOUBLE && type->size == 16 ? 80 : (unsigned)type->size * 8;
}
