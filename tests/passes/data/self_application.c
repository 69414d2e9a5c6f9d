// Each copy of the body reveals eight more calls that ask to be inlined, and that has to stop.
// RUN: mcc -O0 -w -S -emit-llvm %s -o - | grep -c 'define internal .*@apply'
// CHECK: ^1$
static inline __attribute__((always_inline)) int apply(int (*f)(), int n)
{
    return n ? f(f, n - 1) + f(f, n - 2) + f(f, n - 3) + f(f, n - 4) + f(f, n - 5) + f(f, n - 6) + f(f, n - 7) + f(f, n - 8) : 0;
}

int start(int n) { return apply(apply, n); }
