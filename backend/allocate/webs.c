/* Coalescing. Values that are copied to one another, or tied, join one web if their lives do not overlap, the most
 * frequent copies first. A narrow value may join a tuple's web at an offset. Copies stay in the code; the walk finds
 * that they do nothing when both sides are at home. */
#include "allocate/allocator.h"

uint32_t *rank_roughly(Arena *arena, const float *keys, uint32_t count)
{
    /* A float's top bits are its logarithm, here in quarters, and 2^-24 to 2^24 is range enough. */
    enum { RANKS = 192, TOP_KEY = (127 + 24) * 4 };
    uint32_t starts[RANKS + 1] = {0}, first = RANKS, last = 0;
    uint8_t *ranks = arena_raw_array(arena, uint8_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &keys[i], sizeof bits);
        int rank = TOP_KEY - (int)(bits >> 21);
        ranks[i] = rank < 0 ? 0 : rank >= RANKS ? RANKS - 1 : rank;
        starts[ranks[i] + 1]++;
        first = ranks[i] < first ? ranks[i] : first;
        last = ranks[i] > last ? ranks[i] : last;
    }
    for (unsigned rank = first + 1; rank <= last; rank++)
        starts[rank] += starts[rank - 1];
    uint32_t *order = arena_raw_array(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        order[starts[ranks[i]]++] = i;
    return order;
}

static void start_web(Allocator *allocator, Web *web, Value value)
{
    Life *life = &allocator->lives[value];
    Span block = allocator->blocks[life->occurrences[0].block].span;
    *web = (Web){.register_class = class_of(allocator->mf, value),
                 .first_member = value,
                 .span_count = life->spans.count,
                 .hint = NOWHERE,
                 .only_home = NOWHERE,
                 .is_local = life->spans.items[0].from > block.from && list_last(&life->spans).to <= block.to &&
                             life->occurrences[life->occurrence_count - 1].operand->displacement == DIES};
    life->web = web;
    /* With no spare capacity, a list is copied before anything is merged into it. */
    web->spans = arena_raw_array(allocator->arena, Spans, web->register_class.width);
    for (unsigned i = 0; i < web->register_class.width; i++)
        web->spans[i] = life->spans;

    for (const Occurrence *at = life->occurrences; at < life->occurrences + life->occurrence_count; at++) {
        float frequency = frequency_of(allocator, at->block);
        if (!life->recipe || at->operand->flags & READS)
            web->weight += frequency;
        if (at->operand->flags & IS_FIXED && frequency >= web->hint_weight) {
            web->hint = (int)register_index(at->operand->reg);
            web->hint_weight = frequency;
        }
    }
}

static bool spans_overlap(const Spans *first, const Spans *second)
{
    const Spans *few = first->count < second->count ? first : second, *many = few == first ? second : first;
    for (const Span *span = few->items; span < few->items + few->count; span++) {
        uint32_t index = first_span_after(many, span->from);
        if (index < many->count && many->items[index].from < span->to)
            return true;
    }
    return false;
}

/* From the back, so that the spans before the first added one stay untouched. */
static void merge_spans(Arena *arena, Spans *into, const Spans *added)
{
    uint32_t kept = into->count, left = added->count;
    list_reserve(arena, into, kept + left);
    into->count += left;
    while (left) {
        Span *last = &into->items[kept + left - 1];
        *last = kept && into->items[kept - 1].from > added->items[left - 1].from ? into->items[--kept]
                                                                                 : added->items[--left];
    }
}

static bool can_join(const Web *host, const Web *guest, int offset)
{
    RegisterClass inner = guest->register_class;
    if (offset < 0 || offset + inner.width > host->register_class.width || offset % inner.alignment ||
        inner.alignment > host->register_class.alignment)
        return false;
    for (; host; host = host->absorbed)
        for (unsigned i = 0; i < inner.width; i++)
            if (spans_overlap(&host->spans[offset + i], &guest->spans[i]))
                return false;
    return true;
}

