// A section that the program names takes all the flags that its symbols need, and its type from its name.
// RUN: mcc -O2 -c %s -o %t/a.o 2>&1 && readelf -SW %t/a.o
// CHECK-NOT: Warning
// CHECK: registry +PROGBITS .* WA
// CHECK: \.init_array +INIT_ARRAY
// RUN: ! mcc -S -DTHREAD %s -o %t/a.s
// CHECK: the section 'registry' cannot hold both thread-local and other symbols
// RUN: for wrong in 'IN(".bss") int x = 1;' 'IN(".bss.code") void f(void) {}' 'IN(".tbss") _Thread_local int x = 1;' 'IN(".data") _Thread_local int x;' 'IN(".tbss.own") int x;'; do mcc -S -DEXTRA="$wrong" %s -o %t/a.s; test $? = 1 || exit 1; done
// CHECK: :[0-9]+:[0-9]+: fatal error: the section '.bss' can hold only zeros
// CHECK: the section '.bss.code' can hold only zeros
// CHECK: the section '.tbss' can hold only zeros
// CHECK: the section '.data' can hold no thread-local variables
// CHECK: the section '.tbss.own' can hold only thread-local variables
// RUN: mcc -c -DEXTRA='IN(".bss.own") int x = 0; IN(".bsses") int y = 1; IN(".tdata") _Thread_local int z = 1;' %s -o %t/a.o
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

#ifdef EXTRA
EXTRA
#endif
