// RUN: mcc -O2 -fverify -fno-pass=vector-loops,vector-stores -S -emit-llvm %s -o -
int step(int);

// CHECK: define .*@load_is_hoisted
// CHECK: load i32, ptr %p1
// CHECK: phi i64
// CHECK-NOT: sext|zext
// CHECK: ret
void load_is_hoisted(float *out, const int *factor, int n)
{
    for (int i = 0; i < n; i++)
        out[i] *= *factor;
}

// CHECK: define .*@guarded_load_stays
// CHECK: phi
// CHECK: load i32, ptr %p1
void guarded_load_stays(float *out, const int *factor, int n)
{
    for (int i = 0; i < n; i++)
        if (out[i] > 0)
            out[i] = *factor;
}

// CHECK: define .*@sum_stays_in_register
// CHECK: phi double
// CHECK-NOT: store
// CHECK: br i1
// CHECK: store double
void sum_stays_in_register(double *sum, const int *in, int n)
{
    for (int i = 0; i < n; i++)
        *sum += in[i];
}

// CHECK: define .*@column_needs_no_product
// CHECK: phi
// CHECK-NOT: mul
// CHECK: ret
void column_needs_no_product(int *matrix, int width, int n)
{
    for (int i = 0; i < n; i++)
        matrix[i * width] = i;
}

// CHECK: define .*@array_becomes_registers
// CHECK-NOT: alloca|br
// CHECK: ret
int array_becomes_registers(int x)
{
    int powers[6] = {1}, sum = 0;
    for (int i = 1; i < 6; i++)
        powers[i] = powers[i - 1] * x;
    for (int i = 0; i < 6; i++)
        sum ^= powers[i];
    return sum;
}

// CHECK: define .*@counting_is_skipped
// CHECK: ret i32 3000
int counting_is_skipped(void)
{
    int sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += 3;
    return sum;
}

// CHECK: define .*@may_wrap_for_ever
// CHECK: phi
// CHECK: ret
void may_wrap_for_ever(unsigned char n, int *p)
{
    for (unsigned char i = 0; i <= n; i++)
        p[i] = 0;
}

// CHECK: define .*@fills
// CHECK: memset
void fills(int *p, int n)
{
    for (int i = 0; i < n; i++)
        p[i] = -1;
}

// CHECK: define .*@copies
// CHECK: memcpy
void copies(char *restrict to, const char *from, long n)
{
    while (n--)
        *to++ = *from++;
}

// CHECK: define .*@may_overlap
// CHECK-NOT: memcpy|memmove
// CHECK: ret
void may_overlap(char *to, const char *from, long n)
{
    while (n--)
        *to++ = *from++;
}

// CHECK: define .*@tests_next_value
// CHECK: add .*i32 .*, 1
// CHECK-NEXT: icmp (ne|ult) i32 .*, 41
void tests_next_value(void)
{
    for (int i = 0; i <= 40; i++)
        step(i);
}
