// Plain char follows -funsigned-char in the preprocessor, in constants and at run time, and stays a type of its own.
// RUN: for level in -O0 -O2; do mcc $level -fverify -funsigned-char %s -o %t/a && %t/a || exit; done
// CHECK: ^unsigned 0 255 255 255 255 200 15 255 127 255 127 1$
// CHECK-NEXT: ^unsigned 0 255 255 255 255 200 15 255 127 255 127 1$
// RUN: mcc -funsigned-char -fsigned-char %s -o %t/a && %t/a && mcc -fno-signed-char -fno-unsigned-char %s -o %t/a && %t/a
// CHECK: ^signed -128 127 -1 -1 -1 -56 -1 -1 -1 -1 -1 1$
// CHECK-NEXT: ^signed -128 127
#include <emmintrin.h>
#include <limits.h>
#include <stdio.h>

#if '\xff' > 0 && 'a' - 'b' > 0 && defined __CHAR_UNSIGNED__
#define SIGN "unsigned"
#elif '\xff' < 0 && !defined __CHAR_UNSIGNED__
#define SIGN "signed"
#endif

enum Small : char { SMALL };
typedef char Bytes __attribute__((vector_size(16)));
volatile char all_ones = -1;

int main(void)
{
    struct { char field : 4; } bits = {all_ones};
    const enum Small small = all_ones;
    Bytes halved = (Bytes)_mm_set1_epi8(all_ones) >> 1;
    printf(SIGN " %d %d %d %d %d %d %d %d %d %g %d %d\n", CHAR_MIN, CHAR_MAX, '\xff', "\xff"[0], all_ones, (char)200,
           bits.field, small, halved[3], (double)all_ones, all_ones >> 1,
           _Generic(all_ones, char: 1, signed char: 2, unsigned char: 3));
    return _mm_movemask_epi8(_mm_cmplt_epi8(_mm_set1_epi8(all_ones), _mm_setzero_si128())) != 0xffff;
}
