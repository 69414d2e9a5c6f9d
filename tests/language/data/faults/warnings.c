// OPTIONS: -Wall
#include <stdio.h>

__attribute__((warn_unused_result)) int matters(void);
__attribute__((deprecated)) int old(void);
_Noreturn void stop(void);
static void idle(void) {} // warning: unused function 'idle'

int *mistakes(int x, long big, unsigned char *bytes)
{
    int spare; // warning: unused variable 'spare'
    if (x = 1) // warning: did you mean '=='?
        x == 2; // warning: has no effect
    if ((x = 3))
        matters(); // warning: the result of 'matters' is ignored
    old(); // warning: 'old' is deprecated
    x /= 0; // warning: division by zero
    x <<= 32; // warning: shift count
    *bytes = 300; // warning: 300 does not fit
    puts(bytes); // warning: changes the sign
    printf("%d\n", big); // warning: '%d' takes 'int', but the argument is 'long'
    printf("%s %s\n", bytes); // warning: '%s' has no argument
    printf("%*ld%%\n", x, big, x); // warning: does not use this argument
    return &x; // warning: address of local variable 'x'
}

int unset(void) { int x; return x + 1; } // warning: 'x' is used, but never given a value
int falls_off(int x) { if (x) return 1; } // warning: can reach its end
int loops(int x) { for (;;) if (x) return 1; }
int stops(int x) { if (x) return 1; stop(); }
