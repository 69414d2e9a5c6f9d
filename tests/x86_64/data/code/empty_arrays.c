// An array of no elements that is not aligned sends its structure to memory, as any other field does.
// RUN: mcc -O2 -S %s -o -
// CHECK: ^unaligned:
// CHECK: %rsp
// CHECK: ^aligned:
// CHECK: %edi, %eax
struct __attribute__((packed)) Unaligned { char kind; int data[0]; };
struct __attribute__((packed)) Aligned { int kind; int data[0]; };
int unaligned(struct Unaligned header) { return header.kind; }
int aligned(struct Aligned header) { return header.kind; }
