/* Constant expressions and the addresses that static initialisers may hold. */
#include "check.h"
#include <stddef.h>
#include <string.h>
#include <uchar.h>

struct Node { const char *name; struct Node *next; int values[3]; unsigned low : 3, high : 9; };
struct Flexible { int count; short items[]; };
union Overlaid { const char *text; struct { short first, second; } halves; long whole; };

static int numbers[8];
static struct Node ring[2] = {{"first", ring + 1, .high = 300}, {&"a second"[2], &ring[0], {1, 2}, 5}};
static int *inside = &ring[1].values[2] - 1;
static long as_number = 2 + (long)&numbers[3] + 2;
static long distance = &numbers[7] - &numbers[2];
static size_t old_offset = (size_t)&((struct Node *)0)->values[1];
static int *literal = (int[]){7, 8, 9};
static struct Node copied = (struct Node){"copy", .low = 9};
static int (*function)(void) = *&finish;
static const int limit = 6;
static int doubled = limit * 2, letter = "abc"[1];
static _Bool has_address = numbers && numbers + 1 == &numbers[1];
static struct Flexible flexible = {3, {4, 5, 6}};
static union Overlaid switched = {.text = "gone", .halves.second = 2}, kept = {.halves.first = 1, .halves.second = 2};
static struct Node replaced[2] = {[0 ... 1] = {"same", ring, {1, 2, 3}}, [1] = {.values[1] = 4}, [0].next = NULL};
static char sparse[1 << 20] = {[1 << 19] = 2, [3] = 1};
static char grid[][4] = {"ab", {"cd"}, 'e', 'f'};
static double rounded[] = {1 / 3.0f, 0x1p-1074, 1e400L > 1e308, -0.0, (unsigned long)-1, 9007199254740993};
int tentative[];
int tentative[3];

int main(void)
{
    CHECK(ring[0].next->next == ring && strcmp(ring[1].name, "second") == 0 && ring[0].high == 300 && ring[1].low == 5);
    CHECK(*inside == 2 && as_number == (long)(numbers + 4) && distance == 5 && old_offset == 20 && literal[2] == 9);
    CHECK(copied.low == 1 && *copied.name == 'c' && function == finish && doubled == 12 && letter == 'b' && has_address);
    CHECK(flexible.items[2] == 6 && sizeof flexible == 4 && sizeof tentative == 12);
    CHECK(switched.whole == 2 << 16 && kept.whole == (2 << 16 | 1));
    CHECK(replaced[0].values[2] == 3 && !replaced[0].next && *replaced[0].name == 's');
    CHECK(!replaced[1].name && !replaced[1].next && replaced[1].values[0] == 0 && replaced[1].values[1] == 4);
    CHECK(sparse[3] == 1 && sparse[1 << 19] == 2 && sparse[4] == 0);
    CHECK(sizeof grid == 12 && memcmp(grid, "ab\0\0cd\0\0ef\0", 12) == 0);
    CHECK(rounded[0] == 0x1.555556p-2 && rounded[1] > 0 && rounded[2] == 1 && 1 / rounded[3] < 0);
    CHECK(rounded[4] == 0x1p64 && rounded[5] == 0x1p53);

    CHECK(HAS_TYPE(2147483648, long) && HAS_TYPE(0x80000000, unsigned) && HAS_TYPE(1ull, unsigned long long));
    CHECK(-1 / 2 == 0 && -7 % 3 == -1 && -1 >> 40L % 9 == -1 && (unsigned char)-1 == 255 && -1L < 1U && !(-1 < 1U));
    CHECK(sizeof(L"a" "b") == 12 && u"\U0001F600"[1] == 0xde00 && sizeof u8"é" == 3 && '\377' == -1 && U'é' == 0xe9);
    CHECK(strcmp(__func__, "main") == 0 && sizeof __func__ == 5);

    int table[40] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, [1] = 0};
    table[0]++;
    CHECK(table[0] == 2 && table[1] == 0 && table[17] == 18 && table[39] == 0);

    static const _Bool ordered[] = {0 != numbers, numbers + 2 > numbers + 1, numbers + 2 <= numbers};
    CHECK(ordered[0] && ordered[1] && !ordered[2]);
    CHECK((double)(((__int128)1 << 100) + (1L << 47) + 1) == 0x1.0000000000001p100);
    CHECK((float)-(((__int128)1 << 100) + ((__int128)1 << 76) + 1) == -0x1.000002p100);
    static const _Complex double quotient = 1e200i / 1e200i;
    CHECK(quotient == 1);

    static const struct { short cells[3]; char text[4]; const char *name; double real; } source = {{1, 2}, "ab", "name"};
    static int read_back[] = {source.cells[1], source.cells[2], source.text[1], source.name[2], source.real == 0};
    CHECK(read_back[0] == 2 && read_back[1] == 0 && read_back[2] == 'b' && read_back[3] == 'm' && read_back[4]);
    static double pairs[] = {__builtin_copysignl(2, -0.0), __builtin_fmin(__builtin_nan(""), 3), __builtin_fmaxf(4, 1),
                             __builtin_isgreater(2, 1.0), __builtin_isunordered(1, __builtin_nan("")), __builtin_islessgreater(1, 1.0)};
    CHECK(pairs[0] == -2 && pairs[1] == 3 && pairs[2] == 4 && pairs[3] == 1 && pairs[4] == 1 && pairs[5] == 0);
    return finish();
}
