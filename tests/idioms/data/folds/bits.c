/* Counting bits and moving them. */
#include "types.h"

u32 count_by_folding(u32 x) { x = (x & 0x55555555) + (x >> 1 & 0x55555555); x = (x & 0x33333333) + (x >> 2 & 0x33333333); x = (x + (x >> 4)) & 0x0f0f0f0f; x += x >> 8; x += x >> 16; return x & 63; } // => ctpop
u64 count_by_product(u64 x) { x -= x >> 1 & -1ull / 3; x = (x & -1ull / 5) + (x >> 2 & -1ull / 5); return ((x + (x >> 4)) & -1ull / 17) * (-1ull / 255) >> 56; } // => ctpop
u32 bit_length(u32 x) { return x ? 32 - LEADING(x) : 0; } // => ctlz sub
u32 count_of_short(u16 x) { return x ? TRAILING(x) : 16; } // => zext or cttz
_Bool fourth_is_lowest(u32 x) { return TRAILING(x) == 4; } // => and eq
u32 two_parities(u32 x, u32 y) { return __builtin_parity(x) ^ __builtin_parity(y); } // => xor ctpop and
i32 counts_less_union(u32 x, u32 y) { return COUNT(x) + COUNT(y) - COUNT(x | y); } // => and ctpop
i32 leading_by_halves(u64 x) { return x >> 32 ? LEADING(x >> 32) : 32 + LEADING(x); } // => ctlz trunc
u16 swap_short(u16 x) { return x << 8 | x >> 8; } // => bswap
u64 swap_by_halves(u64 x) { return (u64)SWAP(x) << 32 | SWAP(x >> 32); } // => bswap
u32 swap_by_rotates(u32 x) { return ((x << 8 | x >> 24) & 0x00ff00ff) | ((x >> 8 | x << 24) & 0xff00ff00); } // => bswap
u32 load_high_first(const u8 *p) { return (((u32)p[0] << 8 | p[1]) << 8 | p[2]) << 8 | p[3]; } // => load bswap
u32 load_low_first(const u8 *p) { return p[0] + p[1] * 256 + (p[2] << 16) + ((u32)p[3] << 24); } // => load
_Bool magic_number(const u8 *p) { return (p[0] == 1) & (p[1] == 2) & (p[2] == 3) & (p[3] == 4); } // => load eq
u64 rotate_by_int(u64 x, i32 n) { return x >> n | x << (64 - n); } // => zext fshr
u16 rotate_short(u16 x, u32 n) { return x >> (n & 15) | x << (-n & 15); } // => trunc fshr
u32 funnel_in_two_steps(u32 x, u32 y, u32 n) { return x << n | y >> 1 >> (31 - n); } // => fshl
u32x4 rotate_lanes(u32x4 x) { return x << 9 | x >> 23; } // => fshl
u32 length_by_loop(u32 x) { u32 n = 0; for (; x; x >>= 1) n++; return n; } // => ctlz sub
u32 place_by_table(u32 x) { static const u8 t[32] = {0, 1, 28, 2, 29, 14, 24, 3, 30, 22, 20, 15, 25, 17, 4, 8, 31, 27, 13, 23, 21, 19, 16, 7, 26, 12, 18, 6, 11, 5, 10, 9}; return t[(x & -x) * 0x077cb531 >> 27]; } // => cttz and
