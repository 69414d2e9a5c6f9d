/* The instruction-set extensions that mcc knows, and the processors that have them. */
#include "x86_64/x86.h"

/* Each of these is a feature with all that it implies. */
#define WITH_SSE2 (FEATURE(SSE) | FEATURE(SSE2))
#define WITH_SSE3 (WITH_SSE2 | FEATURE(SSE3))
#define WITH_SSSE3 (WITH_SSE3 | FEATURE(SSSE3))
#define WITH_SSE4_1 (WITH_SSSE3 | FEATURE(SSE4_1))
#define WITH_SSE4_2 (WITH_SSE4_1 | FEATURE(SSE4_2) | FEATURE(POPCNT))
#define WITH_AVX (WITH_SSE4_2 | FEATURE(AVX) | FEATURE(XSAVE))
#define WITH_AVX2 (WITH_AVX | FEATURE(AVX2))
#define WITH_AVX512F (WITH_AVX2 | FEATURE(FMA) | FEATURE(F16C) | FEATURE(AVX512F))

const Feature x86_features[] = {
    [X86_FEATURE_SSE] = {"sse", "__SSE__", 0},
    [X86_FEATURE_SSE2] = {"sse2", "__SSE2__", FEATURE(SSE)},
    [X86_FEATURE_SSE3] = {"sse3", "__SSE3__", WITH_SSE2},
    [X86_FEATURE_SSSE3] = {"ssse3", "__SSSE3__", WITH_SSE3},
    [X86_FEATURE_SSE4_1] = {"sse4.1", "__SSE4_1__", WITH_SSSE3},
    [X86_FEATURE_SSE4_2] = {"sse4.2", "__SSE4_2__", WITH_SSE4_1 | FEATURE(POPCNT)},
    [X86_FEATURE_AVX] = {"avx", "__AVX__", WITH_SSE4_2 | FEATURE(XSAVE)},
    [X86_FEATURE_AVX2] = {"avx2", "__AVX2__", WITH_AVX},
    [X86_FEATURE_FMA] = {"fma", "__FMA__", WITH_AVX},
    [X86_FEATURE_F16C] = {"f16c", "__F16C__", WITH_AVX},
    [X86_FEATURE_AVX512F] = {"avx512f", "__AVX512F__", WITH_AVX2 | FEATURE(FMA) | FEATURE(F16C)},
    [X86_FEATURE_AVX512BW] = {"avx512bw", "__AVX512BW__", WITH_AVX512F},
    [X86_FEATURE_AVX512CD] = {"avx512cd", "__AVX512CD__", WITH_AVX512F},
    [X86_FEATURE_AVX512DQ] = {"avx512dq", "__AVX512DQ__", WITH_AVX512F},
    [X86_FEATURE_AVX512VL] = {"avx512vl", "__AVX512VL__", WITH_AVX512F},
    [X86_FEATURE_POPCNT] = {"popcnt", "__POPCNT__", 0},
    [X86_FEATURE_LZCNT] = {"lzcnt", "__LZCNT__", 0},
    [X86_FEATURE_BMI] = {"bmi", "__BMI__", 0},
    [X86_FEATURE_BMI2] = {"bmi2", "__BMI2__", 0},
    [X86_FEATURE_MOVBE] = {"movbe", "__MOVBE__", 0},
    [X86_FEATURE_PCLMUL] = {"pclmul", "__PCLMUL__", WITH_SSE2},
    [X86_FEATURE_AES] = {"aes", "__AES__", WITH_SSE2},
    [X86_FEATURE_VPCLMULQDQ] = {"vpclmulqdq", "__VPCLMULQDQ__", WITH_AVX | FEATURE(PCLMUL)},
    [X86_FEATURE_ADX] = {"adx", "__ADX__", 0},
    [X86_FEATURE_RDRND] = {"rdrnd", "__RDRND__", 0},
    [X86_FEATURE_RDSEED] = {"rdseed", "__RDSEED__", 0},
    [X86_FEATURE_CX16] = {"cx16", NULL, 0},
    [X86_FEATURE_XSAVE] = {"xsave", "__XSAVE__", 0},
    [X86_FEATURE_SHA] = {"sha", "__SHA__", WITH_SSE2},
    [X86_FEATURE_VAES] = {"vaes", "__VAES__", WITH_AVX | FEATURE(AES)},
    [X86_FEATURE_AVX512VNNI] = {"avx512vnni", "__AVX512VNNI__", WITH_AVX512F},
    [X86_FEATURE_AVX512IFMA] = {"avx512ifma", "__AVX512IFMA__", WITH_AVX512F},
    [X86_FEATURE_AVX512VBMI] = {"avx512vbmi", "__AVX512VBMI__", WITH_AVX512F | FEATURE(AVX512BW)},
    [X86_FEATURE_AVX512VPOPCNTDQ] = {"avx512vpopcntdq", "__AVX512VPOPCNTDQ__", WITH_AVX512F},
};

