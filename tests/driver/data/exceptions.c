// Under -fexceptions a frame can be unwound and a thread's handlers run. What unwinding would skip is refused.
// RUN: for level in -O0 -O2; do mcc $level -fexceptions -pthread %s -o %t/a && %t/a || exit; done
// CHECK: ^handled$
// CHECK-NEXT: ^handled$
// RUN: ! mcc -fexceptions -DHAS_CLEANUP -fsyntax-only %s && mcc -fexceptions -fno-exceptions -DHAS_CLEANUP -fsyntax-only %s
// CHECK: exceptions.c:[0-9]+:[0-9]+: error: 'cleanup' is not supported with -fexceptions
#include <pthread.h>
#include <stdio.h>

static void handle(void *text) { puts(text); }

static void *leave(void *text)
{
#ifdef HAS_CLEANUP
    char empty __attribute__((cleanup(handle))) = 0;
#endif
    pthread_cleanup_push(handle, text);
    pthread_exit(NULL);
    pthread_cleanup_pop(0);
}

int main(void)
{
    pthread_t thread;
    return pthread_create(&thread, NULL, leave, "handled") || pthread_join(thread, NULL);
}
