// Operands that cannot share a register, or do not fit theirs, are refused.
// RUN: for n in 1 2 3 4; do ! mcc -S -DCASE=$n %s -o %t/out.s || exit; done
// CHECK: asm_ties\.c:[0-9:]+ .*operand 0 of this asm has two inputs
// CHECK: operand 1 of this asm is not an output in a register
// CHECK: operand 0 of this asm differs in size from its input
// CHECK: an operand of this asm does not fit a general register
typedef int Vector __attribute__((vector_size(16)));

void f(int x, int y, Vector v)
{
#if CASE == 1
    __asm__("" : "+r"(x) : "0"(y));
#elif CASE == 2
    __asm__("" : "=r"(x) : "1"(y));
#elif CASE == 3
    __asm__("" : "=x"(v) : "0"(y));
#else
    __asm__("" : "+r"(v));
#endif
}
