// RUN: mcc -O2 -fverify -S %s -o -
void a(void), b(void), c(void), d(void), e(void), f(void);

// CHECK: ^dense:
// CHECK: jmp.\*%
void dense(int x)
{
    switch (x) { case 10: a(); break; case 11: b(); break; case 13: c(); break; case 14: d(); break; case 16: e(); }
}

// CHECK: ^vowels:
// CHECK-NOT: jmp.\*
// CHECK: bt[lq]
void vowels(int x)
{
    switch (x) { case 'a': case 'e': case 'i': case 'o': case 'u': a(); }
}

// CHECK: ^sparse:
// CHECK-NOT: jmp.\*
// CHECK: cmpl.\$(100000|99999)
// CHECK-NOT: jmp.\*
void sparse(int x)
{
    switch (x) { case -7000: a(); break; case 1: b(); break; case 1000: c(); break; case 100000: d(); break; case 7000000: e(); }
}

// Each handler has its own jump, straight through one table.
// CHECK: ^interpret:
// CHECK-NOT: labels
// CHECK: jmp.\*\(%r..,%r..,8\)
// CHECK-NOT: labels
// CHECK: jmp.\*\(%r..,%r..,8\)
// CHECK: size.interpret
int interpret(const unsigned char *code)
{
    static const void *const labels[] = {&&add, &&triple, &&flip, &&halve, &&stop};
    int x = 0;
    goto *labels[*code++];
add: x += 1; goto *labels[*code++];
triple: x *= 3; goto *labels[*code++];
flip: x ^= 5; goto *labels[*code++];
halve: x >>= 1; goto *labels[*code++];
stop: return x;
}
