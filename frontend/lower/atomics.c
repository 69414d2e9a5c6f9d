/* _Atomic objects and the atomic builtins. A type of 1, 2, 4 or 8 bytes travels as the integer of its size.
 * Any other goes to libatomic by address, as it does with gcc and clang. */
#include "lower/lower.h"
#include "sema/builtins.h"

static Type bits_type(const CType *type) { return integer_type((unsigned)type->size * 8); }

static Access plain_access(Place place) { return (Access){.alignment_log2 = place.access.alignment_log2}; }

static NodeId to_bits(Lowering *lowering, Place value)
{
    Type type = bits_type(value.type);
    value = settle_place(lowering, value);
    return is_record(value.type) ? build_load(lowering->fn, type, value.node, plain_access(value))
                                 : build_reinterpret(lowering->fn, type, value.node);
}

static Place from_bits(Lowering *lowering, CType *type, NodeId bits)
{
    if (!is_record(type))
        return value_place(type->plain, build_reinterpret(lowering->fn, ir_type(lowering, type), bits));
    Place copy = temporary_place(lowering, type);
    build_store(lowering->fn, copy.node, bits, plain_access(copy));
    return copy;
}

static NodeId access_atomically(Lowering *lowering, Opcode op, Place object, Access access, NodeId first, NodeId second)
{
    Type type = access.update == UPDATE_FADD ? ir_type(lowering, object.type) : bits_type(object.type);
    access.alignment_log2 = floor_log2(object.type->size);
    access.is_volatile = object.access.is_volatile;
    return build_access(lowering->fn, op, op == OP_STORE ? TYPE_VOID : type, access,
                        (NodeId[]){object.node, first, second}, 1 + (first != NO_NODE) + (second != NO_NODE));
}

static Access sequential(AtomicUpdate update) { return (Access){.ordering = ORDER_SEQUENTIAL, .update = update}; }

/* Calls `name(size, object, values..., orders...)`, always with the strongest order. */
static NodeId call_libatomic(Lowering *lowering, const char *name, Place object, const Place *values, unsigned count,
                             bool compares)
{
    Function *fn = lowering->fn;
    NodeId arguments[6] = {build_constant(fn, TYPE_I64, object.type->size),
                           pointer_from(lowering, object.node, TYPE_POINTER)};
    Type types[6];
    unsigned total = 2 + count + 1 + compares;
    for (unsigned i = 2; i < total; i++)
        arguments[i] = i < 2 + count ? pointer_from(lowering, values[i - 2].node, TYPE_POINTER)
                                     : build_constant(fn, TYPE_I32, C_ORDER_SEQUENTIAL);
    for (unsigned i = 0; i < total; i++)
        types[i] = type_of(fn, arguments[i]);
    SignatureId signature = plain_signature(lowering->module, compares ? TYPE_I8 : TYPE_VOID, types, total);
    return build_call(fn, signature, build_global(fn, declare_library_function(lowering->module, name, signature)),
                      arguments, total);
}

static Place load_through_library(Lowering *lowering, Place object)
{
    Place value = slot_place(lowering, object.type);
    call_libatomic(lowering, "__atomic_load", object, &value, 1, false);
    return value;
}

/* As an i1. On failure, `expected` takes what was found. */
static NodeId exchange_through_library(Lowering *lowering, Place object, Place expected, Place desired)
{
    Place values[] = {expected, copy_to_slot(lowering, desired)};
    return test_nonzero(lowering, call_libatomic(lowering, "__atomic_compare_exchange", object, values, 2, true));
}

Place load_atomically(Lowering *lowering, Place object)
{
    if (!is_atomic_size(object.type->size))
        return settle_place(lowering, load_through_library(lowering, object));
    return from_bits(lowering, object.type,
                     access_atomically(lowering, OP_LOAD, object, sequential(0), NO_NODE, NO_NODE));
}

void store_atomically(Lowering *lowering, Place object, Place value)
{
    if (is_atomic_size(object.type->size))
        access_atomically(lowering, OP_STORE, object, sequential(0), to_bits(lowering, value), NO_NODE);
    else
        call_libatomic(lowering, "__atomic_store", object, (Place[]){copy_to_slot(lowering, value)}, 1, false);
}

