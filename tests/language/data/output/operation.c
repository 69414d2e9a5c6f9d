// __builtin_operation builds an operation by name, and a lane of _Bool is an i1 to it.
// RUN: mcc -S -emit-llvm -fverify -o - %s
// CHECK: icmp ult <4 x i32>
// CHECK: select <4 x i1>
typedef int Ints __attribute__((vector_size(16)));
typedef _Bool Mask __attribute__((vector_size(4)));

Ints choose(Ints a, Ints b, Ints c) { return __builtin_operation(Ints, "select", __builtin_operation(Mask, "ult", a, b), c, a); }
#ifdef MASKS
// RUN: ! mcc -S -DMASKS -o - %s
// CHECK: error: 'x86.knot' needs the feature 'avx512f'
Mask invert(Mask m) { return __builtin_operation(Mask, "x86.knot", m); }
#endif
