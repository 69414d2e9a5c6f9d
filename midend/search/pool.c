/* Operations that the window gives no hint of are left out, to keep the pool small. */
#include "search/pool.h"

/* The parts beyond are kept for candidates. */
enum { POOL_ROOM = MAX_PARTS - 60 };

static bool has_operation(const Window *window, Opcode first, Opcode last)
{
    for (unsigned i = 1; i < window->own_count; i++)
        if (window->parts[i].op >= first && window->parts[i].op <= last)
            return true;
    return false;
}

/* An input is also an atom at the width of the root, and as a truth value if it is 0 or 1. */
static void collect_atoms(Search *search)
{
    Window *window = search->window;
    Type type = lane_type(window->type);
    uint64_t resized = 0;
    for (unsigned i = 1; i < window->own_count && search->atom_count < MAX_ATOMS; i++) {
        const Part *part = &window->parts[i];
        bool is_extension = (part->op == OP_ZEXT || part->op == OP_SEXT) && !window->parts[part->operands[0]].op;
        if (part->is_usable && (!part->op || is_extension))
            search->atoms[search->atom_count++] = (PartId)i;
        resized |= is_extension && part->type == type ? (uint64_t)1 << part->operands[0] % 64 : 0;
    }
    for (unsigned i = 0; i < window->input_count && search->atom_count < MAX_ATOMS; i++) {
        PartId input = window->inputs[i];
        unsigned width = part_width(window, input);
        if (!window->parts[input].is_usable || !is_integer(type_of(search, input)) || is_vector(window->type))
            continue;
        if (width > 1 && window->facts[i].unsigned_max <= 1)
            search->atoms[search->atom_count++] = add_with_constant(search, OP_NE, input, 0);
        else if (is_integer(type) && lane_bits(type) > 1 && width != lane_bits(type) && !(resized >> input % 64 & 1))
            search->atoms[search->atom_count++] =
                add_part(window, width < lane_bits(type) ? OP_ZEXT : OP_TRUNC, type, input, NO_PART, NO_PART);
    }
}

static void pool_pair(Search *search, PartId a, PartId b, bool has_tests)
{
    Window *window = search->window;
    Type type = type_of(search, a);
    bool is_ordered = a < b;
    for (int op = OP_FOEQ; is_float(type) && op <= OP_FUNO; op++)
        add_binary(search, op, a, b);
    if (is_float(type))
        return;
    for (int op = OP_AND; is_ordered && op <= OP_XOR; op++)
        add_binary(search, op, a, b);
    if (lane_bits(type) == 1)
        return;
    add_binary(search, OP_SUB, a, b);
    if (is_ordered)
        add_binary(search, OP_ADD, a, b);
    add_binary(search, OP_AND, a, add_with_constant(search, OP_XOR, b, UINT64_MAX));
    for (int op = OP_SHL; window->parts[b].is_count && op <= OP_ASHR; op++)
        add_binary(search, op, a, b);
    for (int op = is_ordered ? OP_EQ : OP_ULT; has_tests && op <= OP_SLE; op++)
        add_binary(search, op, a, b);
    for (int op = OP_SMIN; has_tests && is_ordered && op <= OP_UMAX; op++)
        add_binary(search, op, a, b);
    if (has_tests)
        add_binary(search, OP_USUBSAT, a, b);
}

static void pool_single(Search *search, PartId a, bool has_tests)
{
    Window *window = search->window;
    Type type = type_of(search, a);
    if (is_float(type)) {
        for (int op = OP_FNEG; op <= OP_FABS; op++)
            add_part(window, op, type, a, NO_PART, NO_PART);
        add_binary(search, OP_FORD, a, a);
        add_binary(search, OP_FUNO, a, a);
        return;
    }
    add_with_constant(search, OP_XOR, a, UINT64_MAX);
    if (lane_bits(type) == 1)
        return;
    add_binary(search, OP_SUB, add_constant(window, type, 0), a);
    if (has_tests)
        add_part(window, OP_ABS, type, a, NO_PART, NO_PART);
    for (int op = OP_POPCOUNT; op <= OP_BITREVERSE; op++)
        if ((op <= OP_CTTZ ? has_operation(window, OP_POPCOUNT, OP_CTTZ) : has_operation(window, op, op)) &&
            lane_bits(type) >= (op == OP_BSWAP ? 16 : 32))
            add_part(window, op, type, a, NO_PART, NO_PART);
}

void fill_pool(Search *search)
{
    Window *window = search->window;
    collect_atoms(search);
    search->near_count = window->part_count;
    bool has_tests = has_operation(window, OP_SMIN, OP_ABS) || has_operation(window, OP_UADDSAT, OP_FUNO) ||
                     has_operation(window, OP_ASHR, OP_ASHR);
    for (unsigned i = 0; i < search->atom_count && window->part_count < POOL_ROOM; i++) {
        pool_single(search, search->atoms[i], has_tests);
        for (unsigned k = 0; k < search->atom_count && window->part_count < POOL_ROOM; k++)
            if (i != k && type_of(search, search->atoms[i]) == type_of(search, search->atoms[k]))
                pool_pair(search, search->atoms[i], search->atoms[k], has_tests);
    }
    for (unsigned i = 1; i < window->own_count; i++) {
        const Part *part = &window->parts[i];
        if (part->is_usable && (part->op == OP_LSHR || part->op == OP_ASHR))
            add_binary(search, part->op == OP_LSHR ? OP_ASHR : OP_LSHR, part->operands[0], part->operands[1]);
    }
    search->pool_count = window->part_count;
}
