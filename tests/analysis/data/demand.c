// Work on bits and lanes that nothing reads is dropped, and work that something reads is not.
// RUN: mcc -O2 -fverify -S -emit-llvm %s -o -
typedef unsigned words __attribute__((vector_size(16)));
typedef unsigned short halves __attribute__((vector_size(16)));
typedef unsigned long longs __attribute__((vector_size(16)));

// CHECK: @high_bits_of_a_sum
// CHECK-NOT: shl| or | xor
// CHECK: ret
unsigned char high_bits_of_a_sum(unsigned a, unsigned b, unsigned c) { return (a | c << 8) * 5 + (b ^ 0x7700); }

// CHECK: @carry_is_read
// CHECK:  or
unsigned carry_is_read(unsigned a, unsigned b) { return ((a | 3) + b) >> 8; }

// CHECK: @shared_value_stays
// CHECK: xor
// CHECK: store
// CHECK: and i32 %p0, 15
unsigned shared_value_stays(unsigned a, unsigned *out) { return (*out = a ^ 0xf00) & 15; }

// CHECK: @only_the_sign
// CHECK-NOT:  or | and
// CHECK: ret
int only_the_sign(int a, unsigned short b) { return (a | b) < 0; }

// CHECK: @through_a_cast
// CHECK-NOT: insertelement
// CHECK: ret
unsigned long through_a_cast(halves v, halves w, unsigned short x)
{
    v[5] = x;
    return ((longs)(v * w))[0];
}

// CHECK: @cast_reads_the_lane
// CHECK: insertelement
unsigned long cast_reads_the_lane(halves v, halves w, unsigned short x)
{
    v[3] = x;
    return ((longs)(v * w))[0];
}

// CHECK: @masked_lane
// CHECK-NOT: insertelement
// CHECK: ret
words masked_lane(words v, unsigned x)
{
    v[1] = x;
    return v & (words){-1, 0, 255, 7};
}

// CHECK: @there_and_back
// CHECK-NOT: shufflevector
// CHECK: ret
words there_and_back(words v)
{
    halves h = (halves)__builtin_shufflevector(v, v, 2, 3, 0, 1);
    return (words)__builtin_shufflevector(h, h, 4, 5, 6, 7, 0, 1, 2, 3);
}

// CHECK: @gathered
// CHECK-NOT: element
// CHECK: shufflevector
// CHECK-NEXT: ret
words gathered(words a, words b) { return (words){b[3], a[3], a[0], b[1]}; }

// CHECK: @half_of_a_scalar
// CHECK-NOT: element
// CHECK: ret
unsigned short half_of_a_scalar(words v, unsigned x)
{
    v[2] = x;
    return ((halves)v)[5];
}
