// RUN: mcc -O2 -fverify -S -emit-llvm %s -o -
_Noreturn void stop(int code);
void note(int code);

#define OUT_OF_LINE __attribute__((noinline)) static
OUT_OF_LINE void fail(int code);
OUT_OF_LINE void retry(int code);

OUT_OF_LINE void escalate(int code)
{
    if (code > 9)
        stop(code);
    fail(code + 1);
}

OUT_OF_LINE void fail(int code)
{
    note(code);
    escalate(code);
}

OUT_OF_LINE void attempt(int code)
{
    if (code > 9)
        stop(code);
    retry(code + 1);
    note(code);
}

OUT_OF_LINE void retry(int code)
{
    if (code & 1)
        attempt(code);
}

// CHECK: define .*@cycle_never_returns
// CHECK: call void @fail
// CHECK-NEXT: unreachable
// CHECK-NOT: call void @fail
// CHECK: define
int cycle_never_returns(int *p, int code)
{
    if (p[0] < 0)
        fail(code);
    note(0);
    if (p[1] < 0)
        fail(code);
    return p[2];
}

// CHECK: call void @attempt
// CHECK-NEXT: load
int cycle_with_a_way_out(int *p)
{
    attempt(2);
    return *p;
}
