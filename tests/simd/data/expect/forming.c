// Plain C becomes the same instructions at each level, even where its vectors are wider than a register.
// RUN: for level in x86-64 x86-64-v3; do mcc -O2 -march=$level -S %s -o %t/$level.s && for name in packuswb packssdw pmulhw pavgb pmaddwd psadbw; do grep -q $name %t/$level.s || echo "no $name at $level"; done; done; echo finished
// CHECK-NOT: ^no
// CHECK: finished
// RUN: mcc -O2 -march=x86-64-v3 -ffp-contract=fast -S %s -o -
// CHECK: vpmuludq
// CHECK: vfmadd...ps
// RUN: mcc -O2 -march=x86-64-v3 -S %s -o -
// CHECK-NOT: vfmadd
#define CLAMP(value, least, greatest) ((value) < (least) ? (least) : (value) > (greatest) ? (greatest) : (value))
#define EACH(name, Result, Source, value) \
    void name(Result *restrict out, const Source *a, const Source *b) { for (int i = 0; i < 256; i++) out[i] = value; }

EACH(to_bytes, unsigned char, short, CLAMP(a[i], 0, 255))
EACH(to_words, short, int, CLAMP(a[i] >> 4, -32768, 32767))
EACH(high_half, short, short, a[i] * b[i] >> 16)
EACH(average, unsigned char, unsigned char, (a[i] + b[i] + 1) >> 1)
EACH(pairs, int, short, a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1])
EACH(wide_product, unsigned long, unsigned, (unsigned long)a[i] * b[i])
EACH(scaled, float, float, a[i] * b[i] + 1)

int distance(const unsigned char *a, const unsigned char *b)
{
    int sum = 0;
    for (int i = 0; i < 256; i++)
        sum += __builtin_abs(a[i] - b[i]);
    return sum;
}
