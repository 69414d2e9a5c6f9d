/* A tree with eight cells under each cell. A range is made of a few whole cells on each level, and every cell above
 * those holds one of the range's two ends. */
#include "allocate/timeline.h"

enum { FAN_BITS = 3, FAN_MASK = (1 << FAN_BITS) - 1 };

Timeline create_timeline(Arena *arena, uint32_t point_count)
{
    Timeline timeline = {0};
    for (uint32_t last = point_count; last; last >>= FAN_BITS)
        timeline.levels[timeline.level_count++] = arena_array(arena, TimelineCell, last + 1);
    return timeline;
}

static void mark_whole(TimelineCell *cell, uint64_t things)
{
    cell->somewhere |= things;
    cell->throughout |= things;
}

void mark_timeline(Timeline *timeline, uint32_t from, uint32_t to, uint64_t things)
{
    uint32_t first = from, last = to - 1;
    for (unsigned level = 0; level < timeline->level_count; level++) {
        TimelineCell *cells = timeline->levels[level];
        if (from >= to && (cells[first].somewhere & cells[last].somewhere & things) == things)
            return;
        cells[first].somewhere |= things;
        cells[last].somewhere |= things;
        while (from < to && from & FAN_MASK)
            mark_whole(&cells[from++], things);
        while (from < to && to & FAN_MASK)
            mark_whole(&cells[--to], things);
        from >>= FAN_BITS, to >>= FAN_BITS, first >>= FAN_BITS, last >>= FAN_BITS;
    }
}

uint64_t taken_between(const Timeline *timeline, uint32_t from, uint32_t to)
{
    uint64_t things = 0;
    uint32_t first = from, last = to - 1;
    for (unsigned level = 0; level < timeline->level_count; level++) {
        const TimelineCell *cells = timeline->levels[level];
        things |= cells[first].throughout | cells[last].throughout;
        while (from < to && from & FAN_MASK)
            things |= cells[from++].somewhere;
        while (from < to && to & FAN_MASK)
            things |= cells[--to].somewhere;
        from >>= FAN_BITS, to >>= FAN_BITS, first >>= FAN_BITS, last >>= FAN_BITS;
    }
    return things;
}
