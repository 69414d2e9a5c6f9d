void release(int *);

int structure(int x, double real)
{
    break; // error: 'break' is not inside
    case 1: x++; // error: 'case' is not inside a switch
    switch (real) {} // error: a switch needs an integer
    switch (x) {
    case 1 ... 5:
    case 3: // error: duplicate case value 3
    default:
        continue; // error: 'continue' is not inside a loop
    default: // error: already has a default
        ;
    case x: // error: must be an integer constant
        ;
    }
    for (x = missing; x < 3; x++) { x--; } // error: undeclared identifier 'missing'
    if (x +) x++; else x--; // error: expected an expression
    x++;
    else x++; // error: 'else' has no 'if'
    for (int i = 0, i < 3; i++) x++; // error: redefinition of 'i'
    for (static int i;;) {} // error: only declare automatic variables
    if (sizeof(enum { INNER })) x = INNER;
    x = INNER; // error: undeclared identifier 'INNER'
again:
again:; // error: redefinition of label 'again'
    int x; // error: redefinition of 'x'
    x = 1 // error: expected ';' after '1'
    return; // error: must return a value
}

void jumps(int x)
{
    goto nowhere; // error: label 'nowhere' is used but not defined
    goto past_array; // error: enters the scope of 'varying'
    goto past_cleanup; // error: enters the scope of 'held'
    goto within; // error: enters a statement expression
    { int varying[x]; past_array:; }
    { int held __attribute__((cleanup(release))); past_cleanup:; }
    ({ within:; });
}

void gives_nothing(void) { return 1; } // error: cannot return a value

void resume(void *state)
{
    goto *state; // error: this jump enters a statement expression
    ({ state = &&inside; inside:; });
}
#pragma pack(pop, never_pushed) // error: this form of '#pragma pack'

unsigned long skips_length(int length)
{
    goto past; // error: enters the scope of 'Row'
    typedef char Row[length];
past:
    return sizeof(Row);
}
