/* Trees of logic that no fixed pattern can describe. One whose every byte is a byte of two words is a v_perm_b32. On
 * gfx950, one with three leaves is a v_bitop3_b32, whose truth table is found by running the tree on the three columns
 * of such a table. Each root looks at a bounded number of nodes. */
#include "amdgpu/instructions.h"
#include "amdgpu/lower/lower.h"
#include "amdgpu/waves/divergence.h"

enum { MAX_DEPTH = 6, MAX_LEAVES = 3, ZERO_BYTE = 12, NO_BYTE = -1 };

typedef struct {
    const Function *fn;
    NodeId root;
    NodeId leaves[MAX_LEAVES];
    unsigned leaf_count;
    NodeId covered[16]; /* the inner nodes that die with the root */
    unsigned covered_count;
} Tree;

static int leaf_number(Tree *tree, NodeId id, unsigned limit)
{
    for (unsigned i = 0; i < tree->leaf_count; i++)
        if (tree->leaves[i] == id)
            return (int)i;
    if (tree->leaf_count == limit)
        return -1;
    tree->leaves[tree->leaf_count] = id;
    return (int)tree->leaf_count++;
}

static void cover(Tree *tree, NodeId id)
{
    for (unsigned i = 0; i < tree->covered_count; i++)
        if (tree->covered[i] == id)
            return;
    if (tree->covered_count < COUNT_OF(tree->covered) && (id == tree->root || has_one_use(tree->fn, id)))
        tree->covered[tree->covered_count++] = id;
}

/* ---- Bytes ---- */

static int byte_selector(Tree *tree, NodeId id, int byte, unsigned depth);

static int inner_byte_selector(Tree *tree, NodeId id, int byte, unsigned depth)
{
    const Function *fn = tree->fn;
    Opcode op = node_op(fn, id);
    NodeId last = operand(fn, id, operand_count(fn, id) - 1);
    uint64_t constant = fn->nodes[last].immediate;
    if (op == OP_ZEXT || op == OP_TRUNC || op == OP_BSWAP)
        return op == OP_BSWAP ? byte_selector(tree, last, (int)type_bytes(node_type(fn, id)) - 1 - byte, depth)
                              : byte_selector(tree, last, byte, depth);
    if (op == OP_OR) {
        int first = byte_selector(tree, operand(fn, id, 0), byte, depth),
            second = byte_selector(tree, last, byte, depth);
        return first == ZERO_BYTE ? second : second == ZERO_BYTE ? first : NO_BYTE;
    }
    if (!is_constant(fn, last))
        return NO_BYTE;
    uint8_t part = constant >> 8 * byte;
    if (op == OP_AND)
        return part == 0 ? ZERO_BYTE : part == 0xff ? byte_selector(tree, operand(fn, id, 0), byte, depth) : NO_BYTE;
    if (op == AMDGPU_PERM)
        return part < 8            ? byte_selector(tree, operand(fn, id, part < 4), part % 4, depth)
               : part == ZERO_BYTE ? ZERO_BYTE
                                   : NO_BYTE;
    if (constant % 8 != 0 || constant >= WORD_BITS)
        return NO_BYTE;
    int bytes = (int)constant / 8, size = (int)type_bytes(node_type(fn, id));
    if (op == OP_FSHL || op == OP_FSHR) {
        int from = op == OP_FSHL ? byte + size - bytes : byte + bytes;
        return byte_selector(tree, operand(fn, id, from < size), from % size, depth);
    }
    return byte_selector(tree, operand(fn, id, 0), op == OP_SHL ? byte - bytes : byte + bytes, depth);
}

/* Bytes of the first leaf are 0 to 3, and of the second 4 to 7. */
static int byte_selector(Tree *tree, NodeId id, int byte, unsigned depth)
{
    const Function *fn = tree->fn;
    Opcode op = node_op(fn, id);
    Type type = node_type(fn, id);
    if (type == TYPE_I1 || type_bits(type) > WORD_BITS || is_vector(type))
        return NO_BYTE;
    if (byte < 0 || byte >= (int)type_bytes(type) ||
        (op == OP_CONSTANT && (uint8_t)(fn->nodes[id].immediate >> 8 * byte) == 0))
        return ZERO_BYTE;
    if (depth < MAX_DEPTH &&
        (op == OP_OR || op == OP_AND || op == OP_SHL || op == OP_LSHR || op == OP_ZEXT || op == OP_TRUNC ||
         op == OP_BSWAP || op == OP_FSHL || op == OP_FSHR || op == AMDGPU_PERM)) {
        Tree attempt = *tree;
        int selector = inner_byte_selector(&attempt, id, byte, depth + 1);
        if (selector != NO_BYTE) {
            *tree = attempt;
            if (op != OP_TRUNC && op != OP_ZEXT)
                cover(tree, id);
            return selector;
        }
    }
    int leaf = id == tree->root ? -1 : leaf_number(tree, id, 2);
    return leaf < 0 ? NO_BYTE : 4 * leaf + byte;
}

