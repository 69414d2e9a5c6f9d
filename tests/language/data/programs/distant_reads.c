/* A read leaps over the statements that do not write its variable, which must not hide a write that a jump brings in. */
#include "check.h"

static volatile int yes = 1, count;

static int jump_into_finished_code(int takes_detour)
{
    int value = 1;
    if (takes_detour) {
        value = 2;
        goto detour;
    }
    if (yes)
        count++;
head:
    if (yes)
        goto end;
    return 0;
detour:
    goto head;
end:
    return value;
}

static int write_later_in_loop(void)
{
    int value = 0, sum = 0;
    if (yes)
        count++;
    for (int i = 0; i < 3; i++) {
        if (yes)
            count++;
        sum = sum * 10 + value;
        while (!yes)
            count++;
        if (yes)
            value = i + 1;
    }
    if (yes)
        count++;
    return sum * 10 + value;
}

int main(void)
{
    CHECK(jump_into_finished_code(0) == 1 && jump_into_finished_code(1) == 2);
    CHECK(write_later_in_loop() == 123);
    return finish();
}
