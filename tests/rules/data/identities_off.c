// With identities switched off, an algorithm may rebuild the node that it works on, and must not return a user of it.
// RUN: mcc -w -O2 -fverify -fno-rule=and-ones,lshr-zero -S %s -o -
// CHECK: rolw|rorw|xchg
short swapped(short x) { return (short)((x & 255u) << 8 | x >> 8 & 255) / 7 * 7u; }
