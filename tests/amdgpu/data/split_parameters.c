// What is known of a _Bool parameter is not true of the part of an earlier one that comes to have its number.
// RUN: mcc --target=amdgpu -O2 -fverify -S %s -o %t/gpu.s && mcc-sim %t/gpu.s
typedef unsigned char Bytes __attribute__((vector_size(4)));

__attribute__((noinline)) unsigned long top(unsigned __int128 wide, _Bool flag) { return wide >> 65; }
__attribute__((noinline)) unsigned second(Bytes bytes, _Bool flag) { return bytes[1] >> 1; }

int main(void) { return (top((unsigned __int128)6 << 64, 1) != 3) | (second((Bytes){1, 8}, 1) != 4) << 1; }
