// RUN: mcc -O2 -c %s -o %t/a.o && objdump -t %t/a.o | awk '{ print $NF, $0 }' | sort
// CHECK: \.data\.rel\.ro.* addresses$
// CHECK: \.rodata.* constant$
// CHECK: \.data.* counter$
// CHECK: mine.* placed$
// CHECK: \.tbss.* thread_zero$
// CHECK: \.bss.0*40000000 zeros$
int counter = 1;
const int constant = 2;
int *const addresses[] = {&counter};
char zeros[1 << 30];
_Thread_local int thread_zero;
__attribute__((section("mine"))) int placed;

// RUN: mcc -O2 -g -S %s -o -
// CHECK: \.file.1 ".*sections.c"
// CHECK: \.loc.1 20$
int get(void)
{
    return counter;
}
