/* Runs each function of a generated program on the same inputs, and prints a hash of what it wrote. */
#include "harness.h"

#include <stdio.h>
#include <string.h>

extern const Check *const checks[];

enum { ROUNDS = 48 };

static uint64_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state ^ state >> 32;
}

static void fill(char *in)
{
    static const double edges[] = {0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -3.5, 2147483648.0, -2147483648.0, 1e19, 1e-40, 65520.0, INFINITY, -INFINITY, NAN};
    for (int number = 0; number < 4; number++) {
        int size = 1 << next_random() % 4, kind = next_random() % 8;
        for (int at = 0; at < 64; at += size) {
            uint64_t any = next_random(), top = 1ull << (8 * size - 1);
            uint64_t lanes[] = {any, any, any % (8 * size + 2), -(any % 2), top - any % 2, any % 512 - 256};
            memcpy(in + 64 * number + at, &lanes[kind < 6 ? kind : next_random() % 6], size);
        }
    }
    for (int i = 0; i < 96; i++) {
        double value = next_random() % 2 ? edges[next_random() % 15] : (int)next_random() / 1024.0;
        if (i < 64)
            ((float *)in)[64 + i] = value;
        else
            ((double *)in)[i] = value;
    }
}

int main(void)
{
    static _Alignas(64) char inputs[ROUNDS][12 * 64], written[64 + 256];
    for (int round = 0; round < ROUNDS; round++)
        fill(inputs[round]);
    for (int number = 0; checks[number]; number++) {
        uint64_t hash = 0, *words = (uint64_t *)written;
        for (int round = 0; round < ROUNDS; round++) {
            memset(written, 0, 64);
            memcpy(written + 64, inputs[round], 256);
            checks[number]->function(inputs[round], written, written + 64);
            for (int i = 0; checks[number]->float_bits == 32 && i < 16; i++)
                if (__builtin_isnan(((float *)written)[i]))
                    ((float *)written)[i] = NAN;
            for (int i = 0; checks[number]->float_bits == 64 && i < 8; i++)
                if (__builtin_isnan(((double *)written)[i]))
                    ((double *)written)[i] = NAN;
            for (unsigned i = 0; i < sizeof written / 8; i++)
                hash = (hash ^ hash >> 29 ^ words[i]) * 0x9e3779b97f4a7c15u;
        }
        printf("function%d %s %016llx\n", number, checks[number]->name, (unsigned long long)hash);
    }
}
