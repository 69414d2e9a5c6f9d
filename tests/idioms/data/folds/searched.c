/* What the search and the algebra of polynomials find, with no rule of their own. */
#include "types.h"

_Bool within_own_field(i32 x) { return x <= (x & 3); } // => slt
_Bool shifted_constant_is_small(u32 n) { return (0x10000000u >> n) < 8; } // => ult
_Bool saturated_is_five(u32 x) { return (x > 2 ? x - 2 : 0) == 5; } // => eq
u32 maximum_loses_its_bound(u32 x) { return (x > 31 ? x : 31) & ~31u; } // => and
u64 floor_by_branches(i64 x) { return x < 0 ? (x + 1) / 16 - 1 : x / 16; } // => ashr
u32 gray_code_undone(u32 x) { x ^= x >> 1; x ^= x >> 1; x ^= x >> 2; x ^= x >> 4; x ^= x >> 8; return x ^ x >> 16; } // =>
_Bool less_and_greater(double x, double y) { return x < y && x > y; } // =>
_Bool equal_and_different(float x, float y) { return x == y && x != y; } // =>
_Bool ordered_either_way(double x, double y) { return x <= y || y < x; } // => ord
_Bool not_less_and_ordered(float x, float y) { return !(x < y) && !__builtin_isunordered(x, y); } // => ole
_Bool two_steps_apart(u32 x, u32 y, u32 z) { GIVEN(x < y && y < z); return z - x >= 2; } // =>
u32 poison_stays_out(u32 x, u32 n) { return x ? x >> n : 0; } // => ne lshr select

u32 neighbouring_squares(u32 x) { return (x + 1) * (x - 1) + 1; } // => mul
u64 product_cancels(u64 x, u64 y) { return (x + 1) * (y + 1) - x * y - 1; } // => add
u32 minutes_by_hours(u32 x) { return x / 60 % 60 + x / 3600 * 60; } // => udiv
_Bool multiples_agree(u64 x, u64 y) { return x + (x << 21) == y + (y << 21); } // => eq
_Bool even_multiples_agree(u32 x, u32 y) { return (x << 5) - x - x == (y << 5) - y - y; } // => xor and eq
u32 seconds_alone(u8 h, u8 m, u8 s) { return (h * 3600u + m * 60u + s) % 60; } // => zext urem
u32 seconds_may_wrap(u32 m, u8 s) { return (m * 60 + s) % 60; } // => mul zext add urem
_Bool four_zeros(const u8 *p) { return (p[3] | p[1] | p[2] | p[0]) == 0; } // => load eq
_Bool zeros_apart(const u8 *p) { return (p[0] | p[2]) == 0; } // => load getelementptr load or eq
u32 blend(u32 x, u32 y, u32 t) { return x * (256 - t) + y * t; } // => sub mul shl add
