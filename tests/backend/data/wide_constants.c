// A 128-bit operand may turn out to be a constant only when it is split.
// RUN: mcc -fverify %s -o %t/program && %t/program && mcc -fverify --target=amdgpu -S %s -o %t/gpu.s && mcc-sim %t/gpu.s
int main(void)
{
    unsigned __int128 x = 18;
    int sum = 0;
    for (int i = 0; i < 2; i++)
        sum += (unsigned char)(65535 + x);
    x += sum;
    return x != 52;
}
