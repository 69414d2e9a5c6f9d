// With SSE2 switched off, what would use its registers is refused.
// RUN: ! mcc -O2 -mno-sse -S %s -o %t/out.s
// CHECK: without_sse\.c:6:.*SSE2 cannot be switched off
long whole(long x) { return 2 * x; }

double real(double x) { return 2 * x; }
