/* Loads, stores and atomics, with the addressing modes of each space, and the memory model of LLVM's AMDGPU usage
 * guide. C's atomics have no scope, so they all get that of the whole system. */
#include "amdgpu/translate/translate.h"
#include "analysis/facts.h"

enum { MAX_LDS_OFFSET = 0xffff, MAX_SCALAR_OFFSET = 0xfffff, MAX_ACCESS_BYTES = MAX_TUPLE_WORDS * WORD_BYTES };

/* ---- Addresses ---- */

static bool is_sum(const Function *fn, NodeId id)
{
    Opcode op = node_op(fn, id);
    return op == AMDGPU_ADD64 || op == AMDGPU_SUB64 || op == AMDGPU_LSHL_ADD64 || op == AMDGPU_MAD64_SIGNED ||
           op == AMDGPU_MAD64_UNSIGNED;
}

/* Constants have moved outward through sums, so a sum without its constant may lie below the object, and below its
 * space. Not so if it only adds an index that is never negative. */
static bool stays_in_space(Function *fn, NodeId address)
{
    if (!is_sum(fn, address))
        return true;
    NodeId index = operand(fn, address, 0), base = operand(fn, address, operand_count(fn, address) - 1);
    return node_op(fn, address) != AMDGPU_SUB64 && node_op(fn, address) != AMDGPU_MAD64_SIGNED && !is_sum(fn, base) &&
           facts_of(fn, index).unsigned_max <= UINT32_MAX;
}

static bool takes_offset(MachineFunction *mf, NodeId base, int64_t offset, unsigned space, bool is_scalar)
{
    int64_t limit = is_scalar ? MAX_SCALAR_OFFSET : space == SPACE_LOCAL ? MAX_LDS_OFFSET : MAX_MEMORY_OFFSET;
    bool is_global = !is_scalar && (space == SPACE_GLOBAL || space == SPACE_CONSTANT);
    if (space == SPACE_PRIVATE && node_op(mf->fn, base) == OP_SLOT)
        return offset >= 0 && offset < INT32_MAX / 2;
    if (offset < (is_global ? -limit : 0) || offset > limit - MAX_ACCESS_BYTES)
        return false;
    /* The scalar unit drops the two low bits of the base and of the offset before it adds them. */
    if (is_scalar)
        return offset % WORD_BYTES == 0;
    /* The hardware picks a flat address's space, and checks a scratch address, before it adds the offset. */
    if (space == SPACE_FLAT)
        return stays_in_space(mf->fn, base);
    return space != SPACE_PRIVATE || node_op(mf->fn, base) == OP_PARAMETER || facts_of(mf->fn, base).signed_min >= 0;
}

/* A scalar base plus an unsigned 32-bit index. */
static bool split_indexed(MachineFunction *mf, NodeId address, MachineOperand *operands)
{
    for (unsigned i = 0; i < 2 && is_foldable(mf, address, AMDGPU_ADD64); i++) {
        NodeId base = operand(mf->fn, address, i), index = operand(mf->fn, address, !i);
        int64_t high;
        if (!has_lane_flag(mf, base, IS_VECTOR) &&
            is_constant_part(mf, trace_part(mf, (Part){index, WORD_BITS}, WORD_BITS), WORD_BITS, &high) && high == 0) {
            operands[MEMORY_BASE] = read_in_bank(mf, base, 0, 2, SCALAR_BANK);
            operands[MEMORY_ADDRESS] = read_in_bank(mf, index, 0, 1, VECTOR_BANK);
            return true;
        }
    }
    return false;
}

