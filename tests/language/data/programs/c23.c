// OPTIONS: -std=c23
/* The parts of C23 that ordinary code uses. */
#include "check.h"
#include <stdarg.h>

enum Small : unsigned char { LAST = 255 };
enum Large { HUGE_ONE = 1L << 40, NEXT };
constexpr int length = 0b11;
static_assert(length == 3);
static thread_local alignas(32) int per_thread = 1'000;

[[nodiscard, gnu::noinline]] static int second(int, [[maybe_unused]] int value) { return value; }

static int first_extra(...)
{
    va_list list;
    va_start(list);
    int value = va_arg(list, int);
    va_end(list);
    return value;
}

int main()
{
    bool truth = 0.5;
    int *nothing = nullptr, cells[length] = {}, varying[second(0, 5)] = {};
    auto real = 1.5f;
    const int fixed = 1;
    typeof_unqual(fixed) loose = fixed;
    loose++;
    CHECK(truth == true && HAS_TYPE(false, bool) && !nothing && nothing == nullptr && !HAS_TYPE(nullptr, void *));
    CHECK(sizeof cells == 12 && cells[2] == 0 && varying[4] == 0 && HAS_TYPE(real, float) && loose == 2);
    CHECK(sizeof(enum Small) == 1 && sizeof LAST == 1 && NEXT == (1L << 40) + 1 && per_thread == 1000);
    CHECK(first_extra(8) == 8 && 1'0.2'5 == 10.25 && HAS_TYPE(u8'a', unsigned char));
    switch (loose) {
    case 2:
        int declared = 1;
        loose += declared;
        [[fallthrough]];
    default:
    }
    CHECK(loose == 3);
    constexpr struct { int rows, columns; } shape = {2, 3};
    static int columns = shape.columns;
    int grid[shape.rows] = {1, 2};
    CHECK(columns == 3 && sizeof grid == 8 && grid[1] == 2);
    typeof(nullptr) nowhere = nullptr;
    CHECK(HAS_TYPE(failures ? nowhere : &failures, int *));
    return finish();
}
