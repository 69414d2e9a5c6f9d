// A write gives allocated storage a new type, so no access may be put off past a write on the strength of types.
// RUN: mcc -O2 -fverify %s -o %t/a && %t/a
// CHECK: ^7 1.5 2 6 2080 1 3 40000000 40400000$
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline)) static

APART void restores(int *whole, float *real)
{
    int saved = *whole;
    *real = 2;
    *whole = saved;
}

APART void stores_in_loop(int *whole, float *real, int n)
{
    for (int i = 0; i < n; i++) {
        *whole = i;
        real[i & 1] = 1.5F;
    }
}

APART void stores_in_a_row(int *whole, float *real)
{
    whole[0] = 1, whole[1] = 2, whole[2] = 3;
    *real = 2;
    whole[3] = 4;
}

APART void loads_in_a_row(int *restrict out, const int *whole, float *real)
{
    int a = whole[0], b = whole[1], c = whole[2];
    *real = 2;
    int d = whole[3];
    out[0] = a + 1, out[1] = b + 1, out[2] = c + 1, out[3] = d + 1;
}

APART int reads_ahead(const int *whole, float *real, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        real[i] = 1;
        sum += whole[i + 1];
    }
    return sum;
}

APART void writes_ahead(int *whole, float *real, int n)
{
    for (int i = 0; i < n; i++) {
        real[i] = 1;
        whole[i + 1] = i;
    }
}

// The load of a float is run on speculation, and then gives the integer too.
static int cell;
int *volatile cell_address = &cell;
float last_real;
void note_if_real(int is_real) { last_real = is_real ? *(float *)&cell : 0; }
static inline int read_cell(int is_real)
{
    note_if_real(is_real);
    return cell;
}
int read_cell_once(int is_real) { return read_cell(is_real); }

APART int sums_cell(int *whole, int is_real, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        *whole = i;
        sum += read_cell(is_real);
    }
    return sum;
}

// This store changes no byte, but it does change the type.
void make_whole(int *whole)
{
    int bits;
    memcpy(&bits, whole, sizeof bits);
    *whole = bits;
}

APART int reads_retyped(int *whole, float *real)
{
    *whole = 1;
    *real = 2;
    make_whole(whole);
    return *whole;
}

// So does a copy from an `int`.
void copy_whole(void *place)
{
    int bits;
    memcpy(&bits, place, sizeof bits);
    memcpy(place, &bits, sizeof bits);
}

APART int reads_copied(int *whole, float *real, void *place)
{
    *whole = 1;
    *real = 3;
    copy_whole(place);
    return *whole;
}

int main(void)
{
    void *storage = calloc(100, sizeof(int));
    int *whole = storage, out[4];
    float *real = storage;
    *whole = 7;
    restores(whole, real);
    printf("%d ", *whole);
    stores_in_loop(whole, real, 3);
    printf("%g ", *real);
    stores_in_a_row(whole, real);
    printf("%g ", *real);
    *whole = 5;
    loads_in_a_row(out, whole, real);
    printf("%d ", out[0]);
    for (int i = 0; i < 100; i++)
        whole[i] = i;
    printf("%d ", reads_ahead(whole, real, 64));
    writes_ahead(whole, real, 64);
    printf("%g %d ", real[2], sums_cell(cell_address, 0, 3));
    printf("%x ", reads_retyped(whole, real));
    printf("%x\n", reads_copied(whole, real, storage));
}