static void read_address(MachineFunction *mf, NodeId address, unsigned space, bool is_scalar, MachineOperand *operands)
{
    const Function *fn = mf->fn;
    int64_t offset = 0;
    if ((is_foldable(mf, address, AMDGPU_ADD) || is_foldable(mf, address, AMDGPU_ADD64)) &&
        is_constant(fn, operand(fn, address, 1)) &&
        takes_offset(mf, operand(fn, address, 0), signed_constant(fn, operand(fn, address, 1)), space, is_scalar)) {
        offset = signed_constant(fn, operand(fn, address, 1));
        address = operand(fn, address, 0);
    }
    operands[MEMORY_OFFSET] = immediate(offset);
    bool is_uniform = !has_lane_flag(mf, address, IS_VECTOR),
         is_global = space == SPACE_GLOBAL || space == SPACE_CONSTANT;
    unsigned words = word_count(node_type(fn, address));
    if (space == SPACE_PRIVATE && node_op(fn, address) == OP_SLOT) {
        operands[MEMORY_BASE] = physical(frame_register(mf), 1, READS);
        operands[MEMORY_OFFSET] = place(OPERAND_SLOT, (uint32_t)fn->nodes[address].immediate, (int32_t)offset);
    } else if (is_uniform && (is_global || space == SPACE_PRIVATE)) {
        operands[MEMORY_BASE] = read_in_bank(mf, address, 0, words, SCALAR_BANK);
        if (is_global && !is_scalar)
            operands[MEMORY_ADDRESS] = in_bank(mf, immediate(0), 1, VECTOR_BANK);
    } else if (!is_global || !split_indexed(mf, address, operands)) {
        operands[MEMORY_ADDRESS] = read_in_bank(mf, address, 0, words, VECTOR_BANK);
    }
}

/* ---- Ordering ---- */

static void release(MachineFunction *mf, Ordering ordering, unsigned space)
{
    if (ordering < ORDER_RELEASE)
        return;
    if (space != SPACE_LOCAL)
        emit_gpu(mf, GPU_WRITE_BACK, TYPE_VOID, 0, NULL, 0);
    emit_full_wait(mf);
}

static void acquire(MachineFunction *mf, Ordering ordering, unsigned space)
{
    if (ordering != ORDER_ACQUIRE && ordering < ORDER_ACQUIRE_RELEASE)
        return;
    emit_full_wait(mf);
    if (space != SPACE_LOCAL)
        emit_gpu(mf, GPU_INVALIDATE, TYPE_VOID, 0, NULL, 0);
}

void gpu_translate_fence(MachineFunction *mf, Ordering ordering)
{
    release(mf, ordering, SPACE_FLAT);
    acquire(mf, ordering, SPACE_FLAT);
}

/* ---- Accesses ---- */

bool loads_with_sign(const MachineFunction *mf, NodeId load)
{
    const Function *fn = mf->fn;
    UseId use = fn->nodes[load].first_use;
    return use && node_op(fn, fn->uses[use].user) == AMDGPU_SIGN_EXTEND;
}

/* The scalar unit moves powers of two. A wide access to LDS is fast only if it is aligned. */
static unsigned words_in_one_access(Access access, bool is_scalar, unsigned left)
{
    if (is_scalar)
        return 1U << floor_log2(left);
    unsigned limit = access.address_space != SPACE_LOCAL || access.alignment_log2 > 3 ? MAX_ACCESS_WORDS
                     : access.alignment_log2 == 3                                     ? 2
                                                                                      : 1;
    return left < limit ? left : limit;
}

static void advance_offset(MachineOperand *offset, unsigned bytes)
{
    if (offset->kind == OPERAND_SLOT)
        offset->displacement += (int32_t)bytes;
    else
        offset->immediate += bytes;
}

