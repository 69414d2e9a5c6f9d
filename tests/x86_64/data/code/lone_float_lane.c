// As in gcc, a vector of one float travels in memory, whatever the float's size.
// RUN: mcc -O2 -S %s -o -
// CHECK: movss.8\(%rsp\), %xmm0
typedef float Lone __attribute__((vector_size(4)));

float only_lane(Lone vector) { return vector[0]; }
