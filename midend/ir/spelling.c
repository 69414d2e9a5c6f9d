/* The words of the text form. */
#include "ir/spelling.h"

#include <ctype.h>

const Spelling spellings[OP_GENERIC_COUNT] = {
    [OP_ADD] = {FORM_BINARY, "add", ""},
    [OP_SUB] = {FORM_BINARY, "sub", ""},
    [OP_MUL] = {FORM_BINARY, "mul", ""},
    [OP_UDIV] = {FORM_BINARY, "udiv", ""},
    [OP_SDIV] = {FORM_BINARY, "sdiv", ""},
    [OP_UREM] = {FORM_BINARY, "urem", ""},
    [OP_SREM] = {FORM_BINARY, "srem", ""},
    [OP_AND] = {FORM_BINARY, "and", ""},
    [OP_OR] = {FORM_BINARY, "or", ""},
    [OP_XOR] = {FORM_BINARY, "xor", ""},
    [OP_SHL] = {FORM_BINARY, "shl", ""},
    [OP_LSHR] = {FORM_BINARY, "lshr", ""},
    [OP_ASHR] = {FORM_BINARY, "ashr", ""},
    [OP_FADD] = {FORM_BINARY, "fadd", ""},
    [OP_FSUB] = {FORM_BINARY, "fsub", ""},
    [OP_FMUL] = {FORM_BINARY, "fmul", ""},
    [OP_FDIV] = {FORM_BINARY, "fdiv", ""},
    [OP_EQ] = {FORM_COMPARE, "icmp eq", ""},
    [OP_NE] = {FORM_COMPARE, "icmp ne", ""},
    [OP_ULT] = {FORM_COMPARE, "icmp ult", ""},
    [OP_ULE] = {FORM_COMPARE, "icmp ule", ""},
    [OP_SLT] = {FORM_COMPARE, "icmp slt", ""},
    [OP_SLE] = {FORM_COMPARE, "icmp sle", ""},
    [OP_FOEQ] = {FORM_COMPARE, "fcmp oeq", ""},
    [OP_FONE] = {FORM_COMPARE, "fcmp one", ""},
    [OP_FOLT] = {FORM_COMPARE, "fcmp olt", ""},
    [OP_FOLE] = {FORM_COMPARE, "fcmp ole", ""},
    [OP_FORD] = {FORM_COMPARE, "fcmp ord", ""},
    [OP_FUEQ] = {FORM_COMPARE, "fcmp ueq", ""},
    [OP_FUNE] = {FORM_COMPARE, "fcmp une", ""},
    [OP_FULT] = {FORM_COMPARE, "fcmp ult", ""},
    [OP_FULE] = {FORM_COMPARE, "fcmp ule", ""},
    [OP_FUNO] = {FORM_COMPARE, "fcmp uno", ""},
    [OP_TRUNC] = {FORM_CAST, "trunc", ""},
    [OP_ZEXT] = {FORM_CAST, "zext", ""},
    [OP_SEXT] = {FORM_CAST, "sext", ""},
    [OP_FPTRUNC] = {FORM_CAST, "fptrunc", ""},
    [OP_FPEXT] = {FORM_CAST, "fpext", ""},
    [OP_FPTOUI] = {FORM_CAST, "fptoui", ""},
    [OP_FPTOSI] = {FORM_CAST, "fptosi", ""},
    [OP_UITOFP] = {FORM_CAST, "uitofp", ""},
    [OP_SITOFP] = {FORM_CAST, "sitofp", ""},
    [OP_BITCAST] = {FORM_CAST, "bitcast", ""},
    [OP_PTRTOINT] = {FORM_CAST, "ptrtoint", ""},
    [OP_INTTOPTR] = {FORM_CAST, "inttoptr", ""},
    [OP_SPACECAST] = {FORM_CAST, "addrspacecast", ""},
    [OP_FREEZE] = {FORM_TYPED, "freeze", ""},
    [OP_FNEG] = {FORM_TYPED, "fneg", ""},
    [OP_SELECT] = {FORM_TYPED, "select", ""},
    [OP_EXTRACT] = {FORM_TYPED, "extractelement", ""},
    [OP_INSERT] = {FORM_TYPED, "insertelement", ""},
    [OP_SHUFFLE] = {FORM_TYPED, "shufflevector", ""},
    [OP_FSHL] = {FORM_INTRINSIC, "fshl", "r"},
    [OP_FSHR] = {FORM_INTRINSIC, "fshr", "r"},
    [OP_SMIN] = {FORM_INTRINSIC, "smin", "r"},
    [OP_SMAX] = {FORM_INTRINSIC, "smax", "r"},
    [OP_UMIN] = {FORM_INTRINSIC, "umin", "r"},
    [OP_UMAX] = {FORM_INTRINSIC, "umax", "r"},
    [OP_ABS] = {FORM_INTRINSIC, "abs", "r"},
    [OP_POPCOUNT] = {FORM_INTRINSIC, "ctpop", "r"},
    [OP_CTLZ] = {FORM_INTRINSIC, "ctlz", "r"},
    [OP_CTTZ] = {FORM_INTRINSIC, "cttz", "r"},
    [OP_BSWAP] = {FORM_INTRINSIC, "bswap", "r"},
    [OP_BITREVERSE] = {FORM_INTRINSIC, "bitreverse", "r"},
    [OP_UADDSAT] = {FORM_INTRINSIC, "uadd.sat", "r"},
    [OP_SADDSAT] = {FORM_INTRINSIC, "sadd.sat", "r"},
    [OP_USUBSAT] = {FORM_INTRINSIC, "usub.sat", "r"},
    [OP_SSUBSAT] = {FORM_INTRINSIC, "ssub.sat", "r"},
    [OP_FMA] = {FORM_INTRINSIC, "fma", "r"},
    [OP_FABS] = {FORM_INTRINSIC, "fabs", "r"},
    [OP_COPYSIGN] = {FORM_INTRINSIC, "copysign", "r"},
    [OP_SQRT] = {FORM_INTRINSIC, "sqrt", "r"},
    [OP_FMIN] = {FORM_INTRINSIC, "minnum", "r"},
    [OP_FMAX] = {FORM_INTRINSIC, "maxnum", "r"},
    [OP_FLOOR] = {FORM_INTRINSIC, "floor", "r"},
    [OP_CEIL] = {FORM_INTRINSIC, "ceil", "r"},
    [OP_FTRUNC] = {FORM_INTRINSIC, "trunc", "r"},
    [OP_RINT] = {FORM_INTRINSIC, "rint", "r"},
    [OP_EXPECT] = {FORM_INTRINSIC, "expect", "r"},
    [OP_STACK_SAVE] = {FORM_INTRINSIC, "stacksave", "r"},
    [OP_FRAME_ADDRESS] = {FORM_INTRINSIC, "frameaddress", "r"},
    [OP_FCLASS] = {FORM_INTRINSIC, "is.fpclass", "0"},
    [OP_MASKED_LOAD] = {FORM_INTRINSIC, "masked.load", "r0"},
    [OP_MASKED_STORE] = {FORM_INTRINSIC, "masked.store", "10"},
    [OP_MEMCPY] = {FORM_INTRINSIC, "memcpy", "012"},
    [OP_MEMMOVE] = {FORM_INTRINSIC, "memmove", "012"},
    [OP_MEMSET] = {FORM_INTRINSIC, "memset", "02"},
    [OP_PREFETCH] = {FORM_INTRINSIC, "prefetch", "0"},
    [OP_STACK_RESTORE] = {FORM_INTRINSIC, "stackrestore", "0"},
    [OP_RETURN_ADDRESS] = {FORM_INTRINSIC, "returnaddress", ""},
    [OP_VA_START] = {FORM_INTRINSIC, "va_start", "0"},
    [OP_ASSUME] = {FORM_INTRINSIC, "assume", ""},
    [OP_TRAP] = {FORM_INTRINSIC, "trap", ""},
    [OP_UADDO] = {FORM_OVERFLOW, "uadd.with.overflow", "0"},
    [OP_SADDO] = {FORM_OVERFLOW, "sadd.with.overflow", "0"},
    [OP_SSUBO] = {FORM_OVERFLOW, "ssub.with.overflow", "0"},
    [OP_UMULO] = {FORM_OVERFLOW, "umul.with.overflow", "0"},
    [OP_SMULO] = {FORM_OVERFLOW, "smul.with.overflow", "0"},
};

