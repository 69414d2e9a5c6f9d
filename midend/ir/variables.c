/* A read walks up the predecessors until it meets writes, and remembers its answer at each join. It makes a phi only
 * where the answers differ or the walk comes round in a cycle. The walk keeps its own stack, since it can be as deep as
 * the function is long. */
#include "ir/variables.h"

#include "ir/ancestry.h"
#include "ir/builder.h"

/* The block last written stays here, so most variables never reach the table of writes. */
typedef struct {
    Type type;
    BlockId block;
    NodeId value;
    uint32_t write_time;        /* by the clock of `ancestry` */
    List(uint32_t) older_times; /* rising */
    bool has_older_writes;
} Variable;

/* A phi in an open block, which gets its operands when the block is sealed. */
typedef struct WaitingPhi {
    VariableId variable;
    NodeId phi;
    struct WaitingPhi *next;
} WaitingPhi;

typedef struct {
    bool is_open;
    WaitingPhi *waiting;
} BlockState;

/* A join whose predecessors are being read. Their values so far are on the value stack, from `first_value` up. */
typedef struct {
    BlockId block;
    uint32_t first_value;
} Join;

struct Variables {
    Function *fn;
    Arena *arena;
    List(Variable) variables;
    List(BlockState) blocks;
    Ancestry ancestry;
    List(BlockId) opened;  /* in order; the last is still open */
    Table writes, entries; /* by variable and block */
    Table own_phis;
    List(Join) joins;
    NodeList values, suspects;
};

#define BEING_READ UINT32_MAX

Variables *create_variables(Function *fn, Arena *arena)
{
    Variables *variables = arena_new(arena, Variables);
    variables->fn = fn;
    variables->arena = arena;
    create_variable(variables, TYPE_VOID);
    return variables;
}

VariableId create_variable(Variables *variables, Type type)
{
    list_push(variables->arena, &variables->variables, (Variable){.type = type});
    return variables->variables.count - 1;
}

void write_variable(Variables *variables, VariableId variable, BlockId block, NodeId value)
{
    Variable *state = &variables->variables.items[variable];
    if (state->block != block && state->block != NO_BLOCK) {
        *table_slot(variables->arena, &variables->writes, pair_key(variable, state->block)) = state->value;
        state->has_older_writes = true;
    }
    if (state->write_time != variables->ancestry.time && state->write_time)
        list_push(variables->arena, &state->older_times, state->write_time);
    state->block = block;
    state->value = value;
    state->write_time = variables->ancestry.time;
}

static NodeId written_value(const Variables *variables, VariableId variable, BlockId block)
{
    const Variable *state = &variables->variables.items[variable];
    if (state->block == block)
        return state->value;
    return state->has_older_writes ? table_get(&variables->writes, pair_key(variable, block)) : NO_NODE;
}

static NodeId *entry_slot(Variables *variables, VariableId variable, BlockId block)
{
    return table_slot(variables->arena, &variables->entries, pair_key(variable, block));
}

static NodeId unwritten_value(Variables *variables, VariableId variable)
{
    return build_constant(variables->fn, variables->variables.items[variable].type, 0);
}

static NodeId place_phi(Variables *variables, VariableId variable, BlockId block)
{
    NodeId phi = build_phi(variables->fn, block, variables->variables.items[variable].type);
    *table_slot(variables->arena, &variables->own_phis, phi) = true;
    return *entry_slot(variables, variable, block) = phi;
}

/* Gives a phi the operands on top of the value stack, and removes it if trivial, with those that then become so. */
static NodeId complete_phi(Variables *variables, NodeId phi, uint32_t first_value)
{
    Function *fn = variables->fn;
    for (uint32_t i = first_value; i < variables->values.count; i++)
        append_operand(fn, phi, variables->values.items[i]);
    variables->values.count = first_value;

    NodeList *suspects = &variables->suspects;
    list_push(variables->arena, suspects, phi);
    while (suspects->count > 0) {
        NodeId suspect = list_pop(suspects);
        if (node_op(fn, suspect) != OP_PHI)
            continue;
        uint32_t count = suspects->count;
        FOR_EACH_USE (fn, suspect, use) {
            NodeId user = fn->uses[use].user;
            if (node_op(fn, user) == OP_PHI && table_get(&variables->own_phis, user))
                list_push(variables->arena, suspects, user);
        }
        if (remove_phi_if_trivial(fn, suspect) == suspect)
            suspects->count = count;
    }
    return resolve(fn, phi);
}

