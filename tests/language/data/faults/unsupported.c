void bump(_Atomic _Complex float *z) { *z += 1; } // error: atomic complex number is not supported
_BitInt(7) odd; // error: the type '_BitInt' is not supported
__float128 quadruple; // error: the type '__float128' is not supported
void other_convention(void) __attribute__((ms_abi)); // error: the attribute 'ms_abi' is not supported
void resolved(void) __attribute__((ifunc("resolver"))); // error: 'ifunc' is not supported
void traps(void) __attribute__((optimize("trapv"))); // error: optimize("trapv") is not supported
void hinted(void) __attribute__((made_up)); // warning: unknown attribute 'made_up'
register long pinned __asm__("r15"); // error: global register variables are not supported
typedef int Three __attribute__((vector_size(12))); // error: does not hold a power of two
#pragma pack(3) // error: '#pragma pack' is not supported

void outer(int n)
{
    int inner(void) { return 1; } // error: nested functions are not supported
    struct { int cells[n]; } varying; // error: variable-length array in a structure
    __asm__ goto("" :::: out); // error: 'asm goto' is not supported
    __builtin_apply_args(); // error: the builtin '__builtin_apply_args' is not supported
    __builtin_operation(int, "no.such", n); // error: no operation 'no.such'
    __builtin_operation(long, "add", n, n); // error: not declared with these types
}
