// Zero is an address in the GPU's local space, so a null pointer into it is another pattern, however it is made.
// RUN: mcc --target=amdgpu -O0 -S -o %t/plain.s %s && mcc-sim %t/plain.s
// RUN: mcc --target=amdgpu -O2 -S -o %t/optimised.s %s && mcc-sim %t/optimised.s
typedef __attribute__((address_space(3))) int *Local;
struct Holder { int tag; Local pointers[2]; };

Local explicit = 0, implicit;
struct Holder partly = {1}, replaced[1] = {[0].tag = 2, [0] = {3}};
union Either { Local first; struct { char low, high; } bytes; struct Holder holder; };
union Either bytes = {.bytes.low = 1}, holder = {.holder.tag = 1};

#ifdef VARIABLE
// RUN: ! mcc --target=amdgpu -DVARIABLE -S -o %t/variable.s %s
// CHECK: short pointers cannot be initialised
Local last(int count) { Local all[count] = {}; return all[count - 1]; }
#endif

#ifdef CROWDED
// RUN: ! mcc --target=amdgpu -DCROWDED -S -o %t/crowded.s %s
// CHECK: too many short pointers
Local crowd[1 << 30];
#endif

int main(void)
{
    volatile struct Holder automatic = {4};
    Local scalar = {};
    int *generic = implicit;
    return explicit || implicit || partly.pointers[1] || replaced[0].pointers[0] || automatic.pointers[1] || scalar ||
           generic || bytes.bytes.high || holder.holder.pointers[1] || sizeof(Local) != 4;
}
