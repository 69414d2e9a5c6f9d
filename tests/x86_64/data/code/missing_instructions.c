// An operation that is defined for its types, but that no instruction of the processor does, is refused where it stands.
// RUN: for n in $(seq 8); do mcc -mavx -S -DCASE=$n %s -o %t/out.s; test $? = 1 || exit; done
// CHECK: missing_instructions\.c:18:.*'x86\.popcnt' on i8 is not supported
// CHECK: 'x86\.fadd' on half is not supported
// CHECK: 'x86\.pmulh' on <4 x i32> is not supported
// CHECK: 'x86\.psllv' on <4 x i32> is not supported
// CHECK: 'x86\.padd' on <8 x i32> is not supported
// CHECK: 'x86\.pshufd' on <16 x i32> is not supported
// CHECK: 'x86\.pmaskload' on <2 x i32> is not supported
// CHECK: 'x86\.fround' on float is not supported
// RUN: mcc -mavx2 -c -DCASE=4 %s -o %t/out.o && mcc -mavx2 -c -DCASE=5 %s -o %t/out.o
#define DWORDS(count) int __attribute__((vector_size(4 * count)))
#define APPLY(T, name, ...) \
    typedef T Type; \
    void apply(Type *a, char b) { *a = __builtin_operation(Type, "x86." name, __VA_ARGS__); }

#if CASE == 1
APPLY(char, "popcnt", *a)
#elif CASE == 2
APPLY(_Float16, "fadd", a[0], a[1])
#elif CASE == 3
APPLY(DWORDS(4), "pmulh", a[0], a[1])
#elif CASE == 4
APPLY(DWORDS(4), "psllv", a[0], a[1])
#elif CASE == 5
APPLY(DWORDS(8), "padd", a[0], a[1])
#elif CASE == 6
APPLY(DWORDS(16), "pshufd", *a, 1)
#elif CASE == 7
APPLY(DWORDS(2), "pmaskload", a, *a)
#else
APPLY(float, "fround", *a, b)
#endif
