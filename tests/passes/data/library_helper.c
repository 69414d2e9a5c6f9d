// A helper of a memset that is defined elsewhere is built with gcc's option for keeping its loop.
// RUN: mcc -O2 -S -emit-llvm %s -o -
// CHECK: call .*memset
// RUN: mcc -O2 -fno-tree-loop-distribute-patterns -S -emit-llvm %s -o -
// CHECK-NOT: memset
void fill(unsigned char *bytes, int value, unsigned long size)
{
    while (size--)
        *bytes++ = value;
}
