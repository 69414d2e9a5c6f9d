// RUN: mcc -O2 -fverify -S -emit-llvm %s -o -
#include <string.h>
void opaque(void *);
typedef struct {
    int count;
    float scale;
    long total;
} Record;

// CHECK: define .*@copies_vanish
// CHECK-NOT: alloca|load|store
// CHECK: ret i32 %p0
int copies_vanish(int x)
{
    Record a = {0}, b;
    a.count = x;
    b = a;
    return b.count + (int)b.total;
}

// CHECK: define .*@union_is_shifts
// CHECK-NOT: alloca
// CHECK: lshr
unsigned union_is_shifts(double x)
{
    union {
        double whole;
        unsigned halves[2];
    } u = {x};
    return u.halves[1];
}

// CHECK: define .*@types_keep_apart
// CHECK: ret i32 1
int types_keep_apart(int *a, float *b) { return *a = 1, *b = 2, *a; }

// CHECK: define .*@characters_do_not
// CHECK: load
int characters_do_not(int *a, char *b) { return *a = 1, *b = 2, *a; }

// CHECK: define .*@restrict_keeps_apart
// CHECK: ret i32 1
int restrict_keeps_apart(int *restrict a, int *b) { return *a = 1, *b = 2, *a; }

// CHECK: define .*@neighbours_keep_apart
// CHECK: ret i32 1
int neighbours_keep_apart(int *a, int i) { return a[i] = 1, a[i + 1] = 2, a[i]; }

// CHECK: define .*@escaped_slot
// CHECK: call
// CHECK: load
int escaped_slot(void)
{
    int x = 1;
    opaque(&x);
    return x;
}

// CHECK: define .*@volatile_stays
// CHECK: store volatile
// CHECK: store volatile
// CHECK: load volatile
int volatile_stays(volatile int *p) { return *p = 1, *p = 2, *p; }

// CHECK: define .*@overwritten_store
// CHECK-NOT: store i32 1
// CHECK: store i32 2
void overwritten_store(int *p, float *q) { *p = 1, *q = 0, *p = 2; }

// CHECK: define .*@load_through_join
// CHECK-NOT: load
// CHECK: ret
int load_through_join(int *p, int c)
{
    if (c) {
        opaque(0);
        *p = 1;
    } else {
        *p = 2;
    }
    return *p;
}

// CHECK: define .*@constant_data
// CHECK: ret i64 37
static const short table[] = {10, 20, 30};
static int never_written = 2;
long constant_data(void) { return table[2] + never_written + (long)strlen("hello"); }

// CHECK: define .*@short_comparison
// CHECK-NOT: call
// CHECK: ret
int short_comparison(const char *p) { return memcmp(p, "GIF89a", 6) == 0; }

// RUN: mcc -O2 -fno-strict-aliasing -S -emit-llvm %s -o -
// CHECK: define .*@types_keep_apart
// CHECK: load
// CHECK: define .*@characters_do_not

// A const function reads no memory, but its call reads a structure that is passed to it.
typedef struct {
    long parts[4];
} Large;
__attribute__((const)) long weigh(int, ...);

// CHECK: define .*@copied_argument_is_read
// CHECK: call .*@weigh
// CHECK: store
// CHECK: call .*@weigh
long copied_argument_is_read(Large *large)
{
    long first = weigh(1, *large);
    large->parts[0] = 5;
    return first - weigh(1, *large);
}

// No integer is as wide as a long double, so this fill has to stay one.
// CHECK: define .*@fills_long_double
// CHECK: memset
long double fills_long_double(int byte)
{
    long double x;
    memset(&x, byte, sizeof x);
    return x;
}

// The call is of the external definition, which may count its calls in memory.
__attribute__((noinline)) inline int has_two_definitions(int x) { return x + 1; }

// CHECK: define .*@reads_after_call
// CHECK: call .*@has_two_definitions
// CHECK: load
int reads_after_call(int *count)
{
    *count = 0;
    int result = has_two_definitions(1);
    return result + *count;
}

// CHECK: define .*@copy_back_stores_one_field
// CHECK: store
// CHECK-NOT: store
// CHECK: ret void
void copy_back_stores_one_field(Record *record)
{
    Record copy = *record;
    copy.count++;
    *record = copy;
}

// Another thread may unmap the page once it is told to, so the second load may not run unasked.
// CHECK: define .*@released_memory_is_not_read
// CHECK: store atomic
// CHECK-NOT: load
// CHECK: br i1
int released_memory_is_not_read(int *page, _Atomic int *is_free, int keeps)
{
    int first = *page, second = 7;
    *is_free = !keeps;
    if (keeps)
        second = *page;
    return first + second;
}

// CHECK: define .*@unmapped_memory_is_not_read
// CHECK: asm
// CHECK-NOT: load
// CHECK: br i1
int unmapped_memory_is_not_read(int *page, int keeps)
{
    int first = *page, second = 7;
    __asm__ volatile("" : : "r"(page), "r"(keeps) : "memory");
    if (keeps)
        second = *page;
    return first + second;
}
