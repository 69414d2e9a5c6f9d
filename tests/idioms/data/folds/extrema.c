/* Minimum, maximum, magnitude and saturation. */
#include "types.h"

i32 by_mask(i32 x, i32 y) { return x ^ ((x ^ y) & -(x < y)); } // => smax
u32 by_neighbour(u32 x) { return x < 100 ? x : 99; } // => umin
u32 too_far_stays(u32 x) { return x < 100 ? x : 98; } // => ult select
u8 clamp_by_returns(i32 x) { if (x > 255) return 255; if (x < 0) return 0; return x; } // => smin smax trunc
i32 clamp_of_scaled(i32 x) { i32 v = (x + 64) >> 7; return v < 0 ? 0 : v > 255 ? 255 : v; } // => add ashr smin smax
i64 shared_operand(i64 x, i64 y, i64 z) { i64 a = MAX(x, y), b = MAX(y, z); return MAX(a, b); } // => smax smax
i32 the_other_one(i32 x, i32 y) { return x + y - MIN(x, y); } // => smax
_Bool bound_is_idle(i32 x) { return MIN(x, 10) < 5; } // => slt
_Bool never_crossed(i32 x, i32 y) { return MIN(x, y) > MAX(x, y); } // =>
i32 both_parts(i32 x) { return MAX(x, 0) + MIN(x, 0); } // =>
i64 by_sign_mask(i64 x) { i64 s = x >> 63; return (x + s) ^ s; } // => abs
i32 negated_magnitude(i32 x) { return x < 0 ? x : -x; } // => abs sub
i32 byte_distance(u8 x, u8 y) { return x > y ? x - y : y - x; } // => zext zext sub abs
i32 magnitudes_multiplied(i32 x, i32 y) { return ABS(x) * ABS(y); } // => mul abs
i32 zero_needs_no_case(i32 x) { return x == 0 ? 0 : ABS(x); } // => abs
u32 floored_difference(u32 x, u32 y) { return MAX(x, y) - y; } // => usub.sat
u32 capped_sum(u32 x, u32 y) { u32 s = x + y; return s < x ? -1 : s; } // => uadd.sat
_Bool wide_sum_overflows(i32 x, i32 y) { i64 s = (i64)x + y; return s != (i32)s; } // => sadd.with.overflow
_Bool wide_product_overflows(u32 x, u32 y) { return (u64)x * y >> 32; } // => umul.with.overflow
i32 named_difference(i32 x, i32 y) { i32 d = x - y; return d > 0 ? d : -d; } // => sub abs
u32 narrow_bound(u16 x) { return MIN(x, 255); } // => umin zext