/* The psABI's microarchitecture levels. */
#define LEVEL_2 (WITH_SSE4_2 | FEATURE(CX16))
#define LEVEL_3 \
    (WITH_AVX2 | FEATURE(CX16) | FEATURE(FMA) | FEATURE(F16C) | FEATURE(BMI) | FEATURE(BMI2) | FEATURE(LZCNT) | \
     FEATURE(MOVBE))
#define LEVEL_4 \
    (LEVEL_3 | FEATURE(AVX512F) | FEATURE(AVX512BW) | FEATURE(AVX512CD) | FEATURE(AVX512DQ) | FEATURE(AVX512VL))
#define CRYPTOGRAPHY (FEATURE(PCLMUL) | FEATURE(AES))
#define SINCE_BROADWELL (FEATURE(ADX) | FEATURE(RDRND) | FEATURE(RDSEED))
#define SINCE_ICE_LAKE (CRYPTOGRAPHY | SINCE_BROADWELL | FEATURE(VPCLMULQDQ) | FEATURE(SHA) | FEATURE(VAES))
#define ICE_LAKE \
    (LEVEL_4 | SINCE_ICE_LAKE | FEATURE(AVX512VNNI) | FEATURE(AVX512IFMA) | FEATURE(AVX512VBMI) | \
     FEATURE(AVX512VPOPCNTDQ))

const Processor x86_processors[] = {
    {"x86-64", WITH_SSE2},
    {"x86-64-v2", LEVEL_2},
    {"x86-64-v3", LEVEL_3},
    {"x86-64-v4", LEVEL_4},
    {"k8", WITH_SSE2},
    {"nocona", WITH_SSE3 | FEATURE(CX16)},
    {"core2", WITH_SSSE3 | FEATURE(CX16)},
    {"nehalem", LEVEL_2},
    {"corei7", LEVEL_2},
    {"westmere", LEVEL_2 | FEATURE(PCLMUL)},
    {"sandybridge", WITH_AVX | FEATURE(CX16) | FEATURE(PCLMUL)},
    {"ivybridge", WITH_AVX | FEATURE(CX16) | FEATURE(PCLMUL) | FEATURE(F16C) | FEATURE(RDRND)},
    {"haswell", LEVEL_3 | FEATURE(PCLMUL) | FEATURE(RDRND)},
    {"core-avx2", LEVEL_3 | FEATURE(PCLMUL) | FEATURE(RDRND)},
    {"broadwell", LEVEL_3 | FEATURE(PCLMUL) | SINCE_BROADWELL},
    {"skylake", LEVEL_3 | CRYPTOGRAPHY | SINCE_BROADWELL},
    {"skylake-avx512", LEVEL_4 | CRYPTOGRAPHY | SINCE_BROADWELL},
    {"cascadelake", LEVEL_4 | CRYPTOGRAPHY | SINCE_BROADWELL | FEATURE(AVX512VNNI)},
    {"icelake-client", ICE_LAKE},
    {"icelake-server", ICE_LAKE},
    {"tigerlake", ICE_LAKE},
    {"alderlake", LEVEL_3 | SINCE_ICE_LAKE},
    {"sapphirerapids", ICE_LAKE},
    {"znver1", LEVEL_3 | CRYPTOGRAPHY | SINCE_BROADWELL | FEATURE(SHA)},
    {"znver2", LEVEL_3 | CRYPTOGRAPHY | SINCE_BROADWELL | FEATURE(SHA)},
    {"znver3", LEVEL_3 | SINCE_ICE_LAKE},
    {"znver4", ICE_LAKE},
};

typedef enum { IN_EAX, IN_EBX, IN_ECX, IN_EDX } CpuidWord;

