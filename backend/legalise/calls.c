/* Values of illegal types at the borders of a function, and the library functions that stand in for operations. */
#include "legalise/legaliser.h"

static Type erased(Type type) { return is_pointer(type) ? as_integer(type) : type; }

uint32_t legal_parts(const Function *fn, const Legality *legality, Type type, Type *part)
{
    *part = erased(type);
    if (is_legal_type(fn, legality, *part))
        return 1;
    Type low = half_type(*part, false), high = half_type(*part, true);
    uint32_t count = high ? legal_parts(fn, legality, high, part) : 0;
    return count + legal_parts(fn, legality, low, part);
}

static void append_parts(Legaliser *legaliser, NodeList *parts, NodeId value)
{
    if (is_legal_type(legaliser->fn, legaliser->legality, node_type(legaliser->fn, value))) {
        list_push(legaliser->scratch, parts, value);
        return;
    }
    Halves halves = halves_of(legaliser->fn, value);
    append_parts(legaliser, parts, halves.low);
    if (halves.high)
        append_parts(legaliser, parts, halves.high);
}

static NodeId rebuild_on_parts(Legaliser *legaliser, NodeId id, Type type)
{
    Function *fn = legaliser->fn;
    NodeList parts = {0};
    for (uint32_t i = 0; i < operand_count(fn, id); i++)
        append_parts(legaliser, &parts, operand(fn, id, i));
    NodeShape shape = shape_of(fn, id);
    shape.type = type;
    return build_unfolded(fn, shape, parts.items, parts.count);
}

/* A value made of the results of `call` from number `*next` on, or of the parameters if there is no call. */
static NodeId assemble_parts(Legaliser *legaliser, Type type, NodeId call, uint32_t *next)
{
    Function *fn = legaliser->fn;
    if (is_legal_type(fn, legaliser->legality, type))
        return call ? build_result(fn, call, (*next)++, type) : build_leaf(fn, OP_PARAMETER, type, (*next)++);
    NodeId low = assemble_parts(legaliser, half_type(type, false), call, next);
    NodeId high = half_type(type, true) ? assemble_parts(legaliser, half_type(type, true), call, next) : NO_NODE;
    return join_halves(legaliser, type, (Halves){low, high});
}

static uint32_t count_parts(const Legaliser *legaliser, const Parameter *values, uint32_t count, Type *last_part)
{
    uint32_t parts = 0;
    for (uint32_t i = 0; i < count; i++)
        parts += legal_parts(legaliser->fn, legaliser->legality, values[i].type, last_part);
    return parts;
}

void split_parameters(Legaliser *legaliser)
{
    Function *fn = legaliser->fn;
    Signature signature = *function_signature(fn);
    Type part;
    uint32_t start = count_parts(legaliser, signature.parameters, signature.parameter_count, &part);
    fn->has_split_parameters = start != signature.parameter_count;
    /* Last to first, so that a new number is never one that is still in use. */
    for (uint32_t i = signature.parameter_count; i-- > 0;) {
        Type type = erased(signature.parameters[i].type);
        uint32_t next = start -= legal_parts(fn, legaliser->legality, type, &part);
        NodeId old = find_node(fn, (NodeShape){OP_PARAMETER, 0, type, {i}}, NULL, 0);
        if (old)
            replace_node(fn, old, assemble_parts(legaliser, type, NO_NODE, &next));
    }
}

NodeId split_return(Legaliser *legaliser, NodeId id)
{
    rebuild_on_parts(legaliser, id, TYPE_VOID);
    return id;
}

bool has_illegal_interface(const Legaliser *legaliser, NodeId call)
{
    const Function *fn = legaliser->fn;
    if (node_op(fn, call) != OP_CALL || table_get(&legaliser->split_calls, call))
        return false;
    const Signature *signature = signature_at(fn->module, (SignatureId)fn->nodes[call].immediate);
    for (uint32_t i = 0; i < signature->result_count; i++)
        if (!is_legal_type(fn, legaliser->legality, erased(signature->results[i].type)))
            return true;
    return false;
}