static void load_or_store(MachineFunction *mf, NodeId id, Value result, uint32_t detail, MachineOperand *operands)
{
    const Function *fn = mf->fn;
    bool is_load = node_op(fn, id) == OP_LOAD, is_scalar = detail & IN_SCALAR_UNIT;
    Type type = node_type(fn, is_load ? id : operand(fn, id, 1));
    unsigned words = word_count(type), part_count = 0;
    MachineOperand parts[MAX_TUPLE_WORDS];
    for (unsigned done = 0, count; done < words; done += count) {
        count = words_in_one_access(fn->nodes[id].access, is_scalar, words - done);
        if (is_load) {
            Value part =
                count == words && result ? result : new_value(mf, is_scalar ? SCALAR_BANK : VECTOR_BANK, count);
            parts[part_count++] = reading(part);
            /* A scalar load that crosses into a missing page is done again, when it may have written a part already. */
            bool may_be_split = is_scalar && count * WORD_BYTES > (uint64_t)1 << fn->nodes[id].access.alignment_log2;
            operands[MEMORY_RESULT] = with_flags(writing(part), may_be_split ? IS_EARLY : 0);
        } else {
            operands[MEMORY_DATA] = read_in_bank(mf, operand(fn, id, 1), done, count, VECTOR_BANK);
        }
        emit_gpu(mf, is_load ? GPU_LOAD : GPU_STORE, type_bits(type) < WORD_BITS ? type : vector_type(TYPE_I32, count),
                 detail | (is_load && loads_with_sign(mf, id) ? EXTENDS_SIGN : 0), operands, MEMORY_OPERANDS);
        advance_offset(&operands[MEMORY_OFFSET], count * WORD_BYTES);
    }
    if (result && part_count > 1)
        collect(mf, result, parts, part_count);
}

/* The data of a compare-and-exchange is one tuple, the new value first. LDS takes the two apart. */
static void update_atomically(MachineFunction *mf, NodeId id, Value result, uint32_t detail, MachineOperand *operands)
{
    const Function *fn = mf->fn;
    unsigned words = word_count(node_type(fn, id)), update = fn->nodes[id].access.update;
    operands[MEMORY_RESULT] = result ? writing(result) : (MachineOperand){0};
    operands[MEMORY_DATA] = read_in_bank(mf, operand(fn, id, 1), 0, words, VECTOR_BANK);
    if (node_op(fn, id) == OP_COMPARE_EXCHANGE) {
        MachineOperand pair[] = {read_in_bank(mf, operand(fn, id, 2), 0, words, VECTOR_BANK), operands[MEMORY_DATA]};
        update = UPDATE_COMPARE_EXCHANGE;
        if ((detail & MEMORY_SPACE) == SPACE_LOCAL) {
            operands[MEMORY_BASE] = pair[0];
        } else {
            operands[MEMORY_DATA] = reading(new_value(mf, VECTOR_BANK, 2 * words));
            collect(mf, operands[MEMORY_DATA].value, pair, 2);
        }
    }
    if (!result && update == UPDATE_EXCHANGE && (detail & MEMORY_SPACE) == SPACE_LOCAL)
        operands[MEMORY_RESULT] = writing(new_value(mf, VECTOR_BANK, words));
    emit_gpu(mf, GPU_ATOMIC, node_type(fn, id), detail | update << UPDATE_SHIFT, operands, MEMORY_OPERANDS);
}

void gpu_translate_access(MachineFunction *mf, NodeId id, Value result)
{
    const Function *fn = mf->fn;
    Opcode op = node_op(fn, id);
    Access access = fn->nodes[id].access;
    unsigned space = access.address_space;
    bool is_scalar = op == OP_LOAD && !has_lane_flag(mf, id, IS_VECTOR);
    Ordering ordering = space == SPACE_PRIVATE ? ORDER_NONE : access.ordering;
    uint32_t detail = space | (is_scalar ? IN_SCALAR_UNIT : 0) |
                      (!has_short_pointers(space) && (access.is_volatile || ordering) ? IS_COHERENT : 0);
    MachineOperand operands[MEMORY_OPERANDS] = {0};
    read_address(mf, operand(fn, id, 0), space, is_scalar, operands);
    if (op != OP_LOAD)
        release(mf, ordering, space);
    else if (ordering == ORDER_SEQUENTIAL)
        emit_full_wait(mf);
    if (op == OP_LOAD || op == OP_STORE)
        load_or_store(mf, id, result, detail, operands);
    else
        update_atomically(mf, id, result, detail, operands);
    if (access.is_volatile && !has_short_pointers(space))
        emit_full_wait(mf);
    if (op != OP_STORE)
        acquire(mf, ordering, space);
}
