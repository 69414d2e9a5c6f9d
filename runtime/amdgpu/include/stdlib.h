/* Memory, numbers, sorting and ways to stop, for GPU programs. mcc-sim supplies the functions not defined here. */
#pragma once

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7fffffff

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *memory, size_t size);
void *aligned_alloc(size_t alignment, size_t size);
void free(void *memory);

__attribute__((noreturn)) void exit(int status);
__attribute__((noreturn)) void _Exit(int status);
__attribute__((noreturn)) void abort(void);

int abs(int value);
long labs(long value);
long long llabs(long long value);

int rand(void);
void srand(unsigned seed);

int atoi(const char *text);
long atol(const char *text);
long strtol(const char *text, char **end, int base);
long long strtoll(const char *text, char **end, int base);
unsigned long strtoul(const char *text, char **end, int base);
unsigned long long strtoull(const char *text, char **end, int base);
double strtod(const char *text, char **end);

typedef struct {
    int quot, rem;
} div_t;

typedef struct {
    long quot, rem;
} ldiv_t;

typedef struct {
    long long quot, rem;
} lldiv_t;

static inline div_t div(int left, int right) { return (div_t){left / right, left % right}; }
static inline ldiv_t ldiv(long left, long right) { return (ldiv_t){left / right, left % right}; }
static inline lldiv_t lldiv(long long left, long long right) { return (lldiv_t){left / right, left % right}; }
static inline double atof(const char *text) { return strtod(text, NULL); }

/* The two that call back into the program run on the GPU. */
static inline void *bsearch(const void *key, const void *items, size_t count, size_t size,
                            int (*compare)(const void *, const void *))
{
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        char *item = (char *)items + middle * size;
        int order = compare(key, item);
        if (order == 0)
            return item;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

/* Shell's sort, which needs neither recursion nor memory. */
static inline void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    for (size_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap / 9 * 4 + 1;
        for (size_t i = gap; i < count; i++) {
            for (size_t place = i; place >= gap; place -= gap) {
                char *later = (char *)items + place * size, *earlier = later - gap * size;
                if (compare(earlier, later) <= 0)
                    break;
                for (size_t k = 0; k < size; k++) {
                    char byte = earlier[k];
                    earlier[k] = later[k];
                    later[k] = byte;
                }
            }
        }
    }
}
