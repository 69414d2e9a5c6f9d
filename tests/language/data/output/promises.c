// What the language promises reaches the IR, unless an option takes it back.
// RUN: mcc -S -emit-llvm -o - %s
// CHECK: define .*@promises\(ptr noalias
// CHECK-NOT: alloca
// CHECK: load volatile i32, .*align 1
// CHECK: add nsw i32
// CHECK: define .*@discards
// CHECK: memcpy.*i1 1
// CHECK: define .*@wraps
// CHECK-NOT: nsw
// RUN: mcc -S -emit-llvm -fwrapv -o - %s
// CHECK-NOT: nsw
struct __attribute__((packed)) Packed { char tag; volatile int cells[4]; };

int promises(struct Packed *restrict packed, int x)
{
    int local = packed->cells[x];
    return local + x;
}

void discards(volatile struct Packed *packed) { *packed; }

__attribute__((optimize("wrapv"))) int wraps(int x) { return x + 1; }
