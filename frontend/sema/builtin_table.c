/* The names and signatures of the builtins. A name is searched for once, and the answer is kept with its meaning. */
#include "sema/builtins.h"

/* clang-format off */
#define PLAIN(name, kind, detail, ...) {name, BUILTIN_##kind, SUFFIX_NONE, 0, detail, {__VA_ARGS__}}
#define FAMILY(name, family, kind, detail, ...) {name, BUILTIN_##kind, SUFFIX_##family, 0, detail, {__VA_ARGS__}}
#define KNOWN(name, kind, detail, ...) {name, BUILTIN_##kind, SUFFIX_NONE, IN_LIBRARY, detail, {__VA_ARGS__}}
#define LIBRARY(name, ...) KNOWN(name, LIBRARY, 0, __VA_ARGS__)
#define PRINTER(name, format_index, ...) KNOWN(name, LIBRARY, format_index, AS_INT, __VA_ARGS__, AS_CONST_STRING, AS_MORE)
#define ENDING(name, ...) {name, BUILTIN_LIBRARY, SUFFIX_NONE, IN_LIBRARY | NEVER_RETURNS, 0, {AS_VOID, __VA_ARGS__}}
#define MATH(name, kind, detail, ...) {name "*", BUILTIN_##kind, SUFFIX_FLOAT, IN_LIBRARY, detail, {__VA_ARGS__}}
#define MATH_1(name) MATH(name, LIBRARY, 0, AS_SAME, AS_SAME)
#define MATH_2(name) MATH(name, LIBRARY, 0, AS_SAME, AS_SAME, AS_SAME)
#define ELEMENTWISE(name, op, ...) PLAIN("elementwise_" name, ELEMENTWISE, op, AS_ANY, __VA_ARGS__)
#define OVERFLOW(name, op) \
    PLAIN(name "_overflow", OVERFLOW, op, AS_BOOL, AS_ANY, AS_ANY, AS_ANY), \
    PLAIN(name "_overflow_p", OVERFLOW_TEST, op, AS_BOOL, AS_ANY, AS_ANY, AS_ANY), \
    FAMILY("s" name "*_overflow", SIGNED, OVERFLOW, op, AS_BOOL, AS_SAME, AS_SAME, AS_SAME_POINTER), \
    FAMILY("u" name "*_overflow", UNSIGNED, OVERFLOW, op, AS_BOOL, AS_SAME, AS_SAME, AS_SAME_POINTER)
#define UNPREFIXED(name, kind, flags, detail, ...) {name, BUILTIN_##kind, SUFFIX_NONE, OWN_PREFIX | (flags), detail, {__VA_ARGS__}}
#define ATOMIC(name, kind, flags, detail, ...) UNPREFIXED("__atomic_" name, ATOMIC_##kind, flags, detail, AS_ANY, __VA_ARGS__, AS_INT)
#define SYNC(name, kind, detail, ...) UNPREFIXED("__sync_" name, ATOMIC_##kind, WITHOUT_ORDER, detail, AS_ANY, __VA_ARGS__)
#define UPDATE(name, update) \
    ATOMIC("fetch_" name, FETCH_THEN_UPDATE, 0, update, AS_ANY, AS_ANY), \
    ATOMIC(name "_fetch", UPDATE_THEN_FETCH, 0, update, AS_ANY, AS_ANY), \
    SYNC("fetch_and_" name, FETCH_THEN_UPDATE, update, AS_ANY, AS_ANY), \
    SYNC(name "_and_fetch", UPDATE_THEN_FETCH, update, AS_ANY, AS_ANY)

