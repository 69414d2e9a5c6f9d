// OPTIONS: -Wall -Wextra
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

enum colour { RED, GREEN, BLUE, COUNT __attribute__((unused)) };
#define NOTHING()

int slips(int x, enum colour colour, const char *text, int values[8], float *real)
{
    if (x & 1 == 0) // warning: the comparison is made before this '&'
        x = 0 < x < 3; // warning: did you mean '&&'?
    if ((x & 1) == 0 && (0 < x) < 3 && text != (void *)0)
        NOTHING();
    if (text == "yes") x++; // warning: did you mean 'strcmp'?
    if (x); // warning: the whole body of the 'if'
    if (loops) // warning: did you mean to call it?
        x = sizeof values; // warning: parameter 'values' is a pointer
    switch (colour) { case RED: case BLUE: x++; } // warning: no case for 'GREEN'
    switch (colour) { case RED ... BLUE: x++; }
    switch (colour) { case RED: default: x++; }
    scanf("%d", x); // warning: '%d' takes 'int *', but the argument is 'int'
    sscanf(text, "%*s %lf", real); // warning: '%lf' takes 'double *'
    sscanf(text, "%3f%% %n", real, &x);
    return x + sizeof values[0];
}

typedef unsigned char Bytes __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));

void truncates(Bytes *bytes, Floats *floats, unsigned char narrow, int wide)
{
    *bytes = ((*bytes + narrow) & 255) >> wide;
    *floats = *floats * 0.5 + narrow;
    *bytes += wide; // warning: this 'int' is cut down to the 'unsigned char'
    *bytes = 256 > *bytes; // warning: this 'int' is cut down
    *floats *= 0.1; // warning: this 'double' is cut down to the 'float'
}
