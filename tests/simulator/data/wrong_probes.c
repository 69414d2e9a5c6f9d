// compare_probes.sh must notice a wrong result or a wrong store, and only on inputs where the probe is defined.
// REQUIRES: clang-22
// RUN: cd $MCC_SOURCE/tests/simulator && ! sh compare_probes.sh %s sh clang.sh -O2 -mcpu=gfx950 -DWRONG=1
// CHECK-NOT: overflow|promise
// CHECK: ^at_one_value differs
// CHECK-NEXT: ^in_a_store differs
// CHECK-NEXT: ^never_defined is undefined on every input
#include "../../benchmark/data/probes/probe.h"

#ifndef WRONG
#define WRONG 0
#endif

i32 on_overflow(i32 x) { return WRONG && x == 0x7fffffff ? 0 : x + 1; }
u32 on_broken_promise(u32 x) { ASSUME(x < 100); return WRONG ? x % 100 : x; }
u32 at_one_value(u32 x) { return x + (WRONG && x == 123456); }
void in_a_store(f32 *p, f32 x) { p[9 + WRONG] = x; }
u32 never_defined(u32 x) { return x << (x | 32); }
