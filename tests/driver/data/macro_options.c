// -imacros comes after every -D and before every -include, and drops all but the macros, in what it includes too.
// RUN: cd %t && printf 'dropped\n#define INNER 2\n#pragma pack(1)\nalso dropped' > inner.h
// RUN: cd %t && printf 'dropped\n#include "inner.h"\n#if GIVEN\n#define OUTER 1\n#endif\ndropped\n' > outer.h
// RUN: cd %t && echo 'first OUTER' > first.h && mcc -E -P -include first.h -imacros outer.h -DGIVEN %s
// CHECK-NOT: dropped|pragma
// CHECK: ^first 1$
// CHECK-NEXT: ^1 2 1 8 1 201710L$
// RUN: cd %t && mcc -M -imacros outer.h %s
// CHECK: outer.h
// CHECK: inner.h
OUTER INNER linux __GNUC__ __x86_64__ __STDC_VERSION__

// RUN: mcc -E -P -undef -DINNER=3 %s
// CHECK: ^OUTER 3 linux __GNUC__ __x86_64__ 201710L$

// -dD keeps each directive on its own line, and what it writes still compiles.
// RUN: cd %t && printf '#define SUM(a, b) a  +  b\nint x = SUM(1,\n#define TWO 2\nTWO);\n#undef TWO\nint TWO;\n' > kept.c
// RUN: cd %t && mcc -E -dD -DGIVEN=4 kept.c | tee kept.i && mcc -S kept.i -o -
// CHECK: ^#define __GNUC__ 8$
// CHECK: ^#define GIVEN 4$
// CHECK: ^# 1 "kept.c"$
// CHECK-NEXT: ^#define SUM\(a,b\) a \+ b$
// CHECK-NEXT: ^int x =$
// CHECK-NEXT: ^#define TWO 2$
// CHECK: ^#undef TWO$
// CHECK-NEXT: ^int TWO;$
// CHECK: ^x:
// CHECK-NEXT: 3

// A precompiled header is found where the header itself is not, unless another compiler made it.
// RUN: cd %t && mkdir made && echo 'enum { SHARED = 7 };' > made/text.h && mcc made/text.h -o common.h.gch
// RUN: cd %t && echo 'int x = SHARED;' | mcc -include common.h -S -
// CHECK: byte.0x7
// RUN: cd %t && echo gpch > common.h.gch && ! mcc -include common.h -E %s
// CHECK: 'common.h' file not found
