; A masked access that goes lane by lane stays in its address space.
; RUN: mcc -O2 -fverify --target=amdgpu -S %s -o -
; CHECK-NOT: flat_
; CHECK: scratch_load
; CHECK-NOT: flat_
define <2 x i32> @f(ptr addrspace(5) %p, <2 x i1> %mask, <2 x i32> %other) {
  %r = call <2 x i32> @llvm.masked.load(ptr addrspace(5) %p, <2 x i1> %mask, <2 x i32> %other)
  ret <2 x i32> %r
}
