// A pack saturates, so the bytes that it drops must keep the values that it counts on.
// RUN: mcc -O0 -fverify %s -o %t/plain && %t/plain && mcc -O2 -fverify %s -o %t/fast && %t/fast
// AVX-512 has no comparison whose result is a vector.
// RUN: mcc -O2 -march=x86-64-v4 -c %s -o %t/wide.o
typedef unsigned char Bytes __attribute__((vector_size(8)));
typedef unsigned short Words __attribute__((vector_size(16)));
typedef unsigned Wide __attribute__((vector_size(32)));
typedef signed char Many __attribute__((vector_size(64)));

void signs(Many *lanes) { *lanes >>= 7; }

__attribute__((noinline)) static Words there_and_back(const Bytes *bytes)
{
    return __builtin_convertvector(__builtin_convertvector(*bytes, Wide), Words);
}

__attribute__((noinline)) static Words narrow(short x)
{
    return __builtin_convertvector((Wide){1, -1, x, 2, 0xfdffffff, 127, 0x58005096, 8}, Words);
}

int main(void)
{
    return there_and_back(&(Bytes){1, 2, 3, 4, 5, 6, 7, 200})[7] != 200 || narrow(-3)[2] != 0xfffd || narrow(5)[1] != 0xffff;
}
