/* What a candidate is made from: the window's own parts, and one operation on its inputs. */
#pragma once

#include "analysis/transfer.h"
#include "search/window.h"

enum { MAX_ATOMS = 8 };

typedef struct {
    Window *window;
    PartId atoms[MAX_ATOMS]; /* the inputs, and what is nearly as cheap */
    unsigned atom_count;
    unsigned near_count, pool_count; /* the parts up to the last atom, and all in the pool */
} Search;

void fill_pool(Search *search);

static inline bool is_test(Opcode op) { return is_integer_comparison(op) || compares_floats(op); }
static inline Type type_of(const Search *search, PartId id) { return search->window->parts[id].type; }

static inline PartId add_binary(Search *search, Opcode op, PartId left, PartId right)
{
    return add_part(search->window, op, is_test(op) ? TYPE_I1 : type_of(search, left), left, right, NO_PART);
}

static inline PartId add_with_constant(Search *search, Opcode op, PartId left, uint64_t right)
{
    return add_binary(search, op, left, add_constant(search->window, type_of(search, left), right));
}
