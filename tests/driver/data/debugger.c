// With -g, gdb steps through the source and prints a backtrace.
// REQUIRES: gdb
// RUN: for level in -O0 -O2; do mcc $level -g %s -o %t/program && gdb -q -nx -batch -ex 'break inner' -ex run -ex next -ex bt %t/program || exit; done
// CHECK: ^#0 +inner .*debugger\.c:1[23]$
// CHECK-NEXT: ^#1 .* in main .*debugger\.c:16$
// CHECK: ^#0 +inner .*debugger\.c:1[23]$
// CHECK-NEXT: ^#1 .* in main .*debugger\.c:16$
volatile int first, second;
__attribute__((noinline)) int inner(void)
{
    first = 1;
    second = 2;
    return first;
}

int main(void) { return inner() - 1; }
