/* Inline assembly that leaves the allocator and the frame little freedom. */
#include <stdio.h>

#define APART __attribute__((noinline))

APART static long early_and_tied(long x)
{
    long sum = x;
    __asm__("add $1, %0\n\tadd %1, %0" : "+&r"(sum) : "r"(x) : "cc");
    return sum;
}

APART static long early_and_fixed(long x)
{
    long sum;
    __asm__("add $1, %0\n\tadd %2, %0" : "=&a"(sum) : "0"(x), "r"(x) : "cc");
    return sum;
}

/* Every input is read again afterwards, so none can give its register to its output. */
APART static long many_ties(const long *from)
{
#define EACH(action) action(0) action(1) action(2) action(3) action(4) action(5) action(6) action(7) action(8) action(9)
#define DECLARE(n) long old##n = from[n], new##n = old##n;
#define STEP(n) "inc %" #n "\n\t"
#define TIE(n) "+r"(new##n),
#define SUM(n) +old##n * new##n
    long last = 0;
    EACH(DECLARE)
    __asm__(EACH(STEP) : EACH(TIE) "+r"(last) : : "cc");
    return last EACH(SUM);
}

APART static long clobbers_high_byte(long a, long b, long c, long d)
{
    __asm__ volatile("movb $0x55, %%ch\n\tmovb $0x55, %%dh" : : : "ch", "dh");
    return a + b + c + d;
}

APART static unsigned swap_low_bytes(unsigned a, unsigned b)
{
    __asm__("xchgb %b0, %h0\n\txchgb %b1, %h1" : "+Q"(a), "+Q"(b) : : "rax");
    return a - b;
}

APART static long in_range_or_register(long x)
{
    __asm__("shlq %b1, %0\n\troll %b2, %k0" : "+r"(x) : "Jc"(3), "Ic"(1000) : "cc");
    return x;
}

APART static long either_of_two(long x, long y)
{
    long difference;
    __asm__("mov %1, %0\n\tsub %2, %0" : "=&r"(difference) : "ad"(x), "ad"(y) : "cc");
    return difference;
}

APART static void escape(void *pointer) { __asm__ volatile("" : : "r"(pointer) : "memory"); }

APART static int clobbers_in_realigned_frame(int count)
{
    _Alignas(64) int fixed[4] = {count};
    int varying[count];
    escape(fixed);
    escape(varying);
    __asm__ volatile("xor %%r15d, %%r15d\n\txor %%r14d, %%r14d" : : : "r15", "r14", "cc", "memory");
    return fixed[0];
}

APART static int reads_stack_pointer(void)
{
    register unsigned long pointer __asm__("rsp");
    __asm__ volatile("" : "=r"(pointer));
    return (pointer + 64) % 8;
}

/* No register holds these, but the constraints allow memory too. */
APART static long through_barriers(long x)
{
    struct { long first, second, third; } record = {x, 2, 3};
    long double real = x;
    __int128 wide = x;
    __asm__ volatile("" : "+rm"(record), "+g"(real), "+rm"(wide));
    return record.first + (long)real + (long)wide;
}

static int total = 11;

APART static int through_address(void)
{
    int value;
    __asm__("movl %a1, %0" : "=r"(value) : "X"(&total) : "memory");
    return value;
}

int main(void)
{
    static const long cells[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3};
    volatile long five = 5;
    printf("%ld %ld\n", early_and_tied(five), early_and_fixed(five));
    printf("%ld\n", many_ties(cells));
    printf("%ld\n", clobbers_high_byte(five, five + 1, five + 2, five + 3));
    printf("%x %ld\n", swap_low_bytes(0x1230 + five, five), in_range_or_register(five));
    printf("%ld %d\n", either_of_two(five, 2 * five), clobbers_in_realigned_frame(five));
    printf("%d %d %ld\n", reads_stack_pointer(), through_address(), through_barriers(five));
    return 0;
}
