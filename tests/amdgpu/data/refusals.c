// What cannot work on the GPU is refused by name, at its place.
// RUN: ! mcc --target=amdgpu -S -DASSEMBLY %s -o %t/out.s
// CHECK: refusals.c:[0-9]+:[0-9]+: error: inline assembly is not supported on AMDGPU
// RUN: ! mcc --target=amdgpu -S -DRETURN_ADDRESS %s -o %t/out.s
// CHECK: error: __builtin_return_address is not supported on AMDGPU
// RUN: ! mcc --target=amdgpu -S -DINITIALISED %s -o %t/out.s
// CHECK: error: .*'counter'.*(initiali|local memory)
// RUN: ! mcc --target=amdgpu -mcpu=gfx942 -S -DLARGE %s -o %t/out.s
// CHECK: error: 'fill' needs 100000 bytes of local memory, and gfx942 has 65536
// RUN: mcc --target=amdgpu -mcpu=gfx950 -S -DLARGE %s -o -
// CHECK: LDS: 100000 bytes, scratch: [0-9]+ bytes, occupancy: 4
// RUN: ! mcc --target=amdgpu -S -DPREDICATE %s -o %t/out.s
// CHECK: error: 4 is not a predicate of this comparison
// RUN: ! mcc --target=amdgpu -S -DFORMAT %s -o %t/out.s
// CHECK: error: 5 is not a format of a matrix
// RUN: ! mcc --target=amdgpu -S -DSTACK %s -o %t/out.s
// CHECK: error: this function needs [0-9]+ bytes of stack in each thread, and the limit is
// RUN: ! mcc --target=amdgpu -S -DRETURNING %s -o %t/out.s
// CHECK: error: a kernel cannot return a value
// RUN: ! mcc --target=amdgpu -S -DWIDE_ATOMIC %s -o %t/out.s
// CHECK: refusals.c:[0-9]+:[0-9]+: error: only atomic objects of 1, 2, 4 or 8 bytes are supported on AMDGPU
// RUN: for call in 'void, "amdgpu.sleep"' 'int, "amdgpu.input", 77' 'int, "amdgpu.thread_id", n' 'int, "amdgpu.shl", n, 1L' 'Pair, "amdgpu.fmin", pair, pair' 'float, "amdgpu.div_fmas", x, x, x, x'; do mcc --target=amdgpu -S -DOPERATION="$call" %s -o %t/out.s; test $? = 1 || exit 1; done
// CHECK: refusals.c:[0-9]+:[0-9]+: fatal error: AMDGPU has no instruction for 'amdgpu.sleep' with these operands
// CHECK: no instruction for 'amdgpu.div_fmas'
#include <gpuintrin.h>

#if defined ASSEMBLY
void pause(void) { __asm__("pause"); }
#elif defined RETURN_ADDRESS
void *caller(void) { return __builtin_return_address(0); }
#elif defined INITIALISED
__gpu_local int counter = 1;
int count(void) { return counter; }
#elif defined LARGE
static __gpu_local volatile char bytes[100000] __attribute__((loader_uninitialized));
__gpu_kernel void fill(void) { bytes[__gpu_thread_id_x()] = 1; }
#elif defined PREDICATE
uint64_t vote(int x) { return __builtin_amdgcn_sicmp(x, 0, 4); }
#elif defined FORMAT
typedef int Words __attribute__((vector_size(32)));
typedef float Sums __attribute__((vector_size(16)));
Sums product(Words a, Sums c) { return __builtin_amdgcn_mfma_scale_f32_16x16x128_f8f6f4(a, a, c, 5, 0, 0, 0, 0, 0); }
#elif defined OPERATION
typedef float Pair __attribute__((vector_size(8)));
#define FIRST(type, ...) type
#define RESULT(call) FIRST(call)
RESULT(OPERATION) operate(int n, float x, Pair pair) { return __builtin_operation(OPERATION); }
#elif defined WIDE_ATOMIC
__int128 take(_Atomic __int128 *object) { return *object; }
#elif defined RETURNING
__gpu_kernel int answer(void) { return 42; }
#else
char pick(int i) { volatile char bytes[1 << 30]; return bytes[i]; }
#endif
