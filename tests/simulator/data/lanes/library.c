/* The GPU's C library against the host's. */
#include "lanes.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static int sign(int value) { return (value > 0) - (value < 0); }
static long offset_in(const char *text, const void *found) { return found ? (const char *)found - text : -1; }

static void test_formats(unsigned lane)
{
    int64_t bits = sample(lane);
    char text[8];
    printf("%d %5u %-#6x| %+" PRId64 " %hhd %ho %08lX %zu %c %%\n", (int)bits, lane, lane, bits, (int)bits, (int)bits,
           bits, sizeof text, 'A' + lane % 26);
    printf("%f %.3e %g %*.*f %a %.*s|%-7s|\n", lane / 7.0, bits * 1.0, lane * 1e-6, 9, lane % 4, 2.5, lane * 0.125,
           lane % 5, "letters", "left");
    int length = snprintf(text, lane % 8 + 1, "%s-%u", "lane", lane);
    fprintf(stdout, "%d ", length);
    fputs(text, stdout);
    putchar('0' + lane % 10);
    fwrite("abc", 1, lane % 4, stdout);
    puts("");
}

static void test_strings(unsigned lane)
{
    char text[64], other[16], *end;
    sprintf(text, "%u.5e1 apples, 0x%x pears", lane * 37, lane);
    memset(other, '#', sizeof other);
    strncpy(other, text, lane % 12);
    other[12] = 0;
    strncat(strcat(text, other), "ripe", lane % 6);
    memmove(text + 20, text + 18, lane % 5);
    printf("%s %zu %zu %d %d %d\n", text, strlen(text), strnlen(text, lane), sign(strcmp(text, "5")),
           sign(strncmp(text, other, lane % 14)), sign(memcmp(text, "1110", lane % 5)));
    printf("%ld %ld %ld %ld %ld %zu %zu\n", offset_in(text, strchr(text, '0' + lane % 10)), offset_in(text, strrchr(text, 'p')),
           offset_in(text, strstr(text, "1.5")), offset_in(text, strpbrk(text, "37")),
           offset_in(text, memchr(text, 'a', lane % 20)), strspn(text, "0123"), strcspn(text, "e"));
    long whole = strtol(text, &end, 10);
    printf("%ld %ld %d %g %lu\n", whole, offset_in(text, end), atoi(text), strtod(text, NULL), strtoul(text, NULL, 16));
    int character = 2 * lane + 1;
    printf("%d%d%d%d %d\n", !!isalnum(character), !!isspace(character), !!ispunct(character), !!isxdigit(character),
           toupper(character));
}

static void test_heap(unsigned lane)
{
    int *numbers = calloc(lane + 1, sizeof *numbers);
    numbers[lane] += lane;
    numbers = realloc(numbers, (lane + 9) * sizeof *numbers);
    numbers[lane + 8] = labs(5L - lane);
    char *copy = strdup(lane % 2 ? "odd" : "even"), *aligned = aligned_alloc(1024, 1024);
    assert(numbers && copy);
    printf("%d %d %s %d\n", numbers[lane], numbers[lane + 8], copy, (int)((uintptr_t)aligned % 1024));
    free(numbers), free(copy), free(aligned);
}

static int compare_shorts(const void *left, const void *right) { return *(const short *)left - *(const short *)right; }

static void test_sorting(unsigned lane)
{
    short items[64], key = 7;
    for (unsigned i = 0; i < lane; i++)
        items[i] = mix(lane, i) % 50;
    qsort(items, lane, sizeof key, compare_shorts);
    for (unsigned i = 0; i < lane; i++)
        printf("%d ", items[i]);
    printf("%d %d\n", bsearch(&key, items, lane, sizeof key, compare_shorts) != NULL, div(9 - (int)lane, 4).rem);
}

/* Through pointers, so that the library is called even where the compiler has an instruction. */
static void test_mathematics(unsigned lane)
{
    double (*volatile unary[])(double) = {floor, round, sqrt, cbrt, exp, log, sin, atan};
    float (*volatile binary[])(float, float) = {fmodf, fminf, powf, nextafterf};
    double (*volatile split)(double, double *) = modf, whole, x = lane * 0.37 + 1, fraction = split(x, &whole);
    float (*volatile scale)(float, int) = ldexpf;
    long (*volatile nearest)(double) = lround;
    printf("%a %a %a %a %a %ld\n", unary[lane % 8](x), binary[lane % 4](x, 1.5f), fraction, whole, scale(x, 3), nearest(x));
}

static void lane_main(unsigned lane) { test_formats(lane), test_strings(lane), test_heap(lane), test_sorting(lane), test_mathematics(lane); }