const Keyword node_flag_words[] = {
    {FLAG_NUW, "nuw"},           {FLAG_NSW, "nsw"},           {FLAG_EXACT, "exact"},
    {FLAG_DISJOINT, "disjoint"}, {FLAG_CONTRACT, "contract"}, {0},
};

const Keyword parameter_flag_words[] = {
    {PASS_SIGN_EXTENDED, "signext"},   {PASS_ZERO_EXTENDED, "zeroext"},
    {PASS_NO_ALIAS, "noalias"},        {PASS_BOOLEAN, "range(i8 0, 2)"},
    {PASS_RESULT_ADDRESS, "sret(i8)"}, {PASS_ON_STACK, "\"stack\""},
    {PASS_LAST, "\"last\""},           {0},
};

/* LLVM lets quoted attributes pass without knowing them. */
const Keyword symbol_flag_words[] = {
    {SYMBOL_ALWAYS_INLINE, "alwaysinline"},
    {SYMBOL_NO_INLINE, "noinline"},
    {SYMBOL_INLINE_HINT, "inlinehint"},
    {SYMBOL_NO_RETURN, "noreturn"},
    {SYMBOL_RETURNS_TWICE, "returns_twice"},
    {SYMBOL_COLD, "cold"},
    {SYMBOL_STACK_PROTECTOR, "sspreq"},
    {SYMBOL_NO_STACK_PROTECTOR, "\"no-stack-protector\""},
    {SYMBOL_USED, "\"used\""},
    {SYMBOL_UNINITIALISED, "\"uninitialised\""},
    {SYMBOL_READS_NO_MEMORY, "\"reads-no-memory\""},
    {SYMBOL_WRITES_NO_MEMORY, "\"writes-no-memory\""},
    {SYMBOL_FRESH_RESULT, "\"fresh-result\""},
    {SYMBOL_CONSTRUCTOR, "\"constructor\""},
    {SYMBOL_DESTRUCTOR, "\"destructor\""},
    {0},
};

