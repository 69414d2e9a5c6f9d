// A pragma hides the warnings of its stretch, even those that are found after its `pop`.
// RUN: mcc -Wall -S %s -o %t/out.s
// CHECK-NOT: quiet|no effect
// CHECK: unused variable 'loud'
// CHECK-NOT: quiet|no effect
// RUN: mcc -Wall -Werror -Wno-unused -S %s -o %t/out.s
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wreturn-type"
static void quiet_unused(void) {}
int quiet_end(int x) { if (x) return 1; }
#pragma GCC diagnostic pop

#define QUIETLY(declaration) \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused-variable\"") declaration; \
    _Pragma("GCC diagnostic pop")

void locals(int x)
{
    QUIETLY(int quiet_argument)
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused\"")
    int quiet;
    x + 1;
    _Pragma("GCC diagnostic pop")
    int loud;
}

// Of pragmas that repeat, the last counts.
// RUN: ! { for a in error ignored error; do echo "#pragma GCC diagnostic $a \"-Wcpp\""; done; echo '#warning last'; } | mcc -E -
// CHECK: error: #warning last
