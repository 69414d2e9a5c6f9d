/* Vectorises straight-line code, after Larsen and Amarasinghe's superword parallelism (2000). Stores to neighbouring
 * places are the seeds. They are tried all together, since they may share their values as in a butterfly, and then a
 * group at a time. Accesses are taken a window at a time, so the work for each is bounded. */
#include "passes/bundles.h"
#include "passes/transforms.h"

/* The window's stores that have neighbours, by address within each run. */
typedef struct {
    uint8_t stores[WINDOW_SIZE];
    StoreGroup items[WINDOW_SIZE / 2];
    uint32_t count;
} Runs;

static bool is_seed(const Function *fn, NodeId id)
{
    return is_plain(fn, id, OP_STORE) && can_be_lane(stored_lane(fn, id)) && stored_lane(fn, id) != TYPE_I1;
}

static void find_runs(Packer *packer, Runs *runs)
{
    struct {
        const Address *address;
        Type type;
        uint8_t index, next; /* `next` counts from 1 */
        bool follows;
    } seeds[WINDOW_SIZE];
    uint32_t count = 0, used = 0;
    for (uint32_t i = 0; i < packer->window_count; i++) {
        if (is_seed(packer->fn, packer->window[i])) {
            seeds[count].address = &extent_of(&packer->aliases, packer->window[i], 0).pointer->address;
            seeds[count].type = stored_lane(packer->fn, packer->window[i]);
            seeds[count].index = (uint8_t)i;
            seeds[count++].follows = false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint64_t offset = (uint64_t)seeds[i].address->offset + type_bytes(seeds[i].type);
        uint32_t j = 0;
        while (j < count &&
               ((uint64_t)seeds[j].address->offset != offset || seeds[j].follows || seeds[j].type != seeds[i].type ||
                !have_same_variable_part(seeds[i].address, seeds[j].address)))
            j++;
        seeds[i].next = (uint8_t)(j < count ? j + 1 : 0);
        if (j < count)
            seeds[j].follows = true;
    }
    runs->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (seeds[i].follows || !seeds[i].next)
            continue;
        uint32_t first = used;
        for (uint32_t next = i + 1; next; next = seeds[next - 1].next)
            runs->stores[used++] = seeds[next - 1].index;
        runs->items[runs->count++] = (StoreGroup){runs->stores + first, used - first};
    }
}

static unsigned bits_of(const Packer *packer, StoreGroup run)
{
    return lane_bits(stored_lane(packer->fn, packer->window[run.stores[0]]));
}

/* The most of `count` lanes that make a vector of at most that width, or 0 if it would be too narrow. */
static uint32_t widest_lanes(uint32_t count, unsigned bits, unsigned width)
{
    uint32_t lanes = width / bits;
    while (lanes > count)
        lanes /= 2;
    return lanes > 1 && lanes * bits >= MIN_STORE_BITS ? lanes : 0;
}

static void insert_group(StoreGroup *groups, uint32_t count, StoreGroup group)
{
    for (uint32_t place = last_store(group); count > 0 && last_store(groups[count - 1]) > place; count--)
        groups[count] = groups[count - 1];
    groups[count] = group;
}

/* Cuts the runs of computed values into groups. Returns whether they were packed. */
static bool pack_together(Packer *packer, const Runs *runs, unsigned width)
{
    StoreGroup groups[WINDOW_SIZE / 2];
    uint32_t count = 0, widest = 0;
    for (const StoreGroup *run = runs->items; run < runs->items + runs->count; run++) {
        unsigned bits = bits_of(packer, *run);
        for (uint32_t start = 0, lanes; (lanes = widest_lanes(run->count - start, bits, width)); start += lanes) {
            if (works_on_lanes(packer->fn, operand(packer->fn, packer->window[run->stores[start]], 1))) {
                insert_group(groups, count++, (StoreGroup){run->stores + start, lanes});
                widest = lanes * bits > widest ? lanes * bits : widest;
            }
        }
    }
    return count > 1 && (pack_groups(packer, groups, count) ||
                         (widest > 2 * MIN_STORE_BITS && pack_together(packer, runs, widest / 2)));
}

/* Packs what it can of a run, widest first. */
static bool pack_run(Packer *packer, StoreGroup run)
{
    unsigned bits = bits_of(packer, run);
    bool has_changed = false;
    for (uint32_t start = 0; start < run.count;) {
        uint32_t lanes = widest_lanes(run.count - start, bits, vector_bits(packer->fn));
        while (lanes && !pack_groups(packer, &(StoreGroup){run.stores + start, lanes}, 1))
            lanes = widest_lanes(lanes / 2, bits, vector_bits(packer->fn));
        has_changed |= lanes > 0;
        start += lanes ? lanes : 1;
    }
    return has_changed;
}

static bool pack_window(Packer *packer)
{
    Runs runs;
    memset(packer->is_read_wide, 0, packer->window_count);
    find_runs(packer, &runs);
    bool has_changed = pack_together(packer, &runs, vector_bits(packer->fn));
    if (has_changed)
        find_runs(packer, &runs);
    for (uint32_t i = 0; i < runs.count; i++)
        has_changed |= pack_run(packer, runs.items[i]);
    return has_changed;
}

bool vectorise_stores(Function *fn, Arena scratch)
{
    if (!vector_bits(fn))
        return false;
    Packer *packer = arena_raw_array(&scratch, Packer, 1);
    packer->fn = fn;
    packer->aliases = (Aliases){.fn = fn, .arena = &scratch};
    packer->origins = find_origins(fn, &scratch);
    packer->owners = packer->releases = (NodeMap){0};
    bool has_changed = false;
    FOR_EACH_BLOCK (fn, block) {
        uint32_t store_count = packer->window_count = 0;
        packer->loop = packer->origins.flow->blocks[block].loop;
        FOR_EACH_NODE (fn, block, id) {
            bool ends_window = packer->window_count == WINDOW_SIZE || !fn->nodes[id].next || node_op(fn, id) == OP_CALL;
            if (ends_window) {
                has_changed |= store_count > 1 && pack_window(packer);
                store_count = packer->window_count = 0;
            }
            if (touches_memory(fn, id)) {
                packer->window[packer->window_count++] = id;
                store_count += node_op(fn, id) == OP_STORE;
            }
        }
    }
    return has_changed;
}
