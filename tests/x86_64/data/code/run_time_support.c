// What garbage collectors and code generators ask of the compiler.
// RUN: mcc -O2 -fverify -S %s -o - | sed -n '/^collect:/,/scan/p' | grep -cE 'pushq.%(rbp|rbx|r1[2-5])$'
// CHECK: ^6$
// RUN: mcc -O2 %s -o %t/a && %t/a
// CHECK: ^scanned 1$
int printf(const char *, ...);

__attribute__((noinline)) void scan(char *code) { printf("scanned %d\n", *code); }

void collect(void)
{
    char code[1] = {1};
    __builtin___clear_cache(code, code + 1);
    __builtin_unwind_init();
    scan(code);
}

int main(void) { collect(); }
