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

// CHECK: ^quotient_used_first:
// CHECK: divl
// CHECK-NOT: div
// CHECK: ret
unsigned quotient_used_first(unsigned a, unsigned b, unsigned *p) { *p = a / b << 4; return a % b; }

// CHECK: ^flags_of_shift:
// CHECK-NEXT: shrl
// CHECK-NOT: test
// CHECK: ret
_Bool flags_of_shift(unsigned a, unsigned *p) { return !(*p = a >> 2); }

// CHECK: ^one_byte_tested:
// CHECK-NEXT: testb.\$16, 1\(%rdi\)
_Bool one_byte_tested(int *p) { return *p & 4096; }

// CHECK: ^clamped:
// CHECK-NOT: movl.%e
// CHECK: ret
int clamped(int a, int b) { return a + b < 5 ? 5 : a + b > 60 ? 60 : a + b; }

// CHECK: ^on_the_stack:
// CHECK-NOT: fstpt
// CHECK: ret
long double on_the_stack(long double *p) { return p[0] * p[1] + p[2] * p[3]; }

// CHECK: ^one_table:
// CHECK-NOT: labels
// CHECK: jmp.\*
int one_table(const unsigned *code)
{
    static const void *const labels[] = {&&add, &&twice, &&flip, &&halve, &&less, &&stop};
    int sum = 0;
#define NEXT goto *labels[*code++ & 7]
    NEXT;
add: sum += 3; NEXT;
twice: sum *= 2; NEXT;
flip: sum ^= 9; NEXT;
halve: sum >>= 1; NEXT;
less: sum -= *code; NEXT;
stop: return sum;
}

// CHECK: ^checked_product:
// CHECK-NOT: imul
// CHECK: ret
_Bool checked_product(unsigned a, unsigned b, unsigned *p) { return __builtin_mul_overflow(a, b, p); }

// CHECK: ^sign_from_bit:
// CHECK-NOT: ^.j
// CHECK: vxorps
// CHECK-NEXT: ret
double sign_from_bit(int bits, double x) { return bits & 2 ? -x : x; }
