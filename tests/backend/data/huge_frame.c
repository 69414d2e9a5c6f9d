// Sizes whose sum would wrap round to a small one are over the limit too.
// RUN: ! mcc -S %s -o %t/out.s
// CHECK: huge_frame\.c:10:.*take more than 1 GiB
// RUN: ! mcc --target=amdgpu -S %s -o %t/out.s
// CHECK: huge_frame\.c:10:.*bytes of stack
#define HUGE(name) char name[(1L << 60) - 16]; use(name);
#define FOUR(name) HUGE(name##0) HUGE(name##1) HUGE(name##2) HUGE(name##3)
void use(void *);

void f(void)
{
    char small[300];
    use(small);
    FOUR(a) FOUR(b) FOUR(c) FOUR(d)
}
