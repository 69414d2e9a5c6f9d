// A helper of the program's own memset stays a loop; a function that is merely named like one does not.
// RUN: mcc -O2 -fverify -S -emit-llvm %s -o -
// CHECK-NOT: call .*memset
// CHECK: define .*@memory_copy
// CHECK: call .*memcpy
typedef __SIZE_TYPE__ size_t;

void fill(unsigned char *bytes, int value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = value;
}

void *memset(void *bytes, int value, size_t size)
{
    fill(bytes, value, size);
    return bytes;
}

void memory_copy(int *restrict to, const int *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}
