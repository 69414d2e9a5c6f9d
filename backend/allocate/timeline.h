/* Which of 64 things are taken at each point of a function. Marking or asking about a range of points takes
 * logarithmic time, and one question covers all 64. Nothing is ever given back. */
#pragma once

#include "support/arena.h"

enum { MAX_TIMELINE_LEVELS = 12 };

typedef struct {
    uint64_t somewhere;  /* marked at some point of the cell */
    uint64_t throughout; /* marked on the cell as a whole, and so not on its parts */
} TimelineCell;

/* A zeroed one is empty, and can be asked but not marked. */
typedef struct {
    TimelineCell *levels[MAX_TIMELINE_LEVELS];
    unsigned level_count;
} Timeline;

Timeline create_timeline(Arena *arena, uint32_t point_count);
/* Ranges leave out `to`, and are not empty. */
void mark_timeline(Timeline *timeline, uint32_t from, uint32_t to, uint64_t things);
uint64_t taken_between(const Timeline *timeline, uint32_t from, uint32_t to);
