/* Mixed sums, rounding, and what follows from a condition. */
#include "types.h"

u64 sum_by_union(u64 x, u64 y) { return 2 * (x | y) - (x ^ y); } // => add
u32 shared_by_complement(u32 x, u32 y) { return (x | ~y) + y + 1; } // => and
u32 three_values(u32 x, u32 y, u32 z) { return (x & y) + (x & z) - (x & y & z); } // => or and
u32 with_a_constant(u32 x) { return (x ^ 0x55) + 2 * (x & 0x55); } // => add
i32 signed_by_test(u8 x) { return x > 127 ? x - 256 : x; } // => sext
u32 round_by_select(u32 x) { return x % 8 ? x + 8 - x % 8 : x; } // => add and
u32 round_by_padding(u32 x) { return x + (16 - x % 16) % 16; } // => add and
i32 floor_by_remainder(i32 x) { return x / 8 - (x % 8 < 0); } // => ashr
_Bool multiple_of_both(u32 x) { return x % 4 == 0 && x % 6 == 0; } // => urem eq
u32 row_of_index(u8 row, u8 column) { return (row * 300u + column) / 300; } // => zext
u32 flip_by_select(u32 x, u32 n) { return x & 1u << n ? x & ~(1u << n) : x | 1u << n; } // => shl xor
u32 small_needs_no_case(u32 x) { return x < 16 ? 0 : x >> 4; } // => lshr
u32 larger_needs_its_case(u32 x) { return x < 17 ? 0 : x >> 4; } // => ult lshr select
u32 next_in_ring(u32 i, u32 n) { GIVEN(i < n); return (i + 1) % n; } // => add eq select
_Bool order_passes_on(i32 a, i32 b, i32 c) { GIVEN(a < b); GIVEN(b < c); return a < c; } // =>
_Bool shift_may_tie(u32 a, u32 b) { GIVEN(a < b); return a >> 2 < b >> 2; } // => xor ult
u32 disjoint_taken_back(u32 x, u32 y) { GIVEN((x & y) == 0); return (x | y) - x; } // =>
u32 small_quotient(u32 x, u32 n) { return x < n ? 0 : x / n; } // => udiv
u64 small_remainder(u64 x, u64 n) { if (x >= n) x %= n; return x; } // => urem
i32 three_ways(i32 x, i32 y) { return x == y ? 0 : x < y ? -1 : 1; } // => slt slt zext zext sub
_Bool shorts_differ_alike(u16 x, u16 y, u16 z) { return (u16)(x - z) == (u16)(y - z); } // => eq
