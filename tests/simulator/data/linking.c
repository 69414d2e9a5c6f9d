// Two files share their global symbols and keep their static ones. The status is main's result, or exit's argument.
// REQUIRES: clang-22
// RUN: cd %t && for part in 1 2; do sh $MCC_SOURCE/tests/simulator/clang.sh -O0 -mcpu=gfx942 -fvisibility=default -DPART=$part -S %s -o $part.s; done; mcc-sim --count 1.s 2.s; test $? = 42
// CHECK: ^1 2 strong 0 "quoted; text"$
// CHECK-NEXT: ^executed [0-9]+ instructions
// RUN: mcc-sim --lanes 2 %t/1.s %t/2.s; test $? = 7
#include <stdio.h>
#include <stdlib.h>

static int v1 = PART; /* named like a register */

#if PART == 1
extern int *shared;
extern int missing __attribute__((weak));
__attribute__((weak)) const char *kind(void) { return "weak"; }

int main(void)
{
    if (__builtin_amdgcn_workitem_id_x() == 1)
        exit(7);
    printf("%d %d %s %d \"quoted; text\"\n", v1, *shared, kind(), &missing != NULL);
    return 42;
}
#else
int *shared = &v1;
const char *kind(void) { return "strong"; }
#endif
