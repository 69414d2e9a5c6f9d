/* The macros that hold on every target: all are little-endian and LP64, with IEEE float and double. mcc claims to be
 * GNU C 8.1, the first for which build tools pass -std=gnu17; glibc lays structs out wrongly for a compiler that
 * claims nothing. */
#include "preprocess/state.h"

#include <fnmatch.h>

/* clang-format off */
#define DEFINE(name, value) "#define " #name " " #value "\n"
#define TYPE(name, type, maximum, width) \
    "#define __" name "_TYPE__ " #type "\n#define __" name "_MAX__ " #maximum "\n#define __" name "_WIDTH__ " #width "\n"
#define SIZED_TYPE(name, type, maximum, unsigned_type, unsigned_maximum, width) \
    TYPE("INT" name, type, maximum, width) \
    "#define __UINT" name "_TYPE__ " #unsigned_type "\n#define __UINT" name "_MAX__ " #unsigned_maximum "\n"
#define TYPE_8(name) SIZED_TYPE(name, signed char, 0x7f, unsigned char, 0xff, 8)
#define TYPE_16(name) SIZED_TYPE(name, short int, 0x7fff, short unsigned int, 0xffff, 16)
#define TYPE_32(name) SIZED_TYPE(name, int, 0x7fffffff, unsigned int, 0xffffffffU, 32)
#define TYPE_64(name) SIZED_TYPE(name, long int, 0x7fffffffffffffffL, long unsigned int, 0xffffffffffffffffUL, 64)
#define CONSTANT(name, suffix) "#define __" name "_C(c) c" suffix "\n"
#define LOCK_FREE(name) "#define __GCC_ATOMIC_" name "_LOCK_FREE 2\n"
#define FACT(type, name, value) "#define __" type "_" name "__ " value "\n"
#define FORMAT(type, mantissa, digits, decimal_digits, lowest, highest, lowest_10, highest_10, max, min, epsilon, tiny) \
    FACT(type, "MANT_DIG", #mantissa) FACT(type, "DIG", #digits) FACT(type, "DECIMAL_DIG", #decimal_digits) \
    FACT(type, "MIN_EXP", "(" #lowest ")") FACT(type, "MAX_EXP", #highest) \
    FACT(type, "MIN_10_EXP", "(" #lowest_10 ")") FACT(type, "MAX_10_EXP", #highest_10) \
    FACT(type, "MAX", max) FACT(type, "MIN", min) FACT(type, "EPSILON", epsilon) FACT(type, "DENORM_MIN", tiny) \
    FACT(type, "HAS_DENORM", "1") FACT(type, "HAS_INFINITY", "1") FACT(type, "HAS_QUIET_NAN", "1")
#define DOUBLE_FORMAT(type, suffix) \
    FORMAT(type, 53, 15, 17, -1021, 1024, -307, 308, "1.7976931348623157e+308" suffix, \
           "2.2250738585072014e-308" suffix, "2.2204460492503131e-16" suffix, "4.9406564584124654e-324" suffix)

static const char common_macros[] =
    DEFINE(__STDC__, 1) DEFINE(__STDC_UTF_16__, 1) DEFINE(__STDC_UTF_32__, 1)
    DEFINE(__STDC_IEC_559__, 1) DEFINE(__STDC_ISO_10646__, 201706L) DEFINE(__GCC_IEC_559, 2)
    DEFINE(__GCC_IEC_559_COMPLEX, 0) DEFINE(__mcc__, 1) DEFINE(__VERSION__, "8.1.0 compatible mcc")
    DEFINE(__GNUC__, 8) DEFINE(__GNUC_MINOR__, 1) DEFINE(__GNUC_PATCHLEVEL__, 0) DEFINE(__ELF__, 1)
    DEFINE(__USER_LABEL_PREFIX__, ) DEFINE(__REGISTER_PREFIX__, ) DEFINE(__LP64__, 1) DEFINE(_LP64, 1)
    DEFINE(__ORDER_LITTLE_ENDIAN__, 1234) DEFINE(__ORDER_BIG_ENDIAN__, 4321) DEFINE(__ORDER_PDP_ENDIAN__, 3412)
    DEFINE(__BYTE_ORDER__, __ORDER_LITTLE_ENDIAN__) DEFINE(__FLOAT_WORD_ORDER__, __ORDER_LITTLE_ENDIAN__)

    DEFINE(__CHAR_BIT__, 8) DEFINE(__BIGGEST_ALIGNMENT__, 16) DEFINE(__SIZEOF_SHORT__, 2) DEFINE(__SIZEOF_INT__, 4)
    DEFINE(__SIZEOF_LONG__, 8) DEFINE(__SIZEOF_LONG_LONG__, 8) DEFINE(__SIZEOF_INT128__, 16)
    DEFINE(__SIZEOF_POINTER__, 8) DEFINE(__SIZEOF_SIZE_T__, 8) DEFINE(__SIZEOF_PTRDIFF_T__, 8)
    DEFINE(__SIZEOF_WCHAR_T__, 4) DEFINE(__SIZEOF_WINT_T__, 4) DEFINE(__SIZEOF_FLOAT__, 4) DEFINE(__SIZEOF_DOUBLE__, 8)
    DEFINE(__SCHAR_MAX__, 0x7f) DEFINE(__SHRT_MAX__, 0x7fff) DEFINE(__INT_MAX__, 0x7fffffff)
    DEFINE(__LONG_MAX__, 0x7fffffffffffffffL) DEFINE(__LONG_LONG_MAX__, 0x7fffffffffffffffLL)
    DEFINE(__SCHAR_WIDTH__, 8) DEFINE(__SHRT_WIDTH__, 16) DEFINE(__INT_WIDTH__, 32) DEFINE(__LONG_WIDTH__, 64)
    DEFINE(__LONG_LONG_WIDTH__, 64) DEFINE(__CHAR16_TYPE__, short unsigned int) DEFINE(__CHAR32_TYPE__, unsigned int)
    TYPE("SIZE", long unsigned int, 0xffffffffffffffffUL, 64) TYPE("PTRDIFF", long int, 0x7fffffffffffffffL, 64)
    TYPE("WCHAR", int, 0x7fffffff, 32) DEFINE(__WCHAR_MIN__, (-__WCHAR_MAX__ - 1))
    TYPE("WINT", unsigned int, 0xffffffffU, 32) DEFINE(__WINT_MIN__, 0U)
    TYPE("SIG_ATOMIC", int, 0x7fffffff, 32) DEFINE(__SIG_ATOMIC_MIN__, (-__SIG_ATOMIC_MAX__ - 1))
    TYPE_8("8") TYPE_16("16") TYPE_32("32") TYPE_64("64") TYPE_64("MAX") TYPE_64("PTR")
    TYPE_8("_LEAST8") TYPE_16("_LEAST16") TYPE_32("_LEAST32") TYPE_64("_LEAST64")
    TYPE_8("_FAST8") TYPE_64("_FAST16") TYPE_64("_FAST32") TYPE_64("_FAST64")
    CONSTANT("INT8", "") CONSTANT("INT16", "") CONSTANT("INT32", "") CONSTANT("INT64", " ## L")
    CONSTANT("UINT8", "") CONSTANT("UINT16", "") CONSTANT("UINT32", " ## U") CONSTANT("UINT64", " ## UL")
    CONSTANT("INTMAX", " ## L") CONSTANT("UINTMAX", " ## UL")

    DEFINE(__ATOMIC_RELAXED, 0) DEFINE(__ATOMIC_CONSUME, 1) DEFINE(__ATOMIC_ACQUIRE, 2) DEFINE(__ATOMIC_RELEASE, 3)
    DEFINE(__ATOMIC_ACQ_REL, 4) DEFINE(__ATOMIC_SEQ_CST, 5) DEFINE(__GCC_ATOMIC_TEST_AND_SET_TRUEVAL, 1)
    DEFINE(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_1, 1) DEFINE(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_2, 1)
    DEFINE(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4, 1) DEFINE(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_8, 1)
    LOCK_FREE("BOOL") LOCK_FREE("CHAR") LOCK_FREE("CHAR16_T") LOCK_FREE("CHAR32_T") LOCK_FREE("WCHAR_T")
    LOCK_FREE("SHORT") LOCK_FREE("INT") LOCK_FREE("LONG") LOCK_FREE("LLONG") LOCK_FREE("POINTER")

    DEFINE(__FLT_RADIX__, 2) DEFINE(__FLT_EVAL_METHOD__, 0) DEFINE(__DECIMAL_DIG__, __LDBL_DECIMAL_DIG__)
    FORMAT("FLT16", 11, 3, 5, -13, 16, -4, 4, "6.5504e+4F16", "6.103515625e-5F16", "9.765625e-4F16",
           "5.9604644775390625e-8F16")
    FORMAT("FLT", 24, 6, 9, -125, 128, -37, 38, "3.40282347e+38F", "1.17549435e-38F", "1.19209290e-7F",
           "1.40129846e-45F")
    DOUBLE_FORMAT("DBL", "");

static const char narrow_long_double[] = DEFINE(__SIZEOF_LONG_DOUBLE__, 8) DOUBLE_FORMAT("LDBL", "L");
static const char x87_long_double[] =
    DEFINE(__SIZEOF_LONG_DOUBLE__, 16)
    FORMAT("LDBL", 64, 18, 21, -16381, 16384, -4931, 4932, "1.18973149535723176502e+4932L",
           "3.36210314311209350626e-4932L", "1.08420217248550443401e-19L", "3.64519953188247460253e-4951L");
/* clang-format on */

void write_predefined_macros(Output *out, const PreprocessOptions *options)
{
    unsigned year = options->standard.year;
    write_text(out, common_macros);
    write_text(out, options->has_x87_long_double ? x87_long_double : narrow_long_double);
    if (options->is_assembly)
        write_text(out, DEFINE(__ASSEMBLER__, 1));
    else if (year >= 1999)
        write_text(out, year == 1999   ? DEFINE(__STDC_VERSION__, 199901L)
                        : year == 2011 ? DEFINE(__STDC_VERSION__, 201112L)
                        : year == 2017 ? DEFINE(__STDC_VERSION__, 201710L)
                                       : DEFINE(__STDC_VERSION__, 202311L));
    if (options->has_unsigned_char)
        write_text(out, DEFINE(__CHAR_UNSIGNED__, 1));
    if (options->standard.is_strict)
        write_text(out, DEFINE(__STRICT_ANSI__, 1));
    write_text(out, options->predefined ? options->predefined : "");
}

bool survives_undef(const char *name)
{
    return fnmatch("@(__STDC_*|__ASSEMBLER__|_REENTRANT|__builtin_*)", name, FNM_EXTMATCH) == 0;
}
