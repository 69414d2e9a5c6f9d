// RUN: mcc -O2 -fverify -S -emit-llvm %s -o %t/out.ll && ! grep -E 'define .*@(unused|small|apply|only_once)' %t/out.ll && cat %t/out.ll
int outside(int);
static int unused(int x) { return outside(x); }
static int small(int x) { return x + 1; }
static int apply(int (*function)(int), int x) { return function(x); }
static int only_once(int x) { return outside(outside(outside(outside(outside(outside(outside(outside(x)))))))); }
__attribute__((noinline)) static int kept(int x) { return x * 3; }
__attribute__((weak)) int replaceable(void) { return 1; }
__attribute__((noinline)) static int spins(int x)
{
    while (1)
        if (x == 7)
            return x;
}

// CHECK: define .*@through_pointer
// CHECK: ret i32 5
int through_pointer(void) { return apply(small, small(3)); }

// `restrict` is no part of a function's type.
// CHECK: define .*@through_plainer_pointer
// CHECK-NOT: call
// CHECK: ret
static int fetch(const int *restrict p) { return *p; }
int through_plainer_pointer(const int *p)
{
    int (*function)(const int *) = fetch;
    return function(p);
}

// CHECK: define .*@last_call
// CHECK-NOT: @only_once
// CHECK: ret
int last_call(int x) { return only_once(x); }

// CHECK: define .*@pure_calls_merge
// CHECK: call .*@kept
// CHECK-NOT: call
// CHECK: ret
int pure_calls_merge(int x) { return kept(x) * kept(x); }

// CHECK: define .*@weak_stays
// CHECK: call .*@replaceable
int weak_stays(void) { return replaceable(); }

// CHECK: define .*@endless_call_stays
// CHECK: call .*@spins
void endless_call_stays(int x) { spins(x); }

// RUN: mcc -O0 -S -emit-llvm %s -o -
// CHECK: define .*@through_pointer
// CHECK: call .*@apply

// RUN: mcc -O2 -fno-pass=inline -fprint-after=slots -ftime-report -S -emit-llvm %s -o %t/out.ll
// CHECK: ; after slots
// CHECK: call .*@small
// CHECK: ^control-flow +[0-9.]+
