// RUN: mcc -O2 -fstack-protector-strong %s -o %t/a && %t/a && ! %t/a overflow
// CHECK: stack smashing detected
__attribute__((noinline)) void fill(volatile char *bytes, int count) { while (count--) bytes[count] = 'x'; }

int main(int count, char **arguments)
{
    char bytes[16];
    fill(bytes, count > 1 ? 32 : 16);
    return 0;
}
