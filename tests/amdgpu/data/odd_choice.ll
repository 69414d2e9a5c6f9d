; A tuple of three registers is chosen word by word.
; RUN: for level in -O0 -O2; do mcc --target=amdgpu $level -fverify -S %s -o - | grep -c v_cndmask_b32; done
; CHECK: ^3$
; CHECK-NEXT: ^3$
define <3 x i32> @choose(<3 x i32> %a, <3 x i32> %b, i32 %n) {
  %is_zero = icmp eq i32 %n, 0
  %chosen = select i1 %is_zero, <3 x i32> %a, <3 x i32> %b
  ret <3 x i32> %chosen
}