static bool cpuid_bit(uint32_t leaf, CpuidWord word, unsigned bit)
{
    uint32_t words[4];
    __asm__("cpuid" : "=a"(words[0]), "=b"(words[1]), "=c"(words[2]), "=d"(words[3]) : "a"(leaf & 0x80000000U), "c"(0));
    if (words[IN_EAX] < leaf)
        return false;
    __asm__("cpuid" : "=a"(words[0]), "=b"(words[1]), "=c"(words[2]), "=d"(words[3]) : "a"(leaf), "c"(0));
    return words[word] >> bit & 1;
}

FeatureSet x86_host_features(void)
{
    static const struct {
        uint32_t leaf;
        uint8_t word, bit;
    } places[FEATURE_COUNT] = {
        [X86_FEATURE_SSE] = {1, IN_EDX, 25},
        [X86_FEATURE_SSE2] = {1, IN_EDX, 26},
        [X86_FEATURE_SSE3] = {1, IN_ECX, 0},
        [X86_FEATURE_SSSE3] = {1, IN_ECX, 9},
        [X86_FEATURE_SSE4_1] = {1, IN_ECX, 19},
        [X86_FEATURE_SSE4_2] = {1, IN_ECX, 20},
        [X86_FEATURE_AVX] = {1, IN_ECX, 28},
        [X86_FEATURE_AVX2] = {7, IN_EBX, 5},
        [X86_FEATURE_FMA] = {1, IN_ECX, 12},
        [X86_FEATURE_F16C] = {1, IN_ECX, 29},
        [X86_FEATURE_AVX512F] = {7, IN_EBX, 16},
        [X86_FEATURE_AVX512BW] = {7, IN_EBX, 30},
        [X86_FEATURE_AVX512CD] = {7, IN_EBX, 28},
        [X86_FEATURE_AVX512DQ] = {7, IN_EBX, 17},
        [X86_FEATURE_AVX512VL] = {7, IN_EBX, 31},
        [X86_FEATURE_POPCNT] = {1, IN_ECX, 23},
        [X86_FEATURE_LZCNT] = {0x80000001U, IN_ECX, 5},
        [X86_FEATURE_BMI] = {7, IN_EBX, 3},
        [X86_FEATURE_BMI2] = {7, IN_EBX, 8},
        [X86_FEATURE_MOVBE] = {1, IN_ECX, 22},
        [X86_FEATURE_PCLMUL] = {1, IN_ECX, 1},
        [X86_FEATURE_AES] = {1, IN_ECX, 25},
        [X86_FEATURE_VPCLMULQDQ] = {7, IN_ECX, 10},
        [X86_FEATURE_ADX] = {7, IN_EBX, 19},
        [X86_FEATURE_RDRND] = {1, IN_ECX, 30},
        [X86_FEATURE_RDSEED] = {7, IN_EBX, 18},
        [X86_FEATURE_CX16] = {1, IN_ECX, 13},
        [X86_FEATURE_XSAVE] = {1, IN_ECX, 27},
        [X86_FEATURE_SHA] = {7, IN_EBX, 29},
        [X86_FEATURE_VAES] = {7, IN_ECX, 9},
        [X86_FEATURE_AVX512VNNI] = {7, IN_ECX, 11},
        [X86_FEATURE_AVX512IFMA] = {7, IN_EBX, 21},
        [X86_FEATURE_AVX512VBMI] = {7, IN_ECX, 1},
        [X86_FEATURE_AVX512VPOPCNTDQ] = {7, IN_ECX, 14},
    };
    FeatureSet present = 0, usable = 0;
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        present |= (FeatureSet)cpuid_bit(places[i].leaf, places[i].word, places[i].bit) << i;

    /* The wide registers are of no use unless the operating system saves them. */
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };
    uint32_t saved = 0, high;
    if (present & FEATURE(XSAVE))
        __asm__("xgetbv" : "=a"(saved), "=d"(high) : "c"(0));
    if ((saved & SAVES_YMM) != SAVES_YMM)
        present &= ~FEATURE(AVX);
    if ((saved & SAVES_ZMM) != SAVES_ZMM)
        present &= ~FEATURE(AVX512F);
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        if (!(x86_features[i].implies & ~present))
            usable |= present & (FeatureSet)1 << i;
    return usable;
}