static const Builtin builtins[] = {
    UNPREFIXED("__func__", FUNCTION_NAME, 0, 0, AS_END),
    UNPREFIXED("__FUNCTION__", FUNCTION_NAME, 0, 0, AS_END),
    UNPREFIXED("__PRETTY_FUNCTION__", FUNCTION_NAME, 0, 0, AS_END),
    PLAIN("offsetof", OFFSETOF, 0, AS_END),
    PLAIN("types_compatible_p", TYPES_COMPATIBLE, 0, AS_END),
    PLAIN("choose_expr", CHOOSE, 0, AS_END),
    PLAIN("convertvector", CONVERT_VECTOR, 0, AS_END),
    PLAIN("bit_cast", BIT_CAST, 0, AS_END),
    PLAIN("operation", NAMED_OPERATION, 0, AS_END),
    PLAIN("va_arg", VA_ARG, 0, AS_END),
    PLAIN("va_start", VA_START, 0, AS_VOID, AS_ANY, AS_MORE),
    PLAIN("va_end", FIRST_ARGUMENT, 0, AS_VOID, AS_ANY),
    PLAIN("va_copy", VA_COPY, 0, AS_VOID, AS_ANY, AS_ANY),
    PLAIN("va_arg_pack", VA_ARG_PACK, 0, AS_INT),
    PLAIN("va_arg_pack_len", VA_ARG_PACK_LENGTH, 0, AS_INT),

    PLAIN("complex", COMPLEX, 0, AS_ANY, AS_ANY, AS_ANY),
    MATH("creal", COMPLEX_PART, false, AS_SAME, AS_SAME_COMPLEX),
    MATH("cimag", COMPLEX_PART, true, AS_SAME, AS_SAME_COMPLEX),
    MATH("conj", CONJUGATE, 0, AS_SAME_COMPLEX, AS_SAME_COMPLEX),
    MATH("cabs", LIBRARY, 0, AS_SAME, AS_SAME_COMPLEX),

    PLAIN("expect", EXPECT, 0, AS_LONG, AS_LONG, AS_LONG),
    PLAIN("expect_with_probability", FIRST_ARGUMENT, 0, AS_LONG, AS_LONG, AS_LONG, AS_ANY),
    PLAIN("unpredictable", FIRST_ARGUMENT, 0, AS_LONG, AS_LONG),
    PLAIN("assume_aligned", ASSUME_ALIGNED, 0, AS_POINTER, AS_CONST_POINTER, AS_SIZE, AS_MORE),
    PLAIN("extract_return_addr", FIRST_ARGUMENT, 0, AS_POINTER, AS_POINTER),
    PLAIN("constant_p", CONSTANT_P, 0, AS_INT, AS_ANY),
    PLAIN("classify_type", CLASSIFY_TYPE, 0, AS_INT, AS_ANY),
    PLAIN("object_size", OBJECT_SIZE, 0, AS_SIZE, AS_ANY, AS_INT),
    PLAIN("dynamic_object_size", OBJECT_SIZE, 0, AS_SIZE, AS_ANY, AS_INT),
    PLAIN("prefetch", PREFETCH, 0, AS_VOID, AS_ANY, AS_MORE),
    PLAIN("assume", EFFECT, OP_ASSUME, AS_VOID, AS_BOOL),
    PLAIN("unreachable", EFFECT, OP_UNREACHABLE, AS_VOID),
    PLAIN("trap", EFFECT, OP_TRAP, AS_VOID),
    PLAIN("frame_address", EFFECT, OP_FRAME_ADDRESS, AS_POINTER, AS_INT),
    PLAIN("return_address", EFFECT, OP_RETURN_ADDRESS, AS_POINTER, AS_INT),
    KNOWN("alloca", EFFECT, OP_ALLOCA, AS_POINTER, AS_SIZE),

    FAMILY("clz*", UNSIGNED, OPERATION, OP_CTLZ, AS_INT, AS_SAME),
    FAMILY("ctz*", UNSIGNED, OPERATION, OP_CTTZ, AS_INT, AS_SAME),
    FAMILY("popcount*", UNSIGNED, OPERATION, OP_POPCOUNT, AS_INT, AS_SAME),
    PLAIN("clzg", COUNT_BITS, OP_CTLZ, AS_INT, AS_ANY, AS_MORE),
    PLAIN("ctzg", COUNT_BITS, OP_CTTZ, AS_INT, AS_ANY, AS_MORE),
    PLAIN("popcountg", COUNT_BITS, OP_POPCOUNT, AS_INT, AS_ANY),
    FAMILY("addc*", UNSIGNED, CARRY, OP_ADD, AS_SAME, AS_SAME, AS_SAME, AS_SAME, AS_SAME_POINTER),
    FAMILY("subc*", UNSIGNED, CARRY, OP_SUB, AS_SAME, AS_SAME, AS_SAME, AS_SAME, AS_SAME_POINTER),
    FAMILY("parity*", UNSIGNED, PARITY, 0, AS_INT, AS_SAME),
    FAMILY("clrsb*", SIGNED, REDUNDANT_SIGN_BITS, 0, AS_INT, AS_SAME),
    {"ffs*", BUILTIN_FIND_FIRST_SET, SUFFIX_SIGNED, IN_LIBRARY, 0, {AS_INT, AS_SAME}},
    {"*abs", BUILTIN_OPERATION, SUFFIX_SIGNED, IN_LIBRARY, OP_ABS, {AS_SAME, AS_SAME}},
    FAMILY("bswap*", WIDTH, OPERATION, OP_BSWAP, AS_SAME, AS_SAME),
    FAMILY("bitreverse*", WIDTH, OPERATION, OP_BITREVERSE, AS_SAME, AS_SAME),
    FAMILY("rotateleft*", WIDTH, ROTATE, OP_FSHL, AS_SAME, AS_SAME, AS_SAME),
    FAMILY("rotateright*", WIDTH, ROTATE, OP_FSHR, AS_SAME, AS_SAME, AS_SAME),
    OVERFLOW("add", OP_ADD), OVERFLOW("sub", OP_SUB), OVERFLOW("mul", OP_MUL),

    PLAIN("shufflevector", SHUFFLE_VECTOR, 0, AS_ANY, AS_ANY, AS_ANY, AS_ANY, AS_MORE),
    PLAIN("shuffle", SHUFFLE, 0, AS_ANY, AS_ANY, AS_ANY, AS_MORE),
    ELEMENTWISE("abs", OP_ABS, AS_ANY), ELEMENTWISE("popcount", OP_POPCOUNT, AS_ANY),
    ELEMENTWISE("bitreverse", OP_BITREVERSE, AS_ANY), ELEMENTWISE("sqrt", OP_SQRT, AS_ANY),
    ELEMENTWISE("floor", OP_FLOOR, AS_ANY), ELEMENTWISE("ceil", OP_CEIL, AS_ANY),
    ELEMENTWISE("trunc", OP_FTRUNC, AS_ANY), ELEMENTWISE("rint", OP_RINT, AS_ANY),
    ELEMENTWISE("nearbyint", OP_RINT, AS_ANY), ELEMENTWISE("roundeven", OP_RINT, AS_ANY),
    ELEMENTWISE("min", OP_SMIN, AS_ANY, AS_ANY), ELEMENTWISE("max", OP_SMAX, AS_ANY, AS_ANY),
    ELEMENTWISE("minnum", OP_FMIN, AS_ANY, AS_ANY), ELEMENTWISE("maxnum", OP_FMAX, AS_ANY, AS_ANY),
    ELEMENTWISE("add_sat", OP_SADDSAT, AS_ANY, AS_ANY), ELEMENTWISE("sub_sat", OP_SSUBSAT, AS_ANY, AS_ANY),
    ELEMENTWISE("copysign", OP_COPYSIGN, AS_ANY, AS_ANY), ELEMENTWISE("fma", OP_FMA, AS_ANY, AS_ANY, AS_ANY),
    ELEMENTWISE("fshl", OP_FSHL, AS_ANY, AS_ANY, AS_ANY), ELEMENTWISE("fshr", OP_FSHR, AS_ANY, AS_ANY, AS_ANY),
    PLAIN("reduce_add", REDUCE, OP_ADD, AS_ANY, AS_ANY), PLAIN("reduce_mul", REDUCE, OP_MUL, AS_ANY, AS_ANY),
    PLAIN("reduce_and", REDUCE, OP_AND, AS_ANY, AS_ANY), PLAIN("reduce_or", REDUCE, OP_OR, AS_ANY, AS_ANY),
    PLAIN("reduce_xor", REDUCE, OP_XOR, AS_ANY, AS_ANY), PLAIN("reduce_min", REDUCE, OP_SMIN, AS_ANY, AS_ANY),
    PLAIN("reduce_max", REDUCE, OP_SMAX, AS_ANY, AS_ANY),

    FAMILY("inf*", FLOAT, INFINITY, 0, AS_SAME),
    FAMILY("huge_val*", FLOAT, INFINITY, 0, AS_SAME),
    FAMILY("nan*", FLOAT, NAN, 1, AS_SAME, AS_CONST_STRING),
    FAMILY("nans*", FLOAT, NAN, 0, AS_SAME, AS_CONST_STRING),
    FAMILY("isnan*", FLOAT, FLOAT_CLASS, CLASSES_NAN, AS_INT, AS_ANY),
    FAMILY("isinf*", FLOAT, FLOAT_CLASS, CLASSES_INFINITE, AS_INT, AS_ANY),
    FAMILY("finite*", FLOAT, FLOAT_CLASS, CLASSES_FINITE, AS_INT, AS_ANY),
    PLAIN("isfinite", FLOAT_CLASS, CLASSES_FINITE, AS_INT, AS_ANY),
    PLAIN("isnormal", FLOAT_CLASS, CLASSES_NORMAL, AS_INT, AS_ANY),
    PLAIN("isfpclass", FLOAT_CLASS, 0, AS_INT, AS_ANY, AS_INT),
    PLAIN("isinf_sign", INFINITY_SIGN, 0, AS_INT, AS_ANY),
    PLAIN("fpclassify", FLOAT_CLASSIFY, 0, AS_INT, AS_INT, AS_INT, AS_INT, AS_INT, AS_INT, AS_ANY),
    FAMILY("signbit*", FLOAT, SIGN_BIT, 0, AS_INT, AS_ANY),
    PLAIN("isless", FLOAT_COMPARE, OP_FOLT, AS_INT, AS_ANY, AS_ANY),
    PLAIN("islessequal", FLOAT_COMPARE, OP_FOLE, AS_INT, AS_ANY, AS_ANY),
    PLAIN("isgreater", FLOAT_COMPARE_REVERSED, OP_FOLT, AS_INT, AS_ANY, AS_ANY),
    PLAIN("isgreaterequal", FLOAT_COMPARE_REVERSED, OP_FOLE, AS_INT, AS_ANY, AS_ANY),
    PLAIN("islessgreater", FLOAT_COMPARE, OP_FONE, AS_INT, AS_ANY, AS_ANY),
    PLAIN("isunordered", FLOAT_COMPARE, OP_FUNO, AS_INT, AS_ANY, AS_ANY),

    MATH("fabs", OPERATION, OP_FABS, AS_SAME, AS_SAME), MATH("sqrt", SQUARE_ROOT, OP_SQRT, AS_SAME, AS_SAME),
    MATH("floor", OPERATION, OP_FLOOR, AS_SAME, AS_SAME), MATH("ceil", OPERATION, OP_CEIL, AS_SAME, AS_SAME),
    MATH("trunc", OPERATION, OP_FTRUNC, AS_SAME, AS_SAME), MATH("rint", OPERATION, OP_RINT, AS_SAME, AS_SAME),
    MATH("nearbyint", LIKE_RINT, OP_RINT, AS_SAME, AS_SAME), MATH("roundeven", LIKE_RINT, OP_RINT, AS_SAME, AS_SAME),
    MATH("copysign", OPERATION, OP_COPYSIGN, AS_SAME, AS_SAME, AS_SAME),
    MATH("fmin", OPERATION, OP_FMIN, AS_SAME, AS_SAME, AS_SAME), MATH("fmax", OPERATION, OP_FMAX, AS_SAME, AS_SAME, AS_SAME),
    MATH("fma", OPERATION, OP_FMA, AS_SAME, AS_SAME, AS_SAME, AS_SAME),
    MATH_1("round"), MATH_1("cbrt"), MATH_1("exp"), MATH_1("exp2"), MATH_1("expm1"), MATH_1("log"), MATH_1("log2"),
    MATH_1("log10"), MATH_1("log1p"), MATH_1("logb"), MATH_1("sin"), MATH_1("cos"), MATH_1("tan"), MATH_1("asin"),
    MATH_1("acos"), MATH_1("atan"), MATH_1("sinh"), MATH_1("cosh"), MATH_1("tanh"), MATH_2("pow"), MATH_2("fmod"),
    MATH_2("atan2"), MATH_2("hypot"), MATH_2("fdim"), MATH_2("remainder"), MATH_2("nextafter"),
    MATH("ldexp", LIBRARY, 0, AS_SAME, AS_SAME, AS_INT), MATH("scalbn", LIBRARY, 0, AS_SAME, AS_SAME, AS_INT),
    MATH("frexp", LIBRARY, 0, AS_SAME, AS_SAME, AS_POINTER), MATH("modf", LIBRARY, 0, AS_SAME, AS_SAME, AS_SAME_POINTER),
    MATH("lrint", LIBRARY, 0, AS_LONG, AS_SAME), MATH("llrint", LIBRARY, 0, AS_LONG_LONG, AS_SAME),
    MATH("lround", LIBRARY, 0, AS_LONG, AS_SAME), MATH("llround", LIBRARY, 0, AS_LONG_LONG, AS_SAME),

    KNOWN("memcpy", MEMORY, OP_MEMCPY, AS_POINTER, AS_POINTER, AS_CONST_POINTER, AS_SIZE),
    PLAIN("memcpy_inline", MEMORY, OP_MEMCPY, AS_POINTER, AS_POINTER, AS_CONST_POINTER, AS_SIZE),
    KNOWN("memmove", MEMORY, OP_MEMMOVE, AS_POINTER, AS_POINTER, AS_CONST_POINTER, AS_SIZE),
    KNOWN("memset", MEMORY, OP_MEMSET, AS_POINTER, AS_POINTER, AS_INT, AS_SIZE),
    KNOWN("strlen", STRING_LENGTH, 0, AS_SIZE, AS_CONST_STRING),
    LIBRARY("memcmp", AS_INT, AS_CONST_POINTER, AS_CONST_POINTER, AS_SIZE),
    LIBRARY("bcmp", AS_INT, AS_CONST_POINTER, AS_CONST_POINTER, AS_SIZE),
    LIBRARY("mempcpy", AS_POINTER, AS_POINTER, AS_CONST_POINTER, AS_SIZE),
    LIBRARY("memchr", AS_POINTER, AS_CONST_POINTER, AS_INT, AS_SIZE),
    LIBRARY("bzero", AS_VOID, AS_POINTER, AS_SIZE),
    LIBRARY("strnlen", AS_SIZE, AS_CONST_STRING, AS_SIZE),
    KNOWN("strcmp", STRING_ORDER, 0, AS_INT, AS_CONST_STRING, AS_CONST_STRING),
    LIBRARY("strncmp", AS_INT, AS_CONST_STRING, AS_CONST_STRING, AS_SIZE),
    LIBRARY("strcpy", AS_STRING, AS_STRING, AS_CONST_STRING),
    LIBRARY("stpcpy", AS_STRING, AS_STRING, AS_CONST_STRING),
    LIBRARY("strcat", AS_STRING, AS_STRING, AS_CONST_STRING),
    LIBRARY("strncpy", AS_STRING, AS_STRING, AS_CONST_STRING, AS_SIZE),
    LIBRARY("strncat", AS_STRING, AS_STRING, AS_CONST_STRING, AS_SIZE),
    LIBRARY("strchr", AS_STRING, AS_CONST_STRING, AS_INT),
    LIBRARY("strrchr", AS_STRING, AS_CONST_STRING, AS_INT),
    LIBRARY("strstr", AS_STRING, AS_CONST_STRING, AS_CONST_STRING),
    LIBRARY("strpbrk", AS_STRING, AS_CONST_STRING, AS_CONST_STRING),
    LIBRARY("strspn", AS_SIZE, AS_CONST_STRING, AS_CONST_STRING),
    LIBRARY("strcspn", AS_SIZE, AS_CONST_STRING, AS_CONST_STRING),
    LIBRARY("strdup", AS_STRING, AS_CONST_STRING),
    LIBRARY("malloc", AS_POINTER, AS_SIZE), LIBRARY("calloc", AS_POINTER, AS_SIZE, AS_SIZE),
    LIBRARY("realloc", AS_POINTER, AS_POINTER, AS_SIZE), LIBRARY("free", AS_VOID, AS_POINTER),
    LIBRARY("__clear_cache", AS_VOID, AS_POINTER, AS_POINTER), /* libgcc's */
    ENDING("abort", AS_END), ENDING("exit", AS_INT), ENDING("_exit", AS_INT),
    LIBRARY("puts", AS_INT, AS_CONST_STRING), LIBRARY("putchar", AS_INT, AS_INT),
    KNOWN("printf", LIBRARY, 1, AS_INT, AS_CONST_STRING, AS_MORE),
    PRINTER("fprintf", 2, AS_POINTER), PRINTER("sprintf", 2, AS_STRING), PRINTER("snprintf", 3, AS_STRING, AS_SIZE),
    LIBRARY("vsnprintf", AS_INT, AS_STRING, AS_SIZE, AS_CONST_STRING, AS_POINTER),

    /* For _FORTIFY_SOURCE. */
    KNOWN("__memcpy_chk", MEMORY, OP_MEMCPY, AS_POINTER, AS_POINTER, AS_CONST_POINTER, AS_SIZE, AS_SIZE),
    KNOWN("__memmove_chk", MEMORY, OP_MEMMOVE, AS_POINTER, AS_POINTER, AS_CONST_POINTER, AS_SIZE, AS_SIZE),
    KNOWN("__memset_chk", MEMORY, OP_MEMSET, AS_POINTER, AS_POINTER, AS_INT, AS_SIZE, AS_SIZE),
    LIBRARY("__mempcpy_chk", AS_POINTER, AS_POINTER, AS_CONST_POINTER, AS_SIZE, AS_SIZE),
    LIBRARY("__strcpy_chk", AS_STRING, AS_STRING, AS_CONST_STRING, AS_SIZE),
    LIBRARY("__stpcpy_chk", AS_STRING, AS_STRING, AS_CONST_STRING, AS_SIZE),
    LIBRARY("__strcat_chk", AS_STRING, AS_STRING, AS_CONST_STRING, AS_SIZE),
    LIBRARY("__strncpy_chk", AS_STRING, AS_STRING, AS_CONST_STRING, AS_SIZE, AS_SIZE),
    LIBRARY("__stpncpy_chk", AS_STRING, AS_STRING, AS_CONST_STRING, AS_SIZE, AS_SIZE),
    LIBRARY("__strncat_chk", AS_STRING, AS_STRING, AS_CONST_STRING, AS_SIZE, AS_SIZE),
    PRINTER("__sprintf_chk", 0, AS_STRING, AS_INT, AS_SIZE),
    PRINTER("__snprintf_chk", 0, AS_STRING, AS_SIZE, AS_INT, AS_SIZE),
    LIBRARY("__vsprintf_chk", AS_INT, AS_STRING, AS_INT, AS_SIZE, AS_CONST_STRING, AS_POINTER),
    LIBRARY("__vsnprintf_chk", AS_INT, AS_STRING, AS_SIZE, AS_INT, AS_SIZE, AS_CONST_STRING, AS_POINTER),

    ATOMIC("load_n", LOAD, 0, 0, AS_ANY),
    ATOMIC("load", LOAD, THROUGH_POINTERS, 0, AS_ANY, AS_ANY),
    ATOMIC("store_n", STORE, 0, 0, AS_ANY, AS_ANY),
    ATOMIC("store", STORE, THROUGH_POINTERS, 0, AS_ANY, AS_ANY),
    ATOMIC("clear", STORE, 0, 0, AS_ANY),
    ATOMIC("exchange_n", FETCH_THEN_UPDATE, 0, UPDATE_EXCHANGE, AS_ANY, AS_ANY),
    ATOMIC("exchange", FETCH_THEN_UPDATE, THROUGH_POINTERS, UPDATE_EXCHANGE, AS_ANY, AS_ANY, AS_ANY),
    ATOMIC("test_and_set", FETCH_THEN_UPDATE, 0, UPDATE_EXCHANGE, AS_ANY),
    ATOMIC("compare_exchange_n", COMPARE_EXCHANGE, 0, 0, AS_ANY, AS_ANY, AS_ANY, AS_BOOL, AS_INT),
    ATOMIC("compare_exchange", COMPARE_EXCHANGE, THROUGH_POINTERS, 0, AS_ANY, AS_ANY, AS_ANY, AS_BOOL, AS_INT),
    UPDATE("add", UPDATE_ADD), UPDATE("sub", UPDATE_SUB), UPDATE("and", UPDATE_AND), UPDATE("or", UPDATE_OR),
    UPDATE("xor", UPDATE_XOR), UPDATE("nand", UPDATE_NAND), UPDATE("min", UPDATE_SMIN), UPDATE("max", UPDATE_SMAX),
    SYNC("lock_test_and_set", FETCH_THEN_UPDATE, UPDATE_EXCHANGE, AS_ANY, AS_ANY),
    SYNC("lock_release", STORE, 0, AS_ANY),
    SYNC("val_compare_and_swap", SWAP_GIVING_OLD, 0, AS_ANY, AS_ANY, AS_ANY),
    SYNC("bool_compare_and_swap", SWAP_GIVING_SUCCESS, 0, AS_ANY, AS_ANY, AS_ANY),
    SYNC("synchronize", FENCE, 0, AS_END),
    UNPREFIXED("__atomic_thread_fence", ATOMIC_FENCE, 0, 0, AS_VOID, AS_INT),
    UNPREFIXED("__atomic_signal_fence", SIGNAL_FENCE, 0, 0, AS_VOID, AS_INT),
    UNPREFIXED("__atomic_is_lock_free", LOCK_FREE, 0, 0, AS_BOOL, AS_SIZE, AS_ANY),
    UNPREFIXED("__atomic_always_lock_free", LOCK_FREE, 0, 0, AS_BOOL, AS_SIZE, AS_ANY),
};

