// OPTIONS: -D_FORTIFY_SOURCE=2 -fstack-protector-strong -w
/* glibc's checking wrappers work, and stop an overflow. */
#include "check.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

static void on_abort(int number)
{
    finish();
    fflush(stdout);
    _exit(number != SIGABRT);
}

int main(void)
{
    char text[8];
    volatile size_t length = 4;
    CHECK(snprintf(text, sizeof text, "%d%s%.1f", 1, "b", 2.5) == 5 && strcmp(text, "1b2.5") == 0);
    CHECK(memcpy(text, "wxyz", length) == text && text[3] == 'z' && btowc('a') == L'a');
    CHECK(dup2(open("/dev/null", O_WRONLY), 2) == 2);
#ifdef __OPTIMIZE__
    signal(SIGABRT, on_abort);
    memset(text + 6, 0, length);
    CHECK(!"the overflow is stopped");
#endif
    return finish();
}
