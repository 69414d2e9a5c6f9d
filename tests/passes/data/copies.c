// RUN: mcc -O2 -fverify -S -emit-llvm %s -o -

// CHECK: define .*@unrolled_loads_join
// CHECK-NOT: load i8
// CHECK: bswap
unsigned long unrolled_loads_join(const unsigned char *bytes)
{
    unsigned long value = 0;
    for (int i = 0; i < 8; i++)
        value = value << 8 | bytes[i];
    return value;
}

static unsigned byte_at(const unsigned char *bytes, int index) { return bytes[index]; }

// CHECK: define .*@inlined_loads_join
// CHECK-NOT: load i8
// CHECK: load i32
unsigned inlined_loads_join(const unsigned char *bytes)
{
    return byte_at(bytes, 0) | byte_at(bytes, 1) << 8 | byte_at(bytes, 2) << 16 | byte_at(bytes, 3) << 24;
}
