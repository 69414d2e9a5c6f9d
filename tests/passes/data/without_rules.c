// Passes stay right when no rule tidies what they build. Here an address's step is a product that is never folded.
// RUN: mcc -O2 -fverify -fno-pass=combine %s -o %t/program && %t/program
__attribute__((noinline)) void mark(short *p, long stride, int count)
{
    for (long i = 0; i < count; i++)
        p[i * stride] = 1;
}

int main(void)
{
    short marks[12] = {0};
    mark(marks, 3, 4);
    return marks[0] + marks[3] + marks[6] + marks[9] != 4;
}
