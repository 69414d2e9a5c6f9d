// In a loop that nothing enters, the pointer's only value is the load through itself.
// RUN: mcc -O2 -fverify -S -emit-llvm %s -o -
// CHECK: ret ptr %p0
void **follow(void **p)
{
    return p;
again:
    p = *p;
    goto again;
}