/* The selectors cost a move, and two operations often fuse, so it takes three to gain. */
static NodeId form_permute(Function *fn, NodeId root)
{
    Tree tree = {.fn = fn, .root = root};
    uint32_t selectors = 0;
    for (int byte = 0; byte < WORD_BYTES; byte++) {
        int selector = byte_selector(&tree, root, byte, 0);
        if (selector == NO_BYTE)
            return NO_NODE;
        selectors |= (uint32_t)selector << 8 * byte;
    }
    if (tree.covered_count < (node_op(fn, root) == AMDGPU_PERM ? 2U : 3U) || !tree.leaf_count)
        return NO_NODE;
    NodeId words[2];
    for (unsigned i = 0; i < 2; i++)
        words[i] =
            i < tree.leaf_count ? build_resize(fn, TYPE_I32, tree.leaves[i], false) : build_integer(fn, TYPE_I32, 0);
    return BUILD(fn, AMDGPU_PERM, TYPE_I32, words[1], words[0], build_integer(fn, TYPE_I32, selectors));
}

/* ---- Truth tables ---- */

static bool is_logic(Opcode op) { return op == OP_AND || op == OP_OR || op == OP_XOR; }

/* Negative if the node would be a fourth leaf. */
static int truth_table(Tree *tree, NodeId id, unsigned depth)
{
    static const int columns[MAX_LEAVES] = {0xf0, 0xcc, 0xaa};
    const Function *fn = tree->fn;
    Opcode op = node_op(fn, id);
    if (is_constant_equal_to(fn, id, low_mask(lane_bits(node_type(fn, id)))))
        return 0xff;
    for (unsigned first = 0; first < 2 && is_logic(op) && depth < MAX_DEPTH - 2 && (depth == 0 || has_one_use(fn, id));
         first++) {
        /* The side that goes first may use up leaves that the other needs. */
        Tree attempt = *tree;
        if (first == 1 && leaf_number(&attempt, operand(fn, id, 1), MAX_LEAVES) < 0)
            break;
        int left = truth_table(&attempt, operand(fn, id, 0), depth + 1);
        int right = left < 0 ? left : truth_table(&attempt, operand(fn, id, 1), first ? MAX_DEPTH : depth + 1);
        if (right >= 0) {
            *tree = attempt;
            cover(tree, id);
            return op == OP_AND ? left & right : op == OP_OR ? left | right : left ^ right;
        }
    }
    int leaf = leaf_number(tree, id, MAX_LEAVES);
    return leaf < 0 ? leaf : columns[leaf];
}

/* Each literal costs a move here, and none in the instructions replaced. */
static NodeId form_truth_table(Function *fn, NodeId root)
{
    Tree tree = {.fn = fn, .root = root};
    Type type = node_type(fn, root);
    int table = truth_table(&tree, root, 0);
    unsigned cost = 1;
    for (unsigned i = 0; i < tree.leaf_count; i++)
        cost += is_constant(fn, tree.leaves[i]) &&
                (is_vector(type) || !is_inline_constant(signed_constant(fn, tree.leaves[i]), TYPE_I32));
    if (tree.covered_count <= cost || !tree.leaf_count)
        return NO_NODE;
    while (tree.leaf_count < MAX_LEAVES)
        tree.leaves[tree.leaf_count++] = tree.leaves[0];
    return BUILD(fn, AMDGPU_BITOP3, type, tree.leaves[0], tree.leaves[1], tree.leaves[2],
                 build_integer(fn, TYPE_I32, table));
}

static bool may_be_root(MachineFunction *mf, NodeId id)
{
    Opcode op = node_op(mf->fn, id);
    return (is_logic(op) || op == AMDGPU_PERM || op == OP_FSHL) && lane_bits(node_type(mf->fn, id)) > 1 &&
           mf->fn->nodes[id].use_count && is_likely_vector(mf, id);
}

static bool is_inside_tree(MachineFunction *mf, NodeId id)
{
    return has_one_use(mf->fn, id) && may_be_root(mf, mf->fn->uses[mf->fn->nodes[id].first_use].user);
}

/* Returns the node that now stands for the root. */
static NodeId form_at(Function *fn, NodeId root)
{
    fn->position = fn->nodes[root].position;
    NodeId formed = node_type(fn, root) == TYPE_I32 ? form_permute(fn, root) : NO_NODE;
    if (!formed && is_logic(node_op(fn, root)) && is_gfx950(symbol_at(fn->module, fn->symbol)->features))
        formed = form_truth_table(fn, root);
    if (!formed || formed == root)
        return root;
    NodeId operands[] = {operand(fn, root, 0), operand(fn, root, 1)};
    replace_node(fn, root, formed);
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        if (node_op(fn, operands[i]) != OP_NONE)
            delete_if_unused(fn, operands[i]);
    return formed;
}

/* From the top of each tree down, so that the largest part is taken first. */
void form_bit_operations(MachineFunction *mf, Arena scratch)
{
    Function *fn = mf->fn;
    NodeList pending = {0};
    for (NodeId id = 1; id < fn->node_count; id++)
        if (may_be_root(mf, id) && !is_inside_tree(mf, id))
            list_push(&scratch, &pending, id);
    while (pending.count) {
        NodeId id = list_pop(&pending);
        if (!may_be_root(mf, id))
            continue;
        id = form_at(fn, id);
        for (uint32_t i = 0; i < operand_count(fn, id); i++)
            if (has_one_use(fn, operand(fn, id, i)))
                list_push(&scratch, &pending, operand(fn, id, i));
    }
}