static void merge_absorbed(Arena *arena, Web *web)
{
    if (!web->absorbed)
        return;
    merge_absorbed(arena, web->absorbed);
    for (unsigned i = 0; i < web->register_class.width; i++)
        merge_spans(arena, &web->spans[i], &web->absorbed->spans[i]);
    web->absorbed = NULL;
}

/* Merging a few spans into many costs as much as the many. So a large web keeps its newer spans in a chain of ever
 * smaller ones, and each span is moved only a logarithmic number of times. */
static void absorb_spans(Arena *arena, Web *host, Web *guest, int offset)
{
    enum { SIZE_RATIO = 16 };
    host->span_count += guest->span_count;
    uint32_t newer_count = guest->span_count + (host->absorbed ? host->absorbed->span_count : 0);
    if (guest->register_class.width < host->register_class.width || newer_count * SIZE_RATIO > host->span_count) {
        merge_absorbed(arena, host);
        for (unsigned i = 0; i < guest->register_class.width; i++)
            merge_spans(arena, &host->spans[offset + i], &guest->spans[i]);
    } else if (host->absorbed) {
        absorb_spans(arena, host->absorbed, guest, 0);
    } else {
        host->absorbed = guest;
    }
}

static void join_webs(Allocator *allocator, Web *host, Web *guest, int offset)
{
    absorb_spans(allocator->arena, host, guest, offset);
    for (Value member = guest->first_member, next; member; member = next) {
        Life *life = &allocator->lives[member];
        next = life->next_member;
        life->web = host;
        life->offset += offset;
        life->next_member = host->first_member;
        host->first_member = member;
    }
    guest->first_member = NO_VALUE;
    host->weight += guest->weight;
    host->is_local &= guest->is_local;
    if (guest->register_class.bytes > host->register_class.bytes)
        host->register_class.bytes = guest->register_class.bytes;
    if (guest->hint_weight > host->hint_weight && guest->hint >= offset &&
        (guest->hint - offset) % host->register_class.alignment == 0) {
        host->hint = guest->hint - offset;
        host->hint_weight = guest->hint_weight;
    }
}

static void coalesce(Allocator *allocator, const Affinity *affinity)
{
    const Life *wide = &allocator->lives[affinity->wide], *narrow = &allocator->lives[affinity->narrow];
    Web *host = wide->web, *guest = narrow->web;
    int offset = wide->offset + affinity->offset - narrow->offset;
    if (host == guest)
        return;
    int excess = guest->register_class.width - host->register_class.width;
    if (excess > 0 || (excess == 0 && guest->span_count > host->span_count)) {
        host = narrow->web;
        guest = wide->web;
        offset = -offset;
    }
    if (guest->rival == host)
        return;
    merge_absorbed(allocator->arena, guest);
    if (can_join(host, guest, offset))
        join_webs(allocator, host, guest, offset);
    else
        guest->rival = host;
}

void build_webs(Allocator *allocator, bool coalesces)
{
    Web *webs = arena_raw_array(allocator->arena, Web, allocator->values.count);
    for (uint32_t i = 0; i < allocator->values.count; i++)
        start_web(allocator, &webs[i], allocator->values.items[i]);

    uint32_t count = allocator->affinities.count;
    if (coalesces && count) {
        float *weights = arena_raw_array(allocator->arena, float, count);
        for (uint32_t i = 0; i < count; i++)
            weights[i] = allocator->affinities.items[i].weight;
        const uint32_t *order = rank_roughly(allocator->arena, weights, count);
        for (uint32_t i = 0; i < count; i++) {
            const Affinity *affinity = &allocator->affinities.items[order[i]];
            /* A recomputed value is made straight in the register that wants it. */
            if (!allocator->lives[affinity->narrow].recipe && !allocator->lives[affinity->wide].recipe)
                coalesce(allocator, affinity);
        }
    }
    list_reserve(allocator->arena, &allocator->webs, allocator->values.count);
    for (uint32_t i = 0; i < allocator->values.count; i++) {
        if (webs[i].first_member) {
            merge_absorbed(allocator->arena, &webs[i]);
            allocator->webs.items[allocator->webs.count++] = &webs[i];
        }
    }
}
