// RUN: mcc -O2 -S %s -o - | sed -n '/^greatest_divisor:/,/\.size/p'
// CHECK-NOT: call
// CHECK: div
// CHECK-NOT: call
// RUN: mcc -O2 -S --target=amdgpu %s -o - | sed -n '/^greatest_divisor:/,/\.size/p'
// CHECK: v_rcp
// CHECK: s_setpc_b64 s\[30:31\]
#include <stdarg.h>
#include <stdio.h>

unsigned greatest_divisor(unsigned a, unsigned b) { return b ? greatest_divisor(b, a % b) : a; }
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
int ackermann(int m, int n) { return !m ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1); }

int is_odd(unsigned n);
int is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
int is_odd(unsigned n) { return n != 0 && is_even(n - 1); }

int queens(int size, int row, const int *above)
{
    int columns[8], count = 0;
    if (row == size)
        return 1;
    for (int i = 0; i < row; i++)
        columns[i] = above[i];
    for (columns[row] = 0; columns[row] < size; columns[row]++) {
        int is_safe = 1;
        for (int i = 0; i < row; i++) {
            int distance = columns[i] - columns[row];
            is_safe &= distance != 0 && distance != row - i && distance != i - row;
        }
        count += is_safe ? queens(size, row + 1, columns) : 0;
    }
    return count;
}

long apply(int (*step)(int), int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    long total = 0;
    while (count-- > 0) {
        total += step(va_arg(arguments, int));
        total += (long)va_arg(arguments, double);
    }
    va_end(arguments);
    return total;
}

int main(void)
{
    printf("%u %d %d %d %d\n", greatest_divisor(1071, 462), fibonacci(15), ackermann(2, 5), is_even(51), queens(6, 0, NULL));
    printf("%ld\n", apply(fibonacci, 5, 3, 1.5, 7, 20.0, 9, -3.0, 2, 1e9, 11, 0.25));
}
