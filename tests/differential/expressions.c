/* Expressions over few variables and telling constants, with repeated parts, so that they often match rules. */
#include "differential/generator.h"

#include <stdarg.h>
#include <string.h>

void add_atom(Generator *generator, Integer type, const char *format, ...)
{
    Atom *atom = &generator->atoms[generator->atom_count++];
    atom->type = type;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(atom->text, sizeof atom->text, format, arguments);
    va_end(arguments);
}

void print_constant(Generator *generator, Integer type)
{
    uint64_t bit = (uint64_t)1 << BELOW(generator, bits_of(type)), top = (uint64_t)1 << (bits_of(type) - 1);
    uint64_t other = (uint64_t)1 << BELOW(generator, bits_of(type)), any = next_random(&generator->random);
    uint64_t choices[] = {0,    1,    -1,          any % 9, any % 300, -(any % 17), bit, bit - 1,
                          -bit, ~bit, bit - other, top,     top - 1,   255,         any};
    printf("(%s)%#llxull", name_of(type),
           (unsigned long long)choices[BELOW(generator, sizeof choices / sizeof *choices)]);
}

/* Prints `shape`, in which A and B are expressions, each the same wherever it recurs; K and L are constants, N a
 * shift count, M the width less one, Q a condition, T the type, U its unsigned type and W the unsigned type that it is
 * computed in. Each follows a `$`. */
static void print_shape(Generator *generator, const char *shape, Integer type, unsigned depth)
{
    uint64_t seed = next_random(&generator->random), rest = generator->random;
    for (; *shape; shape++) {
        if (*shape != '$') {
            putchar(*shape);
            continue;
        }
        generator->random = seed + (uint64_t)*++shape * 0x1000003;
        switch (*shape) {
        case 'A':
        case 'B': print_integer(generator, type, depth - (depth > 0 && *shape == 'B' && BELOW(generator, 2))); break;
        case 'K':
        case 'L': print_constant(generator, type); break;
        case 'N': printf("%u", 1 + BELOW(generator, bits_of(type) - 1)); break;
        case 'M': printf("%u", bits_of(type) - 1); break;
        case 'Q': print_condition(generator, depth); break;
        case 'T': printf("%s", name_of(type)); break;
        case 'U': printf("%s", name_of(unsigned_of(type))); break;
        default: printf("%s", type >= I64 ? "u64" : "u32");
        }
    }
    generator->random = rest;
}

static const char *const plain_shapes[] = {
    "($W)$A + $B",
    "($W)$A - $B",
    "($W)$A * $B",
    "$A & $B",
    "$A | $B",
    "$A ^ $B",
    "~$A",
    "-($W)$A",
    "($W)$A + $K",
    "$K - ($W)$A",
    "($W)$A * $K",
    "$A & $K",
    "$A | $K",
    "$A ^ $K",
    "$A & ~$B",
    "($W)$A << $N",
    "$A >> $N",
    "$A >> $M",
    "$Q ? $A : $B",
    "$Q ? $K : $L",
    "$Q ? $A : 0",
    "$Q",
    "-$Q",
    "$A < $B ? $A : $B",
    "$A > $B ? $A : $B",
    "$A > $K ? $K : $A",
    "$A < $K ? $K : $A > $L ? $L : $A",
    "$A < 0 ? -($W)$A : $A",
    "$A > $B ? ($W)$A - $B : 0",
    "$A > $B ? ($W)$A - $B : ($W)$B - $A",
    /* These cannot overflow, so the compiler may assume as much. */
    "(i16)$A * (i16)$B",
    "(i16)$A * (i16)$B >> 16",
    "(u8)$A * (i8)$B",
    "((u8)$A + (u8)$B + 1) >> 1",
    "(i16)$A - (u16)$B",
    "__builtin_abs((u8)$A - (u8)$B)",
    "($A >> 2) + ($B >> 2)",
    "($A >> 3) * 5",
    "($A >> 1) - ($B & 63)",
    "(i64)(i32)$A * (i32)$B",
    "-($A >> 1)",
    "($A >> 2) + 7",
};

static const char *const other_shapes[] = {
    "($W)$A << ($B & $M)",
    "$A >> ($B & $M)",
    "($W)1 << ($A & $M)",
    "($W)($U)$A << $N | ($U)$A >> ($M + 1 - $N)",
    "($W)($U)$A << ($B & $M) | ($U)$A >> (-($W)$B & $M)",
    "($T)(($W)$A << $N) >> $N",
    "$A / ($T)($K & ~($T)1 | 2)",
    "$A % ($T)($K & ~($T)1 | 2)",
    "$A / (i64)((u8)$K + 1)",
    "$A % ((u8)$K + 1)",
    "$A / (($B & 127) + 1)",
    "$B && $B != ($T)-1 ? $A % $B : $K",
    "($W)($A / 7) * 7",
    "($A & $B) + ($W)($A | $B)",
    "($A ^ $B) & $K ^ $B",
    "$A & (($W)$A - 1)",
    "$A & -($W)$A",
    "__builtin_popcountll(($U)$A)",
    "$A ? __builtin_ctzll($A) : $K",
    "(u32)$A ? __builtin_clz($A) : 32",
    "__builtin_parity($A)",
    "__builtin_bswap32($A)",
    "__builtin_bswap64($A)",
    "__builtin_bswap16($A)",
    "(($W)$A & 255) << 8 | $A >> 8 & 255",
    "($U)(($W)$A + $B) < ($U)$A ? -1 : ($W)$A + $B",
    "__builtin_add_overflow($A, $B, &($T){0})",
    "__builtin_mul_overflow($A, $K, &($T){0})",
    "(unsigned __int128)$A * $B >> 64",
    "$Q ? ($W)$A + $K : $A",
    "$Q ? $A | $K : $A",
    "($W)$A + $Q",
    "mix($A, $B)",
    "($A > $B) - ($A < $B)",
};

