/* Joins accesses to neighbouring bytes into one of up to four words, or sixteen for the scalar unit. Loads are joined
 * between two writes, at the first of them; stores where nothing else touches memory in between, at the last. */
#include "amdgpu/instructions.h"
#include "amdgpu/lower/lower.h"

#include <stdlib.h>

typedef struct {
    NodeId id, base;
    int64_t offset;
    uint32_t size, order;
} Member;

typedef List(Member) Members;

static Type accessed_type(const Function *fn, NodeId id)
{
    return node_type(fn, node_op(fn, id) == OP_LOAD ? id : operand(fn, id, 1));
}

static Member describe(const Function *fn, NodeId id, uint32_t order)
{
    Member member = {id, operand(fn, id, 0), 0, type_bytes(accessed_type(fn, id)), order};
    if (node_op(fn, member.base) == OP_ADD && is_constant(fn, operand(fn, member.base, 1))) {
        member.offset = signed_constant(fn, operand(fn, member.base, 1));
        member.base = operand(fn, member.base, 0);
    }
    return member;
}

static int compare_members(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    return a->base != b->base       ? (a->base < b->base ? -1 : 1)
           : a->offset != b->offset ? (a->offset < b->offset ? -1 : 1)
           : a->order < b->order    ? -1
                                    : 1;
}

static Type words_type(unsigned count) { return count == 1 ? TYPE_I32 : vector_type(TYPE_I32, count); }

static NodeId word_of(Function *fn, NodeId words, unsigned index)
{
    return is_vector(node_type(fn, words)) ? build_extract(fn, words, index) : words;
}

static NodeId with_word(Function *fn, NodeId words, NodeId word, unsigned index)
{
    return is_vector(node_type(fn, words)) ? build_insert(fn, words, word, index) : word;
}

static NodeId piece_of(Function *fn, NodeId words, uint32_t offset, Type type)
{
    NodeId piece = word_of(fn, words, offset / WORD_BYTES);
    if (type_bits(type) < WORD_BITS) {
        piece = build_with_integer(fn, OP_LSHR, piece, offset % WORD_BYTES * 8);
        piece = build_resize(fn, integer_type(type_bits(type)), piece, false);
    } else if (word_count(type) > 1) {
        uint8_t lanes[MAX_TUPLE_WORDS];
        for (unsigned i = 0; i < word_count(type); i++)
            lanes[i] = offset / WORD_BYTES + i;
        piece = build_shuffle(fn, words, words, lanes, word_count(type));
    }
    return build_reinterpret(fn, type, piece);
}

static NodeId with_piece(Function *fn, NodeId words, uint32_t offset, NodeId value)
{
    Type type = node_type(fn, value);
    unsigned first = offset / WORD_BYTES;
    if (type_bits(type) < WORD_BITS) {
        NodeId bits = build_resize(fn, TYPE_I32, build_integer_bits(fn, value), false);
        if (offset % WORD_BYTES != 0)
            bits = build_binary(fn, OP_OR, word_of(fn, words, first),
                                build_with_integer(fn, OP_SHL, bits, offset % WORD_BYTES * 8));
        return with_word(fn, words, bits, first);
    }
    value = build_reinterpret(fn, words_type(word_count(type)), value);
    for (unsigned i = 0; i < word_count(type); i++)
        words = with_word(fn, words, word_of(fn, value, i), first + i);
    return words;
}

static void join(Function *fn, const Member *members, uint32_t count, uint32_t size)
{
    bool is_load = node_op(fn, members->id) == OP_LOAD;
    const Member *place = members;
    for (uint32_t i = 1; i < count; i++)
        place = (members[i].order < place->order) == is_load ? &members[i] : place;
    fn->cursor = before_node(fn, place->id);
    fn->position = fn->nodes[place->id].position;
    Access access = fn->nodes[members->id].access;
    access.alias_class = 0;
    NodeId address = operand(fn, members->id, 0);
    Type type = words_type(size / WORD_BYTES);
    NodeId words = is_load ? build_load(fn, type, address, access) : build_poison(fn, type);
    for (const Member *member = members; member < members + count; member++) {
        uint32_t offset = member->offset - members->offset;
        if (is_load)
            replace_node(fn, member->id, piece_of(fn, words, offset, node_type(fn, member->id)));
        else
            words = with_piece(fn, words, offset, operand(fn, member->id, 1));
    }
    if (is_load)
        return;
    build_store(fn, address, words, access);
    for (uint32_t i = 0; i < count; i++)
        delete_node(fn, members[i].id);
}

/* How many members from the first one access can serve, and its size. All of a kernel's arguments can be read, so there
 * it may cover gaps. */
static uint32_t longest_run(const Function *fn, const Member *members, uint32_t count, uint32_t *size)
{
    Access access = fn->nodes[members->id].access;
    bool may_skip = node_op(fn, members->base) == AMDGPU_INPUT, is_load = node_op(fn, members->id) == OP_LOAD;
    int64_t limit = may_skip                                                           ? MAX_TUPLE_WORDS * WORD_BYTES
                    : access.address_space == SPACE_LOCAL && access.alignment_log2 < 4 ? 1 << access.alignment_log2
                                                                                       : MAX_ACCESS_WORDS * WORD_BYTES;
    uint32_t best = 1;
    int64_t end = 0;
    for (uint32_t i = 0; i < count && members[i].base == members->base; i++) {
        int64_t start = members[i].offset - members->offset;
        bool follows = start == end || (is_load && start < end) || may_skip;
        if (!follows || start % (members[i].size < WORD_BYTES ? members[i].size : WORD_BYTES) != 0 ||
            start + members[i].size > limit || fn->nodes[members[i].id].access.address_space != access.address_space)
            break;
        end = start + members[i].size > end ? start + members[i].size : end;
        if (end % WORD_BYTES == 0) {
            best = i + 1;
            *size = end;
        }
    }
    return best;
}

static bool stores_may_overlap(const Members *members)
{
    for (uint32_t i = 1; i < members->count; i++)
        if (members->items[i].offset < members->items[i - 1].offset + members->items[i - 1].size)
            return true;
    return false;
}

static void join_members(Function *fn, Members *members)
{
    if (members->count > 1) {
        qsort(members->items, members->count, sizeof *members->items, compare_members);
        if (node_op(fn, members->items->id) == OP_STORE && stores_may_overlap(members))
            members->count = 0;
    }
    for (uint32_t i = 0, run, size; i < members->count; i += run) {
        run = longest_run(fn, members->items + i, members->count - i, &size);
        if (run > 1)
            join(fn, members->items + i, run, size);
    }
    members->count = 0;
}

void merge_accesses(Function *fn, Arena scratch)
{
    Members members = {0};
    FOR_EACH_BLOCK (fn, block) {
        uint32_t order = 0;
        FOR_EACH_NODE (fn, block, id) {
            Opcode op = node_op(fn, id);
            Access access = fn->nodes[id].access;
            if (op != OP_LOAD && !has_effect(fn, id) && op != OP_CALL)
                continue;
            bool is_plain = (op == OP_LOAD || op == OP_STORE) && !access.is_volatile && !access.ordering &&
                            type_bits(accessed_type(fn, id)) >= 8;
            if (members.count && (!is_plain || op != node_op(fn, members.items->id) ||
                                  (op == OP_STORE && describe(fn, id, 0).base != members.items->base)))
                join_members(fn, &members);
            if (is_plain)
                list_push(&scratch, &members, describe(fn, id, order++));
        }
        join_members(fn, &members);
    }
}
