/* Operands that allow memory go there when the clobbers leave too few registers. */
int puts(const char *);

#define CLOBBERS "rax", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "cc"

__attribute__((noinline)) static long spread(const long *from, int length)
{
    _Alignas(64) volatile char aligned[64] = {0};
    volatile char variable[length];
    long a, b, c, d, e, sum = 100;
    short narrow = -2;
    variable[0] = aligned[0];
    __asm__("movq (%7), %%rax; movq %%rax, %0; incq %%rax; movq %%rax, %1; incq %%rax; movq %%rax, %2;"
            "incq %%rax; movq %%rax, %3; incq %%rax; movq %%rax, %4; addq %%rax, %5; decw %6"
            : "=&g"(a), "=&g"(b), "=&rm"(c), "=g"(d), "=g"(e), "+&g"(sum), "+&rm"(narrow)
            : "S"(from)
            : CLOBBERS);
    __asm__("movq %1, %%rax; addq %2, %%rax; addq %3, %%rax; addq %4, %%rax; addq %5, %%rax; addq %6, %%rax;"
            "movswq %7, %%rdx; addq %%rdx, %%rax; addq %8, %%rax; movq %%rax, %0"
            : "=r"(sum)
            : "g"(a), "g"(b), "g"(c), "rm"(d), "g"(e), "g"(sum), "rm"(narrow), "g"(1000)
            : CLOBBERS);
    return sum + variable[0];
}

int main(void)
{
    unsigned long long start = __builtin_ia32_rdtsc();
    __builtin_ia32_pause();
    if (spread(&(long){1}, 8) == 1117 && start > 0xffff)
        puts("ok");
}
