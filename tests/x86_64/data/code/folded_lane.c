// A lane that goes through a general register comes back with zeros above it, so the whole vector in memory is no
// stand-in for it.
// RUN: for options in -O0 -O2; do mcc $options %s -o %t/program && %t/program || exit 1; done
typedef double Doubles __attribute__((vector_size(16)));
typedef long Longs __attribute__((vector_size(16)));

__attribute__((noinline)) Longs add_low_bits(const Doubles *source, Longs sum)
{
    Doubles loaded = *source;
    loaded[1] = 3;
    return sum + (Longs){__builtin_bit_cast(long, loaded[0]), 0};
}

int main(void)
{
    Longs sum = add_low_bits(&(Doubles){2, 2}, (Longs){1, 1});
    return sum[0] != 0x4000000000000001 || sum[1] != 1;
}
