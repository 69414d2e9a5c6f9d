// RUN: ! mcc -E -ferror-limit=0 %s
#inclde <stdio.h>
// CHECK: errors.c:2:2: error: unknown directive #inclde; did you mean #include\?
// CHECK-NEXT: ^    2 \| #inclde <stdio.h>$
// CHECK-NEXT: ^      \|  \^$
#define A(x, x)
// CHECK: error: duplicate macro parameter
#define B(x) #y
// CHECK: error: '#' is not followed by a macro parameter
#define C(x) x ##
// CHECK: error: '##' cannot appear at either end
#define D 1
#define D  1
#define D 2
// CHECK: errors.c:14:9: warning: 'D' macro redefined
// CHECK: errors.c:13:9: note: the previous definition is here
#define join(a, b) a ## b
#define wrap(a) join(+, a)
wrap(x)
// CHECK: errors.c:19:1: error: pasting makes '\+x', which is not a token
// CHECK: errors.c:18:22: note: expanded from macro 'wrap'
join(1)
// CHECK: error: macro 'join' takes 2 arguments, but is given 1
#if 1 / (D - 2)
#elif 1.0
#elif (1
#elif 1 2
#elif 09
#endif
// CHECK: error: division by zero
// CHECK: error: floating constant
// CHECK: error: expected '\)'
// CHECK: error: expected an operator
// CHECK: error: invalid digit '9' in octal constant
#endif
// CHECK: error: this directive has no #if
#error don't go on
// CHECK: error: #error don't go on
#include nothing
// CHECK: error: expected "FILENAME" or <FILENAME>
#ifdef D
join(1,
// CHECK: errors.c:41:1: error: this conditional has no #endif
// CHECK: error: unterminated call of macro 'join'

// RUN: cd %t && echo '#include "b.h"' > a.c && printf '\n#include <absent.h>\n' > b.h && ! mcc -E a.c
// CHECK: ^In file included from a.c:1:$
// CHECK-NEXT: ^b.h:2:10: fatal error: 'absent.h' file not found$
// RUN: ! printf 'x /* open' | mcc -E -
// CHECK: <stdin>:1:3: fatal error: unterminated comment
