// Vector loops must touch nothing that the scalar loop would not. Each array here ends where its mapping does.
// RUN: mcc -O2 -fverify %s -o %t/plain && %t/plain
// CHECK: ^stayed inside$
// RUN: mcc -O2 -fverify -march=native %s -o %t/native && %t/native
// CHECK: ^stayed inside$
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

enum { PAGE = 4096, LONGEST = 140 };

#define KERNEL(name, T, statement) \
    __attribute__((noinline)) static void name(T *restrict out, const T *in, int n) \
    { \
        for (int i = 0; i < n; i++) \
            statement; \
    }
KERNEL(first_of_two, int16_t, out[i] = in[2 * i])
KERNEL(first_of_three, float, out[i] = in[3 * i] * 2)
KERNEL(three_of_four, uint8_t, out[i] = (in[4 * i] + in[4 * i + 1] + in[4 * i + 2]) >> 2)
KERNEL(mirrored, int16_t, out[i] = in[n - 1 - i])
KERNEL(early_half, int, if (i < n / 2) out[i] = in[i] + 1)

// The index starts just below 2^32 and comes round to zero, so its addresses do not keep rising.
__attribute__((noinline)) static int sum_round_the_top(const uint8_t *in, unsigned first, unsigned n)
{
    int sum = 0;
    for (unsigned i = 0; i < n; i++)
        sum += in[first + i];
    return sum;
}

static int follows_wrapped_index(void)
{
    size_t top = (size_t)1 << 32;
    uint8_t *all = mmap(NULL, top + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (all == MAP_FAILED || mprotect(all, PAGE, PROT_READ | PROT_WRITE) || mprotect(all + top - PAGE, PAGE, PROT_READ))
        return 0;
    all[7] = 5;
    return sum_round_the_top(all, -100U, 400) == 5 && sum_round_the_top(all, 3, 400) == 5;
}

__attribute__((noinline)) static void store_where_marked(int *out, const int *in, const int *marks, long first, long n)
{
    for (long i = 0; i < n; i++) {
        int value = *in;
        if (marks[i])
            out[i - first] = value + 1;
    }
}

// The stores that do not run would start below address zero. Those that do overlap the load.
static int sees_overlap_from_below_zero(void)
{
    enum { FIRST = 1 << 19, COUNT = 64 };
    static int marks[FIRST + COUNT];
    int *low = mmap((void *)(1 << 20), PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (low == MAP_FAILED)
        return 0;
    for (int i = 0; i < COUNT; i++)
        marks[FIRST + i] = 1;
    store_where_marked(low, low + 3, marks, FIRST, FIRST + COUNT);
    return low[3] == 1 && low[COUNT - 1] == 2;
}

static char *guarded_end(void)
{
    char *pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED || mprotect(pages + PAGE, PAGE, PROT_NONE) ? NULL : pages + PAGE;
}

int main(void)
{
    char *out = guarded_end(), *in = guarded_end();
    if (!out || !in || !follows_wrapped_index() || !sees_overlap_from_below_zero())
        return 1;
    for (int n = 1; n <= LONGEST; n++) {
        first_of_two((int16_t *)out - n, (int16_t *)in - (2 * n - 1), n);
        first_of_three((float *)out - n, (float *)in - (3 * n - 2), n);
        three_of_four((uint8_t *)out - n, (uint8_t *)in - (4 * n - 1), n);
        mirrored((int16_t *)out - n, (int16_t *)in - n, n);
        early_half((int *)out - n / 2, (int *)in - n / 2, n);
    }
    puts("stayed inside");
}
