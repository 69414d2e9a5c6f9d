// glibc's headers take only parts of <stddef.h>, and leave its other names to the program.
// RUN: mcc -std=c23 -S %s -o -
// CHECK: ^unreachable:
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WHOLE
// RUN: mcc -std=c23 -DWHOLE -S %s -o -
// CHECK: ^distance:
#include <stddef.h>
ptrdiff_t distance = offsetof(div_t, rem) + sizeof(max_align_t);
#else
int ptrdiff_t, max_align_t, offsetof(int);
size_t unreachable(wchar_t *text) { return text != NULL; }
#endif