/* When the variable was last written before `time`, or 0. */
static uint32_t write_time_before(const Variable *state, uint32_t time)
{
    if (state->write_time < time)
        return state->write_time;
    uint32_t low = 0;
    for (uint32_t high = state->older_times.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (state->older_times.items[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? state->older_times.items[low - 1] : 0;
}

/* The farthest dominator from whose end the value comes unchanged, as far as can be told at once; or the block. */
static BlockId skip_unwritten(const Variables *variables, VariableId variable, BlockId block)
{
    uint32_t time = entry_time(&variables->ancestry, block);
    return time ? earliest_ancestor(&variables->ancestry, block,
                                    write_time_before(&variables->variables.items[variable], time))
                : block;
}

/* The value on entry to a block, or NO_NODE after pushing the join that must be read first. */
static NodeId climb(Variables *variables, VariableId variable, BlockId block)
{
    const Function *fn = variables->fn;
    /* The count ends a walk round a cycle that nothing enters. */
    for (uint32_t steps = 0; steps < fn->block_count; steps++) {
        BlockId dominator = skip_unwritten(variables, variable, block);
        if (dominator != block) {
            block = dominator;
            NodeId written = written_value(variables, variable, block);
            if (written)
                return written;
        }
        NodeId known = table_get(&variables->entries, pair_key(variable, block));
        if (known)
            return known == BEING_READ ? place_phi(variables, variable, block) : known;
        if (block < variables->blocks.count && variables->blocks.items[block].is_open) {
            WaitingPhi *waiting = arena_new(variables->arena, WaitingPhi);
            *waiting =
                (WaitingPhi){variable, place_phi(variables, variable, block), variables->blocks.items[block].waiting};
            variables->blocks.items[block].waiting = waiting;
            return waiting->phi;
        }
        if (predecessor_count(fn, block) == 0)
            break;
        if (predecessor_count(fn, block) > 1) {
            *entry_slot(variables, variable, block) = BEING_READ;
            list_push(variables->arena, &variables->joins, (Join){block, variables->values.count});
            return NO_NODE;
        }
        block = predecessor(fn, block, 0);
        NodeId written = written_value(variables, variable, block);
        if (written)
            return written;
    }
    return unwritten_value(variables, variable);
}

static NodeId finish_join(Variables *variables, VariableId variable, Join join)
{
    const Function *fn = variables->fn;
    NodeId *entry = entry_slot(variables, variable, join.block);
    if (*entry != BEING_READ)
        return complete_phi(variables, *entry, join.first_value);
    NodeId first = resolve(fn, variables->values.items[join.first_value]);
    for (uint32_t i = join.first_value + 1; i < variables->values.count; i++)
        if (resolve(fn, variables->values.items[i]) != first)
            return complete_phi(variables, place_phi(variables, variable, join.block), join.first_value);
    variables->values.count = join.first_value;
    return *entry = first;
}

NodeId read_variable_on_entry(Variables *variables, VariableId variable, BlockId block)
{
    const Function *fn = variables->fn;
    NodeId value = climb(variables, variable, block);
    while (variables->joins.count > 0) {
        if (value)
            list_push(variables->arena, &variables->values, value);
        Join join = list_last(&variables->joins);
        uint32_t done = variables->values.count - join.first_value;
        if (done == predecessor_count(fn, join.block)) {
            variables->joins.count--;
            value = finish_join(variables, variable, join);
        } else {
            BlockId next = predecessor(fn, join.block, done);
            value = written_value(variables, variable, next);
            if (!value)
                value = climb(variables, variable, next);
        }
    }
    return *entry_slot(variables, variable, block) = resolve(fn, value);
}

NodeId read_variable(Variables *variables, VariableId variable, BlockId block)
{
    NodeId written = written_value(variables, variable, block);
    return written ? resolve(variables->fn, written) : read_variable_on_entry(variables, variable, block);
}

void open_block(Variables *variables, BlockId block)
{
    while (variables->blocks.count <= block)
        list_push(variables->arena, &variables->blocks, (BlockState){0});
    variables->blocks.items[block].is_open = true;
    list_push(variables->arena, &variables->opened, block);
}

void enter_block(Variables *variables, BlockId block)
{
    BlockId last_open = variables->opened.count ? list_last(&variables->opened) : NO_BLOCK;
    enter_in_ancestry(&variables->ancestry, variables->fn, block, last_open, variables->arena);
}

void seal_block(Variables *variables, BlockId block)
{
    if (block >= variables->blocks.count)
        return;
    Function *fn = variables->fn;
    const WaitingPhi *waiting = variables->blocks.items[block].waiting;
    variables->blocks.items[block] = (BlockState){0};
    while (variables->opened.count > 0 && !variables->blocks.items[list_last(&variables->opened)].is_open)
        variables->opened.count--;
    check_late_edges(&variables->ancestry, fn, block);
    for (; waiting; waiting = waiting->next) {
        for (uint32_t i = 0; i < predecessor_count(fn, block); i++) {
            NodeId value = read_variable(variables, waiting->variable, predecessor(fn, block, i));
            list_push(variables->arena, &variables->values, value);
        }
        if (predecessor_count(fn, block) == 0)
            replace_node(fn, waiting->phi, unwritten_value(variables, waiting->variable));
        else
            complete_phi(variables, waiting->phi, 0);
    }
}