static const struct {
    SuffixFamily family;
    CKind kind;
    const char *text;
} suffixes[] = {
    {SUFFIX_FLOAT, C_DOUBLE, ""}, {SUFFIX_FLOAT, C_FLOAT, "f"}, {SUFFIX_FLOAT, C_LONG_DOUBLE, "l"}, {SUFFIX_FLOAT, C_FLOAT16, "f16"},
    {SUFFIX_SIGNED, C_INT, ""}, {SUFFIX_SIGNED, C_LONG, "l"}, {SUFFIX_SIGNED, C_LONG_LONG, "ll"},
    {SUFFIX_UNSIGNED, C_UNSIGNED_INT, ""}, {SUFFIX_UNSIGNED, C_UNSIGNED_LONG, "l"}, {SUFFIX_UNSIGNED, C_UNSIGNED_LONG_LONG, "ll"},
    {SUFFIX_UNSIGNED, C_UNSIGNED_SHORT, "s"},
    {SUFFIX_WIDTH, C_UNSIGNED_CHAR, "8"}, {SUFFIX_WIDTH, C_UNSIGNED_SHORT, "16"}, {SUFFIX_WIDTH, C_UNSIGNED_INT, "32"},
    {SUFFIX_WIDTH, C_UNSIGNED_LONG, "64"},
};
/* clang-format on */

