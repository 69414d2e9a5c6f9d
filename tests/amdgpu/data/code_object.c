// AMD's tools make a code object of the output, with the kernel's descriptor and metadata.
// REQUIRES: llvm-mc-22
// REQUIRES: ld.lld-22
// REQUIRES: llvm-readelf-22
// RUN: mcc --target=amdgpu -mcpu=gfx942 -O2 -S %s -o %t/k.s && llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj %t/k.s -o %t/k.o && ld.lld-22 -shared %t/k.o -o %t/k.co && llvm-readelf-22 --dyn-syms --notes %t/k.co
// CHECK: 64 OBJECT +GLOBAL +PROTECTED .* y\.kd$
// CHECK: \.offset: +8$
// CHECK: \.value_kind: +global_buffer
// CHECK: \.value_kind: +hidden_group_size_x
// CHECK: \.group_segment_fixed_size: +256$
// CHECK: \.kernarg_segment_size: +272$
// CHECK: \.symbol: +y\.kd$
// CHECK: amdhsa\.target: +amdgcn-amd-amdhsa--gfx942
#include <gpuintrin.h>

int total, *const address = &total;
static __gpu_local int staged[64] __attribute__((loader_uninitialized));

__attribute__((noinline)) int scaled(int x) { return x * __gpu_num_threads_x() + total; }

/* YAML would take the name for a truth value. */
__gpu_kernel void y(char shift, int *out)
{
    staged[__gpu_thread_id_x()] = scaled(shift);
    __gpu_sync_threads();
    *out = staged[0];
}
