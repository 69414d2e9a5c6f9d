// The unwinder must find main from under every kind of frame.
// RUN: for level in -O0 -O2 '-O2 -fstack-protector-all' '-O2 -fno-omit-frame-pointer'; do mcc $level -fverify %s -o %t/a && %t/a || exit; done
#include <execinfo.h>

#define KEPT __attribute__((noinline))
volatile int one = 1;
void *volatile seen;

KEPT int depth(void) { void *frames[32]; return backtrace(frames, 32); }
KEPT int saving(int a, int b, int c) { int d = depth(); return d + depth() * (a - b) + (c - a); }
KEPT int wrapped(int n) { if (n != 1) return 0; return saving(n, one, one) + one - n; }
KEPT int variable(int n) { char bytes[n * 100]; seen = bytes; return wrapped(n) * one; }
KEPT int aligned(int n) { _Alignas(128) char bytes[8]; seen = bytes; return (long)seen % 128 ? 0 : variable(n) * one; }
KEPT int both(int n) { _Alignas(64) char fixed[8]; char bytes[n]; seen = fixed, seen = bytes; return aligned(n) * one; }

int main(void) { return both(one) - depth() != 5; }