/* The one instruction that does an update's work, or UPDATE_EXCHANGE if there is none. */
static AtomicUpdate single_update(const Expression *update, const Expression **operand)
{
    const Expression *value = update->right->kind == EXPRESSION_CONVERT ? update->right->left : update->right;
    if (value->kind != EXPRESSION_ARITHMETIC || !is_integer_ctype(value->type) || !is_integer_ctype(update->type) ||
        update->type->kind == C_BOOL)
        return UPDATE_EXCHANGE;
    *operand = value->right;
    switch ((int)value->op) {
    case '+': return UPDATE_ADD;
    case '-': return UPDATE_SUB;
    case '&': return UPDATE_AND;
    case '|': return UPDATE_OR;
    case '^': return UPDATE_XOR;
    default: return UPDATE_EXCHANGE;
    }
}

/* A loop that computes a new value from the old, until it can exchange them before another thread has. */
typedef struct {
    Place object, expected;
    Destination retry;
} LibraryUpdate;

/* Returns the old value. */
static NodeId begin_library_update(Lowering *lowering, LibraryUpdate *loop, Place object)
{
    *loop = (LibraryUpdate){.object = object, .expected = load_through_library(lowering, object)};
    arrive_at_open(lowering, &loop->retry);
    return load_place(lowering, loop->expected);
}

static void finish_library_update(Lowering *lowering, LibraryUpdate *loop, NodeId value)
{
    Destination done = {0};
    branch_to(lowering,
              exchange_through_library(lowering, loop->object, loop->expected, value_place(loop->expected.type, value)),
              &done, &loop->retry, HINT_LIKELY);
    seal_block(lowering->variables, loop->retry.block);
    arrive_at(lowering, &done);
}

NodeId update_atomically(Lowering *lowering, const Expression *update, Place object)
{
    Function *fn = lowering->fn;
    if (!is_atomic_size(update->type->size)) {
        LibraryUpdate loop;
        NodeId old = begin_library_update(lowering, &loop, object), value = compute_update(lowering, update, old);
        finish_library_update(lowering, &loop, value);
        return update->yields_old_value ? old : value;
    }
    Type type = bits_type(update->type);
    const Expression *operand;
    AtomicUpdate single = single_update(update, &operand);
    if (single != UPDATE_EXCHANGE) {
        NodeId amount = build_resize(fn, type, lower_value(lowering, operand), false);
        NodeId old = access_atomically(lowering, OP_ATOMIC_UPDATE, object, sequential(single), amount, NO_NODE);
        return update->yields_old_value ? old : build_updated_value(fn, single, old, amount);
    }
    VariableId seen = create_variable(lowering->variables, type);
    set_variable(lowering, seen,
                 access_atomically(lowering, OP_LOAD, object, (Access){.ordering = ORDER_RELAXED}, NO_NODE, NO_NODE));
    Destination retry = {0}, done = {0};
    arrive_at_open(lowering, &retry);
    NodeId expected = get_variable(lowering, seen), old = from_bits(lowering, update->type, expected).node;
    NodeId value = compute_update(lowering, update, old);
    NodeId found = access_atomically(lowering, OP_COMPARE_EXCHANGE, object, sequential(0), expected,
                                     to_bits(lowering, value_place(update->type, value)));
    set_variable(lowering, seen, found);
    branch_to(lowering, build_compare(fn, OP_EQ, found, expected), &done, &retry, HINT_LIKELY);
    seal_block(lowering->variables, retry.block);
    arrive_at(lowering, &done);
    return update->yields_old_value ? old : value;
}

/* An order that is not constant, or that the operation cannot have, is taken as the strongest. */
static Ordering lower_ordering(Lowering *lowering, const Expression *call)
{
    static const Ordering orderings[] = {ORDER_RELAXED, ORDER_ACQUIRE, ORDER_ACQUIRE, ORDER_RELEASE,
                                         ORDER_ACQUIRE_RELEASE};
    Function *fn = lowering->fn;
    NodeId number = resolve(fn, lower_value(lowering, call->arguments[call->argument_count - 1]));
    if (!is_constant(fn, number) || constant_lane(fn, number, 0) >= COUNT_OF(orderings))
        return ORDER_SEQUENTIAL;
    Ordering ordering = orderings[constant_lane(fn, number, 0)];
    bool suits =
        ordering == ORDER_RELAXED ||
        (call->operation == BUILTIN_ATOMIC_LOAD ? ordering == ORDER_ACQUIRE
                                                : call->operation != BUILTIN_ATOMIC_STORE || ordering == ORDER_RELEASE);
    return suits ? ordering : ORDER_SEQUENTIAL;
}

