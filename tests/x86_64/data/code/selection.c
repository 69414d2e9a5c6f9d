// RUN: mcc -O2 -fverify -march=x86-64-v3 -S %s -o - | grep -v '^.\.'

// CHECK: ^indexed:
// CHECK-NEXT: movl.12\(%rdi,%rsi,4\), %eax
int indexed(int *p, long i) { return p[i + 3]; }

// CHECK: ^update:
// CHECK-NEXT: addl.%esi, 4\(%rdi\)
// CHECK-NEXT: ret
void update(int *p, int x) { p[1] += x; }

// CHECK: ^scaled_sum:
// CHECK-NEXT: leal.7\(%rdi,%rsi,4\), %eax
int scaled_sum(int a, int b) { return a + 4 * b + 7; }

// CHECK: ^widened:
// CHECK-NEXT: movswq.\(%rdi\), %rax
long widened(short *p) { return *p; }

// CHECK: ^smaller:
// CHECK-NOT: j
// CHECK: cmov
int smaller(int a, int b) { return a < b ? a : b; }

// CHECK: ^is_clear:
// CHECK-NEXT: testl
// CHECK-NEXT: sete
// CHECK-NEXT: ret
_Bool is_clear(int a, int b) { return !(a & b); }

// CHECK: ^both_results:
// CHECK: divl
// CHECK-NOT: div
// CHECK: ret
unsigned both_results(unsigned a, unsigned b) { return a / b ^ a % b; }

// CHECK: ^without:
// CHECK-NEXT: andnl
unsigned without(unsigned a, unsigned b) { return a & ~b; }

// CHECK: ^masked_shift:
// CHECK-NEXT: shlxq
unsigned long masked_shift(unsigned long a, unsigned n) { return a << (n & 63); }

// The subtraction's flags serve the branch, and the counter needs no copy.
// CHECK: ^count_down:
// CHECK: addl.\$-1
// CHECK-NEXT: jne
void count_down(volatile int *p, int n) { do *p = 0; while (--n); }

// A call to a function without effects must survive becoming a jump.
__attribute__((noinline)) int first(int *p) { return *p; }
// CHECK: ^second:
// CHECK: jmp.first
int second(int *p) { return first(p + 1); }

// The early way out touches no stack.
int slow(int);
// CHECK: ^mostly_quick:
// CHECK-NOT: push|%rsp
// CHECK: j[a-z]+.\.LB
// CHECK: call.slow
int mostly_quick(int *p) { return *p ? *p : slow(1) + p[1]; }
