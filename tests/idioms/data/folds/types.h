typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef i32 i32x4 __attribute__((vector_size(16)));
typedef u32 u32x4 __attribute__((vector_size(16)));

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ABS __builtin_abs
#define COUNT __builtin_popcount
#define TRAILING __builtin_ctz
#define LEADING __builtin_clz
#define SWAP __builtin_bswap32
#define GIVEN(condition) if (!(condition)) __builtin_unreachable()
