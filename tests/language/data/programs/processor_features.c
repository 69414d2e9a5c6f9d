/* __builtin_cpu_supports agrees with what the processor says of itself. */
#include "check.h"

#include <cpuid.h>
#include <immintrin.h>

_Static_assert(__builtin_strcmp("sse", "sse2") < 0 && __builtin_strcmp("b\377", "ba") > 0, "folded");

__attribute__((target("rdrnd"))) static unsigned long long random_number(void)
{
    unsigned long long number;
    while (!_rdrand64_step(&number))
        continue;
    return number;
}

int main(void)
{
    unsigned eax, ebx, ecx, edx;
    __builtin_cpu_init();
    CHECK(__builtin_cpu_supports("sse2"));
    __cpuid(1, eax, ebx, ecx, edx);
    CHECK(!__builtin_cpu_supports("sse4.2") == !(ecx & bit_SSE4_2));
    CHECK(!__builtin_cpu_supports("movbe") == !(ecx & bit_MOVBE));
    CHECK(!__builtin_cpu_supports("rdrnd") == !(ecx & bit_RDRND));
    CHECK(!(ecx & bit_RDRND) || random_number() != random_number());
    return finish();
}