static Place lower_compare_exchange(Lowering *lowering, const Expression *call, Place object)
{
    Function *fn = lowering->fn;
    Place expected_place = lower_place(lowering, call->arguments[1]);
    NodeId desired = to_bits(lowering, lower_place(lowering, call->arguments[2])),
           expected = to_bits(lowering, expected_place);
    NodeId found = access_atomically(lowering, OP_COMPARE_EXCHANGE, object, sequential(0), expected, desired);
    if (call->operation == BUILTIN_ATOMIC_SWAP_GIVING_OLD)
        return from_bits(lowering, call->type, found);
    NodeId has_succeeded = build_compare(fn, OP_EQ, found, expected);
    if (call->operation == BUILTIN_ATOMIC_COMPARE_EXCHANGE) {
        Destination failed = {0}, done = {0};
        branch_to(lowering, has_succeeded, &done, &failed, HINT_NONE);
        arrive_at(lowering, &failed);
        copy_place(lowering, expected_place, from_bits(lowering, object.type, found));
        arrive_at(lowering, &done);
    }
    return value_place(call->type, build_resize(fn, TYPE_I8, has_succeeded, false));
}

static void lower_fence(Lowering *lowering, const Expression *call)
{
    Ordering ordering = lower_ordering(lowering, call);
    if (ordering == ORDER_RELAXED)
        return;
    /* Against a signal handler, only the compiler needs holding back. */
    if (call->operation == BUILTIN_SIGNAL_FENCE)
        emit_compiler_barrier(lowering);
    else
        build_node(lowering->fn, (NodeShape){.op = OP_FENCE, .access = {.ordering = ordering}}, NULL, 0);
}

static Place lower_through_library(Lowering *lowering, const Expression *call, Place object)
{
    lower_effects(lowering, call->arguments[call->argument_count - 1]);
    if (call->operation == BUILTIN_ATOMIC_LOAD)
        return load_atomically(lowering, object);
    Place value = lower_place(lowering, call->arguments[1]);
    if (call->operation == BUILTIN_ATOMIC_STORE) {
        store_atomically(lowering, object, value);
        return value_place(call->type, NO_NODE);
    }
    if (call->operation >= BUILTIN_ATOMIC_COMPARE_EXCHANGE) {
        Place expected = call->operation == BUILTIN_ATOMIC_COMPARE_EXCHANGE ? value : copy_to_slot(lowering, value);
        NodeId has_succeeded =
            exchange_through_library(lowering, object, expected, lower_place(lowering, call->arguments[2]));
        if (call->operation == BUILTIN_ATOMIC_SWAP_GIVING_OLD)
            return settle_place(lowering, expected);
        return value_place(call->type, build_resize(lowering->fn, TYPE_I8, has_succeeded, false));
    }
    if (call->detail != UPDATE_EXCHANGE) {
        LibraryUpdate loop;
        NodeId operand = load_place(lowering, value), old = begin_library_update(lowering, &loop, object);
        NodeId result = build_updated_value(lowering->fn, call->detail, old, operand);
        finish_library_update(lowering, &loop, result);
        return value_place(call->type, call->operation == BUILTIN_ATOMIC_UPDATE_THEN_FETCH ? result : old);
    }
    Place values[] = {copy_to_slot(lowering, value), slot_place(lowering, object.type)};
    call_libatomic(lowering, "__atomic_exchange", object, values, 2, false);
    return settle_place(lowering, values[1]);
}

Place lower_atomic_builtin(Lowering *lowering, const Expression *call)
{
    BuiltinKind kind = call->operation;
    set_position(lowering, call->position);
    if (kind >= BUILTIN_ATOMIC_FENCE) {
        lower_fence(lowering, call);
        return value_place(call->type, NO_NODE);
    }
    Place object = lower_place(lowering, call->arguments[0]);
    if (!is_atomic_size(object.type->size))
        return lower_through_library(lowering, call, object);
    if (kind >= BUILTIN_ATOMIC_COMPARE_EXCHANGE)
        return lower_compare_exchange(lowering, call, object);
    NodeId value = NO_NODE;
    if (kind != BUILTIN_ATOMIC_LOAD)
        value = call->detail == UPDATE_FADD ? lower_value(lowering, call->arguments[1])
                                            : to_bits(lowering, lower_place(lowering, call->arguments[1]));
    Access access = {.ordering = lower_ordering(lowering, call), .update = call->detail};
    Opcode op = kind == BUILTIN_ATOMIC_LOAD ? OP_LOAD : kind == BUILTIN_ATOMIC_STORE ? OP_STORE : OP_ATOMIC_UPDATE;
    NodeId result = access_atomically(lowering, op, object, access, value, NO_NODE);
    if (kind == BUILTIN_ATOMIC_UPDATE_THEN_FETCH)
        result = build_updated_value(lowering->fn, call->detail, result, value);
    return op == OP_STORE ? value_place(call->type, NO_NODE) : from_bits(lowering, call->type, result);
}
