/* Pointers whose address space is easy to mistake, and indices that leave the object until a constant is added. */
#include "../../../simulator/data/lanes/lanes.h"

#ifdef __AMDGCN__
static int first_in_lds[8] __attribute__((address_space(3), loader_uninitialized));
#else
static int first_in_lds[8];
#endif

__attribute__((noinline)) int from_null(unsigned lane, uintptr_t address)
{
    volatile int own = lane;
    return *(volatile int *)(lane % 2 ? (char *)&own : (char *)0 + address);
}

__attribute__((noinline)) int from_below(int (*rows)[2], long row, int column, unsigned short count)
{
    int *items = *rows, total = rows[row + 1][column + 1] + items[column + 2];
    while (count--)
        total = total * 3 + items[row + 1 + count];
    return total;
}

__attribute__((noinline)) int in_own_frame(int index, int last)
{
    volatile int items[4] = {1, 2, 3, last};
    return items[index + 1] + items[index + 4];
}

static void lane_main(unsigned lane)
{
    static int seven = 7;
    volatile int below = -1;
    for (int i = 0; i < 8; i++)
        first_in_lds[i] = i * i + 1;
    printf("%u %d %d %d\n", lane, from_null(lane, (uintptr_t)&seven), from_below((int(*)[2])first_in_lds, below, below, lane % 8),
           in_own_frame(below, lane));
}
