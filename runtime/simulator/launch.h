/* The two ways to start a program. */
#pragma once

#include "simulator/wave.h"

enum { MAX_BLOCK_SIZE = 1024 };

typedef struct {
    uint32_t grid[3], block[3]; /* in blocks, and in threads */
    const uint8_t *arguments;
    uint32_t arguments_size;
} Launch;

/* Calls `main` in the first `lane_count` lanes of one wave. Returns the first nonzero result of any lane, or 0. */
int run_main(Machine *machine, unsigned lane_count);
void run_kernel(Machine *machine, const char *name, const Launch *launch);
