/* No rule tidies a vector of one lane, so a sum of them must not be gathered again and again. */
#include "check.h"

typedef unsigned short Lone __attribute__((vector_size(2)));

static Lone five = {5};

int main(void)
{
    volatile unsigned short mask = 6;
    Lone sum = (mask & five) + five * 1;
    CHECK(sum[0] == 9);
    five *= sum;
    CHECK((sum + five)[0] == 54);
    return finish();
}
