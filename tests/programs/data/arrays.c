// RUN: mcc -O2 -S %s -o - | sed -n '/^element:/,/\.size/p'
// CHECK: movswl[[:space:]]+6\(%rdi, ?%rsi, ?2\), %eax
// RUN: mcc -O2 -S --target=amdgpu %s -o - | sed -n '/^element:/,/\.size/p'
// CHECK: flat_load_sshort
// CHECK: s_waitcnt
#include <stdio.h>
#include <string.h>

static const char *const names[] = {"zero", "one", "two", "three"};
static unsigned char is_composite[500];
static int grid[5][7] = {[1] = {1, 2, 3}, [4][6] = -9};

int element(const short *values, long index) { return values[index + 3]; }

void sort(short *values, int count)
{
    for (int i = 1; i < count; i++) {
        short value = values[i];
        int j = i;
        for (; j > 0 && values[j - 1] > value; j--)
            values[j] = values[j - 1];
        values[j] = value;
    }
}

int main(void)
{
    int primes = 0;
    for (int i = 2; i < 500; i++)
        for (int j = 2 * i, is_prime = !is_composite[i] && ++primes; is_prime && j < 500; j += i)
            is_composite[j] = 1;
    short values[37];
    for (int i = 0; i < 37; i++)
        values[i] = (short)(i * i * 7919 + primes);
    sort(values, 37);
    for (int y = 1; y < 5; y++)
        for (int x = 1; x < 7; x++)
            grid[y][x] += grid[y - 1][x] + grid[y][x - 1] + values[x * y] % 10;
    char text[40] = "count:";
    for (int i = 0; i < 4; i++)
        memcpy(text + strlen(text), names[3 - i], strlen(names[3 - i]));
    memmove(text + 2, text, 23);
    printf("%d %d %d %d %s\n", primes, element(values, -3), element(values, 33), grid[4][6], text);
}
