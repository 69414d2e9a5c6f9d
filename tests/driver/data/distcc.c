// A compile server on loopback builds with the client's rules. It runs in another folder, where their file is absent.
// REQUIRES: distcc distccd objdump
// RUN: cd %t && cp %s parity.c && cp $MCC_SOURCE/docs/example.rules . && sh %S/distcc.sh mcc -O2 -frules=example.rules -c parity.c -o parity.o
// CHECK: COMPILE_OK
// RUN: objdump -d %t/parity.o
// CHECK: <parity>:
// CHECK-NOT: imul
unsigned parity(unsigned x) { return x * x & 1; }