static bool matches_name(const Builtin *builtin, const char *name, CKind *same)
{
    const char *pattern = builtin->name;
    while (*pattern && *pattern == *name)
        pattern++, name++;
    if (*pattern != '*')
        return *pattern == *name;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        size_t length = strlen(suffixes[i].text);
        if (suffixes[i].family == builtin->family && strncmp(name, suffixes[i].text, length) == 0 &&
            strcmp(name + length, pattern + 1) == 0) {
            *same = suffixes[i].kind;
            return true;
        }
    }
    return false;
}

static BuiltinMatch search_builtins(const char *name)
{
    bool has_prefix = has_builtin_prefix(name);
    name += has_prefix ? strlen(BUILTIN_PREFIX) : 0;
    BuiltinMatch match = {0};
    for (const Builtin *builtin = builtins; builtin < builtins + COUNT_OF(builtins) && !match.builtin; builtin++)
        if ((builtin->name[0] == name[0] || builtin->name[0] == '*') &&
            (has_prefix ? !(builtin->flags & OWN_PREFIX) : builtin->flags & (OWN_PREFIX | IN_LIBRARY)) &&
            matches_name(builtin, name, &match.same))
            match.builtin = builtin;
    return match;
}

BuiltinMatch find_builtin(Sema *sema, Name name)
{
    Meaning *meaning = meaning_of(sema, name);
    if (!meaning->builtin) {
        BuiltinMatch match = search_builtins(text_of(sema, name));
        meaning->builtin = 1 + (match.builtin ? match.builtin - builtins : (ptrdiff_t)COUNT_OF(builtins));
        meaning->builtin_type = match.same;
    }
    return (BuiltinMatch){meaning->builtin <= COUNT_OF(builtins) ? &builtins[meaning->builtin - 1] : NULL,
                          meaning->builtin_type};
}

