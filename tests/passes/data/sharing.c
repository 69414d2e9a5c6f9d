// What only a few cases of a switch need is computed in each of them, and not before the jump.
// RUN: mcc -O2 -S %s -o -
// CHECK-NOT: imul
// CHECK: jmp\s+\*
// CHECK: imul
// CHECK: imul
void zero(int), one(int), two(int), three(int), four(int), five(int), six(int), seven(int);

void dispatch(unsigned op, int x, int y)
{
    switch (op) {
    case 0: zero(x * y); break;
    case 1: one(x); break;
    case 2: two(y); break;
    case 3: three(x * y); break;
    case 4: four(x); break;
    case 5: five(y); break;
    case 6: six(x); break;
    case 7: seven(y); break;
    }
}
