// Packed bit-fields may share bytes for longer than any integer. Such records are passed as clang passes them.
// RUN: mcc --target=amdgpu -O2 -fverify -DCALLEE -S %s -o %t/callee.s
// RUN: sh $MCC_SOURCE/tests/simulator/clang.sh -O1 -mcpu=gfx950 -S %s -o %t/caller.s && mcc-sim %t/caller.s %t/callee.s
#define RUN_OF_17 unsigned a : 31, b : 31, c : 31, d : 31, e : 11
#define RUN_OF_32 unsigned a : 31, b : 31, c : 31, d : 31, f : 31, g : 31, h : 31, i : 28, e : 11
struct __attribute__((packed)) Odd { RUN_OF_17; char last; };
struct __attribute__((packed, aligned(8))) Roomy { RUN_OF_17; };
struct __attribute__((packed)) Whole { RUN_OF_32; };
struct Odd odd(struct Odd x, int k);
struct Roomy roomy(struct Roomy x, int k);
struct Whole whole(struct Whole x, int k);

#ifdef CALLEE
struct Odd odd(struct Odd x, int k) { x.e += x.d + k; return x; }
struct Roomy roomy(struct Roomy x, int k) { x.e += x.d + k; return x; }
struct Whole whole(struct Whole x, int k) { x.e += x.d + k; return x; }
#else
int main(void)
{
    return (odd((struct Odd){.d = 5, .e = 900}, 2).e != 907) | (roomy((struct Roomy){.d = 5, .e = 900}, 2).e != 907) << 1 |
           (whole((struct Whole){.d = 5, .e = 900}, 2).e != 907) << 2;
}
#endif