NodeId split_call(Legaliser *legaliser, NodeId id)
{
    Function *fn = legaliser->fn;
    Signature signature = *signature_at(fn->module, (SignatureId)fn->nodes[id].immediate);
    Type part = TYPE_VOID;
    uint32_t count = count_parts(legaliser, signature.results, signature.result_count, &part), next = 0;
    NodeId call = rebuild_on_parts(legaliser, id, count > 1 ? TYPE_TUPLE : part);
    *table_slot(legaliser->scratch, &legaliser->split_calls, call) = true;
    NodeId *results = arena_raw_array(legaliser->scratch, NodeId, signature.result_count);
    for (uint32_t i = 0; i < signature.result_count; i++)
        results[i] = assemble_parts(legaliser, erased(signature.results[i].type), call, &next);
    if (signature.result_count == 1)
        return results[0];
    while (fn->nodes[id].first_use) {
        NodeId result = fn->uses[fn->nodes[id].first_use].user;
        replace_node(fn, result, results[fn->nodes[result].immediate]);
    }
    return id;
}

/* ---- The library ---- */

/* libgcc's name for a type. */
static const char *mode_name(Type type)
{
    switch (type) {
    case TYPE_I32: return "si";
    case TYPE_I64: return "di";
    case TYPE_I128: return "ti";
    case TYPE_F16: return "hf";
    case TYPE_F32: return "sf";
    case TYPE_F64: return "df";
    case TYPE_F80: return "xf";
    default: return NULL;
    }
}

/* In a name, F stands for the operand's mode, T for the result's, and S for libm's suffix. */
static const char library_names[OP_GENERIC_COUNT][16] = {
    [OP_UDIV] = "__udivT3",     [OP_SDIV] = "__divT3",       [OP_UREM] = "__umodT3",      [OP_SREM] = "__modT3",
    [OP_FPTOSI] = "__fixFT",    [OP_FPTOUI] = "__fixunsFT",  [OP_SITOFP] = "__floatFT",   [OP_UITOFP] = "__floatunFT",
    [OP_FPEXT] = "__extendFT2", [OP_FPTRUNC] = "__truncFT2", [OP_FMA] = "fmaS",           [OP_SQRT] = "sqrtS",
    [OP_FMIN] = "fminS",        [OP_FMAX] = "fmaxS",         [OP_FLOOR] = "floorS",       [OP_CEIL] = "ceilS",
    [OP_FTRUNC] = "truncS",     [OP_RINT] = "rintS",         [OP_COPYSIGN] = "copysignS",
};

NodeId call_library(Function *fn, NodeId id)
{
    Type type = node_type(fn, id), types[3] = {0};
    NodeId arguments[3] = {0};
    uint32_t count = operand_count(fn, id);
    const char *pattern = library_names[node_op(fn, id)];
    for (uint32_t i = 0; *pattern && i < count; i++) {
        arguments[i] = operand(fn, id, i);
        types[i] = node_type(fn, arguments[i]);
    }
    if (!mode_name(type) || !mode_name(types[0]) || (type == TYPE_F16 && strchr(pattern, 'S')))
        refuse_node(fn, id);
    char name[32], *end = name;
    for (; *pattern; pattern++) {
        const char *suffix = type == TYPE_F32 ? "f" : type == TYPE_F80 ? "l" : "";
        end = stpcpy(end, *pattern == 'F'   ? mode_name(types[0])
                          : *pattern == 'T' ? mode_name(type)
                          : *pattern == 'S' ? suffix
                                            : (char[]){*pattern, '\0'});
    }
    SignatureId signature = plain_signature(fn->module, type, types, count);
    NodeId callee = build_leaf(fn, OP_GLOBAL, TYPE_I64, declare_library_function(fn->module, name, signature));
    return build_call(fn, signature, callee, arguments, count);
}
