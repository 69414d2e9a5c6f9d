/* What the programs of loops.c share. Arrays of one type come from one buffer, so that they can overlap. */
#include <stddef.h>
#include <stdint.h>

int printf(const char *format, ...);
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);

typedef union {
    uint8_t bytes[16];
    uint16_t halves[8];
    uint32_t words[4];
    struct {
        uint32_t low, high;
        uint64_t whole;
    } pair;
} Mixed;

enum { LENGTH = 2400 };
static Mixed kept;
static uint32_t shared[8];
static uint64_t checksum;

static int least(int a, int b) { return a < b ? a : b; }
static int most(int a, int b) { return a > b ? a : b; }

static Mixed turned(Mixed value)
{
    value.pair.low += value.pair.high;
    return value;
}

/* The sign and payload of a NaN are not specified. */
static uint32_t pattern(float x) { return x != x ? 1 : (union { float x; uint32_t bits; }){x}.bits; }

#define BUFFER(T) \
    static T buffer_##T[2 * LENGTH]; \
    __attribute__((noinline)) static void renew_##T(void) \
    { \
        for (int i = 0; i < 2 * LENGTH; i++) { \
            checksum = checksum * 31 + ((T)0.5 ? pattern(buffer_##T[i]) : (uint64_t)buffer_##T[i]); \
            uint32_t bits = (uint32_t)i * 2654435761U; \
            buffer_##T[i] = (T)((T)0.5 ? (int16_t)(bits >> 9) : (int32_t)(bits ^ bits >> 15)); \
        } \
    }
BUFFER(uint8_t) BUFFER(int8_t) BUFFER(uint16_t) BUFFER(int16_t) BUFFER(int32_t) BUFFER(uint32_t) BUFFER(int64_t) BUFFER(float)

static volatile const int counts[] = {0, 1, 3, 8, 16, 31, 32, 33, 64, 65, 70, 67, 70, 69};
static volatile const int shifts[] = {0, 0, 1, -1, 200, 200, 0, 7, 200, -3, 1, 31, 16, 32};

#define TEST(function, A, B, C, is_restricted) \
    for (int i = 0; i < 14; i++) { \
        renew_##A(), renew_##B(), renew_##C(); \
        checksum += function(buffer_##A + 240 + (is_restricted) * LENGTH - shifts[i], buffer_##B + 240, \
                             buffer_##C + 240 + shifts[13 - i], counts[i], i % 6); \
    } \
    renew_##A(), renew_##B(); \
    printf(#function " %llx %x %x\n", (unsigned long long)checksum, shared[0] + shared[1] + shared[3], kept.words[1]); \
    checksum = 0
