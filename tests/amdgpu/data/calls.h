/* What the programs of generate_conventions.c share. */
#include <assert.h>
#include <stdarg.h>

typedef char Bytes __attribute__((vector_size(4)));
typedef _Float16 Halves __attribute__((vector_size(4)));
typedef float Floats __attribute__((vector_size(16)));
typedef int Words __attribute__((vector_size(32)));
typedef char Text __attribute__((vector_size(64)));

#define WIDE(seed) ((unsigned __int128)(seed) << 100 | (unsigned long)(seed) * 0x9e3779b97f4a7c15)
#define FILL(value) __builtin_memset(&value, 0x5a, sizeof value)
#define SET(place, value) place = value;
#define SET_BITS(place, value, bits) place = value;
#define CHECK(place, value) assert(place == (__typeof__(place))(value));
#define CHECK_BITS(place, value, bits) assert(!((unsigned long)(place ^ value) << (64 - bits)));
#ifdef SAME_COMPILER
#define IF_SAME(...) __VA_ARGS__
#else
#define IF_SAME(...)
#endif
