// What inline assembly cannot have is refused where it stands.
// RUN: for n in $(seq 12); do mcc -O2 -fverify -S -DCASE=$n %s -o %t/out.s; test $? = 1 || exit; done
// CHECK: assembly_refusals\.c:21:.*ask for one register twice
// CHECK: assembly_refusals\.c:23:.*ask for one register twice
// CHECK: assembly_refusals\.c:25:.*ask for one register twice
// CHECK: assembly_refusals\.c:27:.*ask for one register twice
// CHECK: assembly_refusals\.c:29:.*clobbers 'rdz', which is no register
// CHECK: assembly_refusals\.c:31:.*the constraint '@ccz' is not supported for this operand
// CHECK: assembly_refusals\.c:33:.*the constraint 'I' is not supported for this operand
// CHECK: assembly_refusals\.c:35:.*the modifier 'z' is not supported for this operand
// CHECK: assembly_refusals\.c:18:.*needs to reach its frame
// CHECK: assembly_refusals\.c:40:.*the constraint '\{rsp\}' is not supported
// CHECK: assembly_refusals\.c:42:.*the constraint 'k' is not supported
// CHECK: assembly_refusals\.c:44:.*the constraint 'i' is not supported

_Thread_local int own;

void f(long x, long y, int *cell, double real)
{
#if CASE == 1
    __asm__("" : : "a"(x), "a"(y));
#elif CASE == 2
    __asm__("" : "=d"(x), "=d"(y));
#elif CASE == 3
    __asm__("" : "=&c"(x) : "c"(y));
#elif CASE == 4
    __asm__("" : : "S"(x) : "rsi");
#elif CASE == 5
    __asm__("" : : : "rdz");
#elif CASE == 6
    __asm__("" : "=@ccz"(real));
#elif CASE == 7
    __asm__("" : : "I"(32));
#elif CASE == 8
    __asm__("inc%z0 %0" : "+m"(*cell));
#elif CASE == 9
    __asm__("" : : "r"(__builtin_alloca(x)) : "rbp");
#elif CASE == 10
    register long pointer __asm__("rsp") = x;
    __asm__("" : : "r"(pointer));
#elif CASE == 11
    __asm__("" : "=k"(x));
#else
    __asm__("" : : "i"(&own));
#endif
}
