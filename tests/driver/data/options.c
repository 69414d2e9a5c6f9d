// RUN: mcc -E -P -DONE -D 'TWO=a=b' '-DF(x)=[x]' -DGONE -UGONE '-DSLASH=\' -Wp,-DLAST=9 %s
ONE TWO F(3) GONE SLASH LAST __STDC_VERSION__ unix __OPTIMIZE__
// CHECK: ^1 a=b \[3\] GONE \\ 9 201710L 1 __OPTIMIZE__$
// RUN: echo '-std=c99 -O2 "-DONE=x y" -DTWO=p\ q' > %t/arguments && mcc -E -P @%t/arguments %s
// CHECK: ^x y p q .* 199901L unix 1$
// RUN: echo '#define ONE forced' > '%t/with space.h' && mcc -E -P -include '%t/with space.h' -xc - < %s
// CHECK: ^forced TWO
// RUN: mcc -E -dM -march=x86-64-v3 -mno-avx2 -fPIC -xc /dev/null | sort
// CHECK-NOT: __AVX2__
// CHECK: ^#define __AVX__ 1$
// CHECK: ^#define __GNUC__ 8$
// CHECK: ^#define __PIC__ 2$
// CHECK-NOT: __PIE__
// RUN: mcc -E -dM --target=amdgcn-amd-amdhsa -mcpu=gfx942 -xc /dev/null | sort
// CHECK: ^#define __SIZEOF_LONG_DOUBLE__ 8$
// CHECK-NOT: __linux__|__x86_64__
// RUN: cd %t && echo __FILE__ > a.c && mcc -E -P -ffile-prefix-map=%t=. %t/a.c
// CHECK: ^"\./a\.c"$

// Hints pass, and what could change the meaning does not.
// RUN: mcc -E -pipe -mtune=generic -funroll-loops -Wlogical-op -Wno-such-thing --param a=1 %s -o /dev/null
// CHECK-NOT: .
// RUN: mcc -E -fno-trapping-math -ftls-model=initial-exec -finput-charset=utf-8 --pedantic %s -o /dev/null
// CHECK-NOT: .
// RUN: echo 'static int f(int x) { return x; } int g(int x) { return f(x); }' | mcc -O2 -fno-inline -fno-optimize-sibling-calls -S -
// CHECK: call.f
// RUN: for options in -msse4 '-mavx -mno-sse4'; do mcc $options -E -dM -xc /dev/null | grep -c __SSE4_; done; true
// CHECK: ^2$
// CHECK-NEXT: ^0$
// RUN: ! mcc -E -C -undefined %s
// CHECK: error: unsupported option '-C'
// CHECK: error: unsupported option '-undefined'
// RUN: ! mcc -E -fshort-enums -fwarpv -std=c++17 %s -o
// CHECK: error: unsupported option '-fshort-enums'
// CHECK: error: unsupported option '-fwarpv'; did you mean '-fwrapv'\?
// CHECK: error: '-std=' takes .*, not 'c\+\+17'
// CHECK: error: '-o' needs a value
// RUN: ! mcc -E -march=x86-64-v9 -mno-red-zone %s
// CHECK: error: .*no processor 'x86-64-v9'.*x86-64-v3
// CHECK: error: unsupported option '-mno-red-zone'
// RUN: ! mcc -E -fno-pass=inline,inlining,legalise -fprint-after=legalise,, %s
// CHECK: error: there is no pass 'inlining'
// CHECK-NEXT: error: the pass 'legalise' cannot be switched off
// CHECK-NEXT: error: there is no pass ''
// RUN: ! mcc --target=riscv64 %s
// CHECK: error: unknown target 'riscv64'
// RUN: ! mcc
// CHECK: error: no input files
// RUN: mcc --help && mcc --version && mcc -dumpmachine
// CHECK: ^  -o FILE +Write
// CHECK: ^mcc [0-9]+\.[0-9]+.*Free Software Foundation.*gcc
// CHECK: ^x86_64-.*linux
