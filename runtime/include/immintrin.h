/* The x86 intrinsics. docs/x86-64.md lists the families. */
#include <intrinsics/avx512.h>
