/* Tests of bits and of ranges, joined by and, or and xor. */
#include "types.h"

_Bool clear_and_full(u64 x) { return (x & 0x11) == 0 && (x & 0x600) == 0x600; } // => and eq
_Bool top_bit_and_field(u8 x) { return (x & 0x80) && (x & 3) == 1; } // => and eq
_Bool shifted_and_masked(u32 x) { return x >> 8 == 0x12 && (x & 0xf) == 3; } // => and eq
_Bool both_halves(u64 x) { return (u32)x == 5 && x >> 32 == 0; } // => eq
_Bool early_returns(u32 x) { if (x & 1) return 0; if (x & 6) return 0; return 1; } // => and eq
_Bool either_case(u32 x) { return (x & 0xff) == 0x41 || (x & 0xff) == 0x61; } // => and eq
_Bool two_equal_fields(u32 x, u32 y) { return (x & 3) == (y & 3) && (x & 48) == (y & 48); } // => xor and eq
_Bool variable_masks(u32 x, u32 a, u32 b) { return (x & a) || (x & b); } // => or and ne
_Bool fields_clash(u32 x) { return (x & 0x18) == 8 && (x & 0x30) == 0x10; } // =>
_Bool unrelated_fields_stay(u32 x) { return ((x & 0x18) != 8) & ((x & 3) != 1); } // => and ne and ne and
_Bool hexadecimal_letter(u8 c) { return (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); } // => and add ult
_Bool none_of_three(i64 x) { return x != 7 && x != 8 && x != 9; } // => add ult
_Bool across_another(i32 x, i32 y) { return x > 0 && y == 3 && x < 10; } // => add ult eq and
_Bool nested_bounds(u32 x) { return (x < 10) ^ (x < 30); } // => add ult
_Bool offset_bounds(i32 x) { return x + 5 > 10 && x - 3 < 40; } // => add ult
_Bool gap_stays(u32 x) { return (x < 10) | (x - 11 < 7); } // => ult add ult or
_Bool all_zero(u32 x, u32 y, u32 z) { return !x && !y && !z; } // => or or eq
_Bool strictly(i32 x, i32 y) { return x != y && x >= y; } // => slt
_Bool outside_index(i64 i, u32 n) { return i < 0 || i >= n; } // => zext ule
_Bool by_halves(u32 x, u32 y) { return x >> 16 > y >> 16 || (x >> 16 == y >> 16 && (u16)x > (u16)y); } // => ult
void in_a_branch(i32 x, i32 *p) { if (x < 10 || x > 99 || x == 10) return; *p = 1; } // => add ult br store br
i32x4 in_each_lane(i32x4 x) { return (x > -3) & (x < 50); } // => add ult sext
i32 index_is_outside(i32 i, u16 n) { return (i < 0) | (i >= n); } // => zext ule zext
_Bool neither_bit(u32 x, u32 i, u32 j) { return !(x & 1u << i) && !(x & 1u << j); } // => shl shl freeze or and eq
_Bool is_blank(u32 c) { return c == 2 || c == 7 || c == 13 || c == 24; } // => ult and lshr trunc and
