// OPTIONS: -latomic
/* The __atomic and __sync builtins, and _Atomic objects that are not integers. */
#include "check.h"

struct Halves { short low, high; };

int main(void)
{
    int cell = 12, expected = 5, other = 9;
    CHECK(__atomic_fetch_nand(&cell, 6, __ATOMIC_RELAXED) == 12 && __atomic_add_fetch(&cell, 6, __ATOMIC_ACQ_REL) == 1);
    CHECK(!__atomic_compare_exchange(&cell, &expected, &other, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED) && expected == 1);
    CHECK(__atomic_compare_exchange_n(&cell, &expected, 3, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED) && cell == 3);
    __atomic_exchange(&cell, &other, &expected, __ATOMIC_SEQ_CST);
    CHECK(cell == 9 && expected == 3);
    CHECK(__sync_val_compare_and_swap(&cell, 9, 4) == 9 && !__sync_bool_compare_and_swap(&cell, 9, 5));
    CHECK(__sync_or_and_fetch(&cell, 3) == 7 && __sync_lock_test_and_set(&cell, 1) == 7);
    __sync_lock_release(&cell);
    __sync_synchronize();
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    CHECK(cell == 0);

    char flag = 0;
    CHECK(!__atomic_test_and_set(&flag, __ATOMIC_ACQUIRE) && __atomic_test_and_set(&flag, __ATOMIC_ACQUIRE));
    __atomic_clear(&flag, __ATOMIC_RELEASE);
    CHECK(flag == 0 && __atomic_always_lock_free(8, 0));

    long cells[2], *cursor = cells;
    CHECK(__atomic_add_fetch(&cursor, 8, __ATOMIC_SEQ_CST) == cells + 1); /* in bytes */

    _Atomic struct Halves halves = (struct Halves){1, 2};
    struct Halves copy = halves;
    copy.high += 5;
    halves = copy;
    copy = (struct Halves){0};
    copy = halves;
    CHECK(copy.low == 1 && copy.high == 7 && _Alignof(_Atomic struct Halves) == 4);

    _Atomic float real = 1.5f;
    _Atomic _Bool truth = 0;
    _Atomic int whole = 7;
    CHECK((real *= 3) == 4.5f && real++ == 4.5f && real == 5.5f);
    CHECK((truth += 2) == 1 && truth-- == 1 && truth == 0 && (whole += 0.75) == 7 && (whole <<= 2) == 28);

    _Atomic long double wide = 2;
    _Atomic struct Triple { long parts[3]; } triple;
    struct Triple seen = {{1, 2, 3}}, next = {{4, 5, 6}};
    triple = next;
    CHECK((wide *= 4) == 8 && wide-- == 8 && wide == 7 && !__atomic_always_lock_free(sizeof triple, 0));
    CHECK(!__atomic_compare_exchange(&triple, &seen, &next, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && seen.parts[2] == 6);
    next.parts[0] = 7;
    __atomic_exchange(&triple, &next, &seen, __ATOMIC_SEQ_CST);
    CHECK(seen.parts[0] == 4 && (seen = triple).parts[0] == 7);

    int slot = 0, wanted = 0, evaluations = 0;
    __atomic_compare_exchange_n(&slot, &wanted, 1, (evaluations++, 0), __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    __atomic_compare_exchange_n(&slot, &wanted, 1, 0, (evaluations++, __ATOMIC_SEQ_CST), __ATOMIC_SEQ_CST);
    CHECK(evaluations == 2 && wanted == 1);

    __int128 huge = (__int128)1 << 70;
    CHECK(__atomic_fetch_add(&huge, 1, __ATOMIC_SEQ_CST) >> 70 == 1 && __atomic_and_fetch(&huge, 3, __ATOMIC_SEQ_CST) == 1);
    CHECK(__sync_val_compare_and_swap(&huge, 2, 3) == 1 && __sync_bool_compare_and_swap(&huge, 1, 4) && huge == 4);
    return finish();
}
