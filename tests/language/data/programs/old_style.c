// OPTIONS: -std=gnu89 -w
/* What C89 allowed: definitions without prototypes, implicit int, and calls of undeclared functions. */
#include "check.h"

static counter;
double scale();
int with_prototype(char, float);

double scale(value, factor, shift) float value; char factor; { return value * factor + shift; }
int with_prototype(small, real) char small; float real; { return small + (int)real; }
sum(rows, table) int rows; int table[][rows]; { return table[1][0] + sizeof *table; }
__inline int has_external_definition(x) { return x; }

main()
{
    int table[2][2] = {{1, 2}, {3, 4}};
    int (*volatile call)() = has_external_definition;
    CHECK(scale(1.5f, 258, 1) == 4 && with_prototype(1, 2.5) == 3 && sum(2, table) == 11);
    CHECK(later(4) == 5 && strlen("abc") == 3 && call(6) == 6 && counter == 0);
    return finish();
}

later(x) { return x + 1; }
