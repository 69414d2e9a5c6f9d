/* Faults that show only in code that is reached. */
__attribute__((always_inline, target("avx2"))) static inline int wide(int x) { return x; }
void forbidden(void) __attribute__((error("it must not survive")));
static int promised(void); // warning: 'promised' is used but never defined
int nameless(void) __attribute__((alias("nobody"))); // error: alias of 'nobody'
__attribute__((constructor(200), destructor(300))) void twice(void) {} // error: of another priority

__attribute__((target("avx512f"))) int allowed(int x) { return wide(x); }

int faults(int x)
{
    promised();
    if (0)
        forbidden();
    forbidden(); // error: 'forbidden' cannot be called: it must not survive
    __asm__("%[other]" : [value] "+r"(x)); // error: no operand named 'other'
    return wide(x); // error: 'wide' needs the feature 'avx2'; enable it with -mavx2
}