const TargetBuiltin *find_target_builtin(const Target *target, const char *name)
{
    for (uint32_t i = 0; i < target->builtin_count; i++)
        if (strcmp(target->builtins[i].name, name) == 0)
            return &target->builtins[i];
    return NULL;
}

bool is_builtin_supported(const Target *target, const char *name)
{
    return search_builtins(name).builtin || find_target_builtin(target, name);
}

CType *signature_type(Sema *sema, BuiltinMatch match, SignatureType code)
{
    static const struct {
        CKind kind;
        bool is_pointer, is_const;
    } forms[AS_ANY] = {
        [AS_BOOL] = {C_BOOL, false, false},          [AS_INT] = {C_INT, false, false},
        [AS_LONG] = {C_LONG, false, false},          [AS_LONG_LONG] = {C_LONG_LONG, false, false},
        [AS_SIZE] = {C_UNSIGNED_LONG, false, false}, [AS_POINTER] = {C_VOID, true, false},
        [AS_CONST_POINTER] = {C_VOID, true, true},   [AS_STRING] = {C_CHAR, true, false},
        [AS_CONST_STRING] = {C_CHAR, true, true},    [AS_SAME_POINTER] = {C_VOID, true, false},
    };
    if (code >= AS_ANY)
        return NULL;
    CType *type = basic_type(sema, code >= AS_SAME ? match.same : forms[code].kind);
    if (code == AS_SAME_COMPLEX)
        return complex_of(sema, type);
    if (forms[code].is_const)
        type = add_qualifiers(&sema->types, type, QUALIFIER_CONST);
    return forms[code].is_pointer ? pointer_to(&sema->types, type) : type;
}

CType *library_function_type(Sema *sema, Name name)
{
    BuiltinMatch match = find_builtin(sema, name);
    if (!match.builtin || !(match.builtin->flags & IN_LIBRARY))
        return NULL;
    const uint8_t *codes = match.builtin->signature;
    Prototype *prototype = arena_new(sema->arena, Prototype);
    prototype->has_prototype = true;
    prototype->parameters = arena_array(sema->arena, Entity *, SIGNATURE_LIMIT);
    for (uint32_t i = 1; i < SIGNATURE_LIMIT && codes[i] && !(prototype->is_variadic = codes[i] == AS_MORE); i++)
        prototype->parameters[prototype->parameter_count++] =
            new_entity(sema, ENTITY_LOCAL, NO_NAME, signature_type(sema, match, codes[i]), NO_POSITION);
    return function_returning(&sema->types, signature_type(sema, match, codes[0]), prototype);
}

uint32_t library_format_index(Sema *sema, Name name)
{
    const Builtin *builtin = find_builtin(sema, name).builtin;
    return builtin && builtin->kind == BUILTIN_LIBRARY ? builtin->detail : 0;
}
