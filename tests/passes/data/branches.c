// RUN: mcc -O2 -fverify -S -emit-llvm %s -o -
int first(int), second(int);

// CHECK: define .*@chain_becomes_logic
// CHECK-NOT: br
// CHECK: ret
int chain_becomes_logic(int a, int b, int c) { return a > 0 && (b > 0 || c > 0); }

// What one arm learns of `header` must not stay with `type` in the other.
// CHECK: define .*@nested_lessons
// CHECK: and i8 .*, 31
void nested_lessons(unsigned char header, unsigned char *out)
{
    int type = (header & 0x7e) >> 1;
    if (header & 0x80 || type == 0)
        return;
    if (type & 0x20) {
        out[0] = (unsigned char)(type & 0x1f) + 1;
    } else if (type & 8) {
        out[1] = type & 7;
        if (out[1] > 4)
            out[2] = 0;
    }
}

// CHECK: define .*@costly_arm_stays
// CHECK: br i1
double costly_arm_stays(int c, double a, double b) { return c ? a / b / a : a; }

// CHECK: define .*@guarded_load_stays
// CHECK: br i1
// CHECK: load
int guarded_load_stays(int *p) { return p ? *p : 0; }

// CHECK: define .*@aligned_load_stays
// CHECK: br i1
// CHECK: load
typedef int Lanes __attribute__((vector_size(16)));
extern char bytes[32];
Lanes aligned_load_stays(int is_aligned, Lanes x) { return is_aligned ? *(Lanes *)(bytes + 1) : x; }

// CHECK: define .*@guarded_division_stays
// CHECK: br i1
// CHECK: sdiv
int guarded_division_stays(int a, int b) { return b ? a / b : 0; }

// CHECK: define .*@stores_merge
// CHECK-NOT: br
// CHECK: store
// CHECK-NEXT: ret
void stores_merge(int *p, int c, int a, int b)
{
    if (c)
        *p = a;
    else
        *p = b;
}

// CHECK: define .*@flag_is_threaded
// CHECK: br i1
// CHECK-NOT: br i1|phi
// CHECK: ^}
void flag_is_threaded(int x)
{
    int flag;
    if (x) {
        first(0);
        flag = 1;
    } else {
        second(0);
        flag = 0;
    }
    if (flag)
        second(1);
}

// CHECK: define .*@unreachable_arm
// CHECK-NOT: br
// CHECK: ret
int unreachable_arm(int x)
{
    if (x < 0)
        __builtin_unreachable();
    return first(x);
}

// CHECK: define .*@switch_as_line
// CHECK-NOT: switch|load
// CHECK: ret
int switch_as_line(int x)
{
    switch (x) {
    case 1: return 10;
    case 2: return 20;
    case 3: return 30;
    case 4: return 40;
    default: return 0;
    }
}

// CHECK: define .*@switch_as_table
// CHECK-NOT: switch i32
// CHECK: load ptr
const char *switch_as_table(int x)
{
    switch (x) {
    case -1: return "minus";
    case 0: return "zero";
    case 2: return "two";
    default: return "other";
    }
}

// CHECK: define .*@factorial
// CHECK-NOT: call i32 @factorial
// CHECK: ret
unsigned factorial(unsigned n) { return n < 2 ? 1 : n * factorial(n - 1); }

// CHECK: define .*@passes_on
// CHECK: tail call
int passes_on(int x) { return x ? first(x) : 0; }

// CHECK: define .*@lends_its_frame
// CHECK-NOT: tail call
// CHECK: ret
int read_from(int *);
int lends_its_frame(int x) { return read_from(&x); }

// A pure function's call was once dropped, together with the return that it stood for.
// RUN: mcc -O2 -S %s -o -
// CHECK: ends_in_pure_call:
// CHECK: jmp.*looks_only
__attribute__((pure)) int looks_only(int);
int ends_in_pure_call(int x) { return looks_only(x + 1); }
