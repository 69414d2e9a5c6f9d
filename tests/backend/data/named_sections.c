// A section that the program names takes all the flags that its symbols need, and its type from its name.
// RUN: mcc -O2 -c %s -o %t/a.o 2>&1 && readelf -SW %t/a.o
// CHECK-NOT: Warning
// CHECK: registry +PROGBITS .* WA
// CHECK: \.init_array +INIT_ARRAY
// RUN: ! mcc -S -DTHREAD %s -o %t/a.s
// CHECK: the section 'registry' cannot hold both thread-local and other symbols
#define IN(name) __attribute__((section(name)))

IN("registry") const int plain = 1;
IN("registry") const int *const relocated = &plain;

int next(void)
{
    IN("registry") static int counter = 1;
    return counter++;
}

IN(".init_array") int (*const starter)(void) = next;

#ifdef THREAD
IN("registry") _Thread_local int own = 1;
#endif
