// An attribute can say that an object of another file is less aligned than its type.
// RUN: mcc -O2 -S %s -o -
// CHECK: movups
// CHECK-NOT: movaps
typedef float Four __attribute__((vector_size(16)));
extern Four elsewhere __attribute__((aligned(4)));
_Static_assert(__alignof__(elsewhere) == 4, "as declared");
Four fetch(void) { return elsewhere; }
