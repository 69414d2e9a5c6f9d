// OPTIONS: -std=c17
/* ISO C does not reserve these names, so they need not mean what they do in glibc. */
#include "check.h"

int ffs(int);
double roundeven(double);

/* An inline body does not make a weak reference a strong one. */
__attribute__((weak)) int absent(void);
extern inline __attribute__((gnu_inline)) int absent(void) { return 1; }

int main(void)
{
    int (*volatile address)(void) = absent;
    CHECK(!address);
    CHECK(ffs(8) == 16 && roundeven(2.5) == 7.5);
    return finish();
}

int ffs(int x) { return 2 * x; }
double roundeven(double x) { return 3 * x; }
