// A library's data, functions and thread-local variables are those of the program, which may also replace them.
// RUN: mcc -O2 -fverify -fPIC -shared -DLIBRARY %s -o %t/liba.so && mcc -O2 -fverify -pthread %s %t/liba.so -o %t/a && %t/a
// CHECK: ^118 118 1$
#include <pthread.h>
#include <stdio.h>

#ifdef LIBRARY
int data = 1;
_Thread_local int local = 2;
static _Thread_local int hidden = 3;
int replaced(void) { return 0; }
int total(void) { return data + local + ++hidden + replaced(); }
#else
extern int data;
extern _Thread_local int local;
static _Thread_local int own = 6;
int total(void);
__attribute__((weak)) void absent(void);
int replaced(void) { return 100; }
static void *work(void *result) { local += own++; *(int *)result = total(); return 0; }

int main(void)
{
    int here, there;
    pthread_t thread;
    data = 6;
    work(&here);
    pthread_create(&thread, 0, work, &there);
    pthread_join(thread, 0);
    printf("%d %d %d\n", here, there, !absent);
}
#endif
