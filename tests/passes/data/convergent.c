// An operation that depends on which lanes run it is neither copied nor merged.
// RUN: mcc --target=amdgpu -O2 -fverify -S -emit-llvm %s -o -

// CHECK: define .*@not_threaded
// CHECK: ballot
// CHECK-NOT: ballot
// CHECK: ^}
void not_threaded(int c, volatile unsigned long *p)
{
    int flag = 0;
    if (c) {
        *p = 1;
        flag = 1;
    }
    *p = __builtin_amdgcn_ballot_w64(c > 3);
    if (flag)
        *p = 2;
}

// CHECK: define .*@not_hoisted
// CHECK: br i1
// CHECK: ballot
// CHECK: ballot
unsigned long not_hoisted(int c, int x)
{
    return c ? __builtin_amdgcn_ballot_w64(x) : __builtin_amdgcn_ballot_w64(x) + 1;
}
