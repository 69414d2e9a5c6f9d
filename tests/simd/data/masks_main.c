/* Checks the function of expect/masks.ll against the same steps on bits. */
typedef int Dwords __attribute__((vector_size(32)));
typedef short Words __attribute__((vector_size(16)));
Dwords f(Dwords a, Dwords b, Words c, _Bool shuffles);

int main(void)
{
    static const int order[] = {1, 9, 3, 3, 12, 0, 7, 2};
    unsigned state = 1;
    for (int round = 0; round < 500; round++) {
        Dwords a, b;
        Words c;
        unsigned both = 0, bits = 0;
        for (int i = 0; i < 8; i++) {
            a[i] = (int)(state = state * 69069 + 1) >> 5;
            b[i] = (int)(state = state * 69069 + 1);
            c[i] = state >> 9 & 1;
            both |= (a[i] < b[i] && !c[i]) << i | !c[i] << (8 + i);
        }
        for (int i = 0; i < 8; i++)
            bits |= (both >> (round & 1 ? order[i] : i) & 1) << i;
        bits = (bits & ~32u | (bits & 8) << 2) + 3;
        Dwords got = f(a, b, c, round & 1);
        for (int i = 0; i < 8; i++)
            if (got[i] != ((bits >> i ^ a[i]) & 1 ? a[i] : b[i]))
                return 1;
    }
    return 0;
}
