// RUN: mcc -O2 -fverify -S %s -o -
void rare(void), usual(void), after(void);
_Noreturn void fail(void);

// CHECK: ^hinted:
// CHECK: call.usual
// CHECK: call.rare
int hinted(int x)
{
    if (__builtin_expect(x, 0)) rare(); else usual();
    after();
    return 1;
}

// CHECK: ^checked:
// CHECK: ret
// CHECK: call.fail
int checked(int x)
{
    if (x > 5) fail();
    return x;
}

// CHECK: ^same_ending:
// CHECK: call.report
// CHECK-NOT: call.report
// CHECK: \.size
void report(int, int);
int same_ending(int x)
{
    if (x) { usual(); report(1, 2); } else { rare(); report(1, 2); }
    return 1;
}
