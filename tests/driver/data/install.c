// An installed tree works after it has been moved, and reads no header of the source tree.
// REQUIRES: cmake
// RUN: cmake --install "$MCC_BUILD" --prefix %t/first > /dev/null && mv %t/first '%t/moved tree'
// RUN: '%t/moved tree/bin/mcc' -M %s && '%t/moved tree/bin/mcc' --target=amdgpu -M %s
// CHECK-NOT: runtime/
// CHECK: moved\\ tree/lib/mcc/include/stddef\.h
// CHECK: moved\\ tree/lib/mcc/amdgpu/include/stdio\.h
// RUN: cd %t && 'moved tree/bin/mcc' %s && ./a.out
// CHECK: ^installed$
// RUN: cd %t && 'moved tree/bin/mcc' -O2 --target=amdgpu -S %s -o gpu.s && 'moved tree/bin/mcc-sim' gpu.s
// CHECK: ^installed$
// RUN: cat '%t/moved tree/share/man/man1/mcc.1'
// CHECK: ^\.B \\-o FILE$
#include <stddef.h>
#include <stdio.h>

int main(void) { puts("installed"); }