const Keyword linkage_words[] = {
    {LINKAGE_INTERNAL, "internal"},
    {LINKAGE_PRIVATE, "private"},
    {LINKAGE_WEAK, "weak"},
    {LINKAGE_COMMON, "common"},
    {LINKAGE_INLINE_ONLY, "available_externally"},
    {0},
};

const Keyword visibility_words[] = {{VISIBILITY_HIDDEN, "hidden"}, {VISIBILITY_PROTECTED, "protected"}, {0}};

const Keyword ordering_words[] = {
    {ORDER_RELAXED, "monotonic"},       {ORDER_ACQUIRE, "acquire"},    {ORDER_RELEASE, "release"},
    {ORDER_ACQUIRE_RELEASE, "acq_rel"}, {ORDER_SEQUENTIAL, "seq_cst"}, {0},
};

const Keyword update_words[] = {
    {UPDATE_EXCHANGE, "xchg"},
    {UPDATE_ADD, "add"},
    {UPDATE_SUB, "sub"},
    {UPDATE_AND, "and"},
    {UPDATE_OR, "or"},
    {UPDATE_XOR, "xor"},
    {UPDATE_NAND, "nand"},
    {UPDATE_SMIN, "min"},
    {UPDATE_SMAX, "max"},
    {UPDATE_UMIN, "umin"},
    {UPDATE_UMAX, "umax"},
    {UPDATE_FADD, "fadd"},
    {0},
};

enum { GNU, LLVM };

static const char template_marks[][2][8] = {
    {"%%", "%"}, {"%=", "${:uid}"}, {"%{", "{"}, {"%|", "|"}, {"%}", "}"},
    {"$", "$$"}, {"{", "$("},       {"|", "$|"}, {"}", "$)"},
};

/* Copies one mark or character in the other syntax, and returns its length. */
static size_t translate_mark(Output *out, const char *text, int from)
{
    for (size_t i = 0; i < COUNT_OF(template_marks); i++) {
        size_t length = strlen(template_marks[i][from]);
        if (strncmp(text, template_marks[i][from], length) == 0) {
            write_text(out, template_marks[i][!from]);
            return length;
        }
    }
    write_char(out, *text);
    return 1;
}

static int count_digits(const char *text) { return (int)strspn(text, "0123456789"); }

void translate_gnu_template(Output *out, const char *text)
{
    while (*text) {
        int modifiers = isalpha((unsigned char)text[1]) != 0;
        int digits = *text == '%' ? count_digits(text + 1 + modifiers) : 0;
        if (digits > 0)
            write_format(out, "${%.*s%.*s%.*s}", digits, text + 1 + modifiers, modifiers, ":", modifiers, text + 1);
        text += digits > 0 ? (size_t)(1 + modifiers + digits) : translate_mark(out, text, GNU);
    }
}

void translate_llvm_template(Output *out, const char *text)
{
    while (*text) {
        const char *number = text + 1 + (text[1] == '{');
        int digits = *text == '$' ? count_digits(number) : 0;
        if (digits == 0) {
            text += translate_mark(out, text, LLVM);
            continue;
        }
        const char *end = number + digits;
        int modifiers = text[1] == '{' && end[0] == ':' && end[1] != '\0';
        write_format(out, "%%%.*s%.*s", modifiers, end + 1, digits, number);
        end += 2 * modifiers;
        text = end + (text[1] == '{' && *end == '}');
    }
}
