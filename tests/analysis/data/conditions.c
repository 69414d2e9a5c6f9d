// What branches and assumes say is used where it holds, and nowhere else.
// RUN: mcc -O2 -fverify -S -emit-llvm %s -o -
void note(int);

// CHECK: @nested_tests
// CHECK-NOT: note\(i32 1\)
// CHECK: note\(i32 2\)
void nested_tests(int x, int y)
{
    if (x < y) {
        note(0);
        if (y <= x || x == y)
            note(1);
        if (x != y)
            note(2);
    }
}

// CHECK: @signed_is_not_unsigned
// CHECK: icmp ult
void signed_is_not_unsigned(int x, int y)
{
    if (x < y) {
        note(0);
        if ((unsigned)x < (unsigned)y)
            note(1);
    }
}

// CHECK: @range_of_a_letter
// CHECK-NOT: sdiv|srem|note\(i32 1\)
// CHECK: ret
void range_of_a_letter(int c)
{
    if (c >= 'a' && c <= 'z') {
        note(c / 4);
        if (c < 32)
            note(1);
    }
}

// CHECK: @only_in_one_arm
// CHECK: sdiv|ashr
void only_in_one_arm(int x)
{
    if (x >= 0)
        note(x / 8);
    note(x / 8);
}

// CHECK: @earlier_round
// CHECK: and i32 .*, 15
void earlier_round(const unsigned *p, int n)
{
    unsigned previous = 0;
    for (int i = 0; i < n; i++) {
        unsigned x = p[i];
        if (x < 16)
            note(previous & 15);
        previous = x;
    }
}

// CHECK: @case_value
// CHECK: note\(i32 42\)
void case_value(int x)
{
    switch (x) {
    case 6: note(x * 7); break;
    case 9: note(0); break;
    case 100: note(1); note(1); break;
    }
}

// CHECK: @bit_is_known
// CHECK-NOT: note\(i32 1\)
// CHECK: ret
void bit_is_known(unsigned char flags)
{
    if ((flags & 6) == 4) {
        note(0);
        if (flags & 2)
            note(1);
    }
}

// CHECK: @ordered_floats
// CHECK-NOT: note\(i32 1\)
// CHECK: ret
void ordered_floats(double a, double b)
{
    if (a < b) {
        note(0);
        if (a != a || a >= b)
            note(1);
    }
}

// CHECK: @unordered_floats
// CHECK: note\(i32 1\)
void unordered_floats(double a, double b)
{
    if (!(a < b)) {
        note(0);
        if (!(a >= b))
            note(1);
    }
}

// CHECK: @single_bit_divisor
// CHECK-NOT: urem
// CHECK: ret
unsigned long single_bit_divisor(unsigned long x, unsigned long size)
{
    if (size == 0 || (size & (size - 1)) != 0)
        __builtin_unreachable();
    return x % size;
}

// CHECK: @counter_is_not_negative
// CHECK-NOT: srem|ashr
// CHECK: ret
void counter_is_not_negative(int n)
{
    for (int i = 0; i < n; i += 2)
        note(i % 8 + (i & 1));
}
