struct Point { int across, down; unsigned bits : 2; } point, *pointer;
struct Unknown *unknown;
const int fixed = 1;
int takes_two(int, char *), counter, cells[2];
void nothing(void);
typedef struct { int only; } Named;

void faults(double real, const char *text, register int fast)
{
    countre++; // error: undeclared identifier 'countre'; did you mean 'counter'?
    countre--;
    strlen(text); // error: undeclared function 'strlen'; include <string.h>
    point.acros = 1; // error: did you mean 'across'?
    point->down = 1; // error: did you mean '.'?
    pointer.down = 1; // error: did you mean '->'?
    unknown->down = 1; // error: incomplete type 'struct Unknown'
    unknown++; // error: arithmetic on a pointer to incomplete type
    fixed = 2; // error: cannot assign to 'fixed'
    *text = 0; // error: const type 'const char'
    cells = 0; // error: an array ('int[2]') cannot be assigned to
    counter + 1 = 2; // error: cannot be assigned to
    (int)counter = 2; // error: cannot be assigned to
    (1 ? counter : counter) = 2; // error: cannot be assigned to
    &point.bits; // error: address of a bit-field
    &fast; // error: register variable 'fast'
    &3; // error: cannot take the address
    *counter; // error: cannot dereference 'int'
    counter[1]; // error: cannot subscript 'int'
    cells[real]; // error: a subscript must be an integer
    real % 2; // error: invalid operands to '%': 'double' and 'int'
    1 << real; // error: invalid operands to '<<'
    ~real; // error: invalid operand to unary '~'
    text + text; // error: invalid operands to '+'
    text - cells; // error: invalid operands to '-'
    point == point; // error: invalid operands to '=='
    point && 1; // error: a condition must be
    counter ? point : 1; // error: invalid operands
    counter(); // error: cannot call 'int'
    takes_two(1); // error: too few arguments to 'takes_two': expected 2, have 1
    nothing(1); // error: too many arguments
    takes_two(text, 0); // error: 'const char *' to 'int' in an argument needs a cast
    takes_two(1, text); // warning: discards qualifiers
    takes_two(1, cells); // error: incompatible pointer types: 'int *' to 'char *'
    counter = point; // error: cannot convert 'struct Point' to 'int'
    counter = (Named){1}; // error: cannot convert 'Named' to 'int'
    counter = nothing(); // error: cannot convert 'void' to 'int'
    (char *)real; // error: cannot cast 'double' to 'char *'
    sizeof *unknown; // error: incomplete type
    sizeof point.bits; // error: bit-field
    _Generic(real, int: 1); // error: no choice for 'double'
    _Generic(real, int: 1, signed: 2); // error: already has a choice for 'int'
    counter = (1 + ); // error: expected an expression before ')'
    real = 1.0q; // error: invalid suffix 'q'
    (enum Later)counter; // error: incomplete type 'enum Later'
    (int (*)[0])text - (int (*)[0])text; // error: whose size is zero
    text == 1; // warning: comparison of a pointer with an integer
    __builtin_va_start(counter, fast); // error: only allowed in a function with '...'
    __builtin_add_overflow(1, real, &counter); // error: argument 2 of '__builtin_add_overflow' must be an integer
}