void print_integer(Generator *generator, Integer type, unsigned depth)
{
    enum {
        PLAIN_COUNT = sizeof plain_shapes / sizeof *plain_shapes,
        OTHER_COUNT = sizeof other_shapes / sizeof *other_shapes
    };
    printf("(%s)(", name_of(type));
    if (depth == 0) {
        /* The first atoms come up most often. */
        printf("%s", generator->atoms[BELOW(generator, 1 + BELOW(generator, generator->atom_count))].text);
    } else if (BELOW(generator, 7) == 0) {
        print_integer(generator, any_integer(generator), depth - 1);
    } else if (generator->has_floats && BELOW(generator, 4) == 0) {
        printf("whole(");
        print_real(generator, BELOW(generator, 2), depth - 1);
        printf(")");
    } else {
        unsigned choice = BELOW(generator, PLAIN_COUNT + (generator->is_plain ? 0 : OTHER_COUNT));
        print_shape(generator, choice < PLAIN_COUNT ? plain_shapes[choice] : other_shapes[choice - PLAIN_COUNT], type,
                    depth - 1);
    }
    printf(")");
}

void print_condition(Generator *generator, unsigned depth)
{
    const char *relation = PICK(generator, "==", "!=", "<", "<=", ">", ">=");
    char shape[64];
    printf("(");
    if (depth > 0 && BELOW(generator, 4) == 0) {
        print_condition(generator, depth - 1);
        printf(" %s ", PICK(generator, "&&", "||", "&", "|", "^", "&& !"));
        print_condition(generator, depth - 1);
    } else if (generator->has_floats && BELOW(generator, 2)) {
        print_real(generator, BELOW(generator, 2), depth);
        printf(" %s ", relation);
        print_real(generator, BELOW(generator, 2), depth / 2);
    } else {
        const char *form = PICK(generator, "$A ? $B", "$A ? $K", "$A ? $K", "$A ? 0", "($A & $K) ? 0",
                                "($A & $K) ? ($L & $K)", "($A & $K) ? $K", "$A ? $K && $A < $L", "$A ? $K || $A == $L",
                                "($A & $K) ? 0 && ($A & $L)", "$A ? $B || $A == $B");
        int before = (int)strcspn(form, "?");
        snprintf(shape, sizeof shape, "%.*s%s%s", before, form, relation, form + before + 1);
        print_shape(generator, shape, BELOW(generator, 2) ? generator->atoms[0].type : any_integer(generator), depth);
    }
    printf(")");
}

/* Nothing here shows a NaN's sign or payload, which are not specified. */
void print_real(Generator *generator, bool is_double, unsigned depth)
{
    const char *suffix = is_double ? "" : "f";
    printf("(%s)(", is_double ? "double" : "float");
    switch (depth == 0 ? BELOW(generator, 3) : 3 + BELOW(generator, 9)) {
    case 0:
        printf("%s", PICK(generator, "0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "3.0", "0.1", "-255.0", "1e30",
                          "__builtin_inf()"));
        break;
    case 1:
    case 2: printf("%s", PICK(generator, "x", "x", "y", "z")); break;
    case 3: print_integer(generator, any_integer(generator), depth - 1); break;
    case 4: print_real(generator, !is_double, depth - 1); break;
    case 5:
        printf("__builtin_%s%s(", PICK(generator, "fabs", "fabs", "floor", "ceil", "trunc", "rint", "sqrt"), suffix);
        print_real(generator, is_double, depth - 1);
        printf(")");
        break;
    case 6:
        printf("-");
        print_real(generator, is_double, depth - 1);
        break;
    case 7:
        print_condition(generator, depth - 1);
        printf(" ? ");
        print_real(generator, is_double, depth - 1);
        printf(" : ");
        print_real(generator, is_double, depth - 1);
        break;
    default: {
        const char *operation = PICK(generator, "+", "-", "*", "/", "+", "*", "least", "greatest");
        printf(operation[1] ? "%s%s(" : "(", operation, suffix);
        print_real(generator, is_double, depth - 1);
        printf(" %s ", operation[1] ? "," : operation);
        print_real(generator, is_double, BELOW(generator, depth));
        printf(")");
    }
    }
    printf(")");
}
