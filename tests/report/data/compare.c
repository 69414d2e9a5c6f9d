// RUN: COLUMNS=100 mcc -O2 -march=x86-64-v3 -mcpu=gfx950 --compare %s | tee %t/text
// CHECK: ^scale$
// CHECK-NEXT: ^[0-9]+ float scale
// CHECK: ^x86-64-v3 -O2 +\| gfx950 -O2$
// CHECK: vmulss
// CHECK: ^instructions: 2 +\| instructions: [0-9]+$
// CHECK-NEXT: ^registers: 2 vector +\| registers: 2 scalar, 2 vector$
// CHECK: ^median$
// CHECK: error: .*\|
// CHECK: \| combines: .*med3
// CHECK-NOT: \.cfi|\.loc|\.p2align
// RUN: ! grep -E '.{101}' %t/text

// RUN: mcc --compare --function=scale --column=-O0 --column='-O2 -mavx' --column=cc %s -Dmedian=unused -DONLY_PORTABLE
// CHECK: ^-O0 +\| -O2 -mavx +\| cc$
// CHECK: \| [0-9]+ vmulss .*\| +[0-9]+ [a-z]
// RUN: mcc -O2 -S -g -DONLY_PORTABLE %s -o %t/old.s && mcc -O2 -DONLY_PORTABLE --function=scale --column=%t/old.s %s
// CHECK: ^[0-9]+ mulss %xmm1, %xmm0 +\| [0-9]+ mulss %xmm1, %xmm0$
// RUN: ! mcc --compare -march=nothing %s
// CHECK: '-march=nothing' suits none of the targets
// RUN: echo 'int f(void) { return missing; }' > %t/bad.c && ! mcc --compare %t/bad.c
// CHECK: no column compiles: .*bad.c:1:22: error

// RUN: mcc -O2 --compare %s -o %t/page.html && grep -c '</script>' %t/page.html && cat %t/page.html
// CHECK: ^1$
// CHECK: prefers-color-scheme:dark
// CHECK: <td><a href=#f0>scale</a><td>2<td>
// CHECK: &#60;/script&#62;&#60;b id=injected&#62;
// CHECK-NOT: src=|http

float scale(float x, float factor) { return x * factor; }
const char *markup(void) { return "</script><b id=injected>"; }
#ifndef ONLY_PORTABLE
float median(float x) { return __builtin_amdgcn_fmed3f(2.0f, x * x, 4.0f); }
#endif

// The options of a build may stay on the command line.
// RUN: cd %t && echo 'int f(void) { return 1; }' > one.c && touch other.S && mcc --compare -MD -c one.c other.S
// CHECK: 'other.S' is unused
// CHECK: instructions: 2
