; Rules keep pinned nodes where they may run, and add no operations.
; RUN: mcc -O2 -fverify -S -emit-llvm %s -o -

; The remainder takes the place of the division, which the test protects.
; CHECK: define .*@guarded
; CHECK-NOT: urem
; CHECK: br i1
; CHECK-NOT: udiv
; CHECK: urem
define i32 @guarded(i32 %a, i32 %b) {
entry:
  %zero = icmp eq i32 %b, 0
  br i1 %zero, label %done, label %divide
divide:
  %quotient = udiv i32 %a, %b
  %product = mul i32 %quotient, %b
  %rest = sub i32 %a, %product
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %rest, %divide ]
  ret i32 %result
}

; A division by zero is not folded.
; CHECK: define .*@by_zero_stays
; CHECK: udiv i32 7, 0
define i32 @by_zero_stays() {
  %quotient = udiv i32 7, 0
  ret i32 %quotient
}

; Factoring would add a third product, since both are stored.
; CHECK: define .*@shared
; CHECK: mul
; CHECK: mul
; CHECK-NOT: mul
; CHECK: ret
define i32 @shared(i32 %a, i32 %b, i32 %c, ptr %p, ptr %q) {
  %first = mul i32 %a, %b
  %second = mul i32 %a, %c
  store volatile i32 %first, ptr %p
  store volatile i32 %second, ptr %q
  %sum = add i32 %first, %second
  ret i32 %sum
}

; With no other use, it does not.
; CHECK: define .*@unshared
; CHECK: add
; CHECK-NEXT: mul
; CHECK-NEXT: ret
define i32 @unshared(i32 %a, i32 %b, i32 %c) {
  %first = mul i32 %a, %b
  %second = mul i32 %a, %c
  %sum = add i32 %first, %second
  ret i32 %sum
}

; A pointer that a rule makes is in the address space of the one it comes from.
; CHECK: define .*@in_space
; CHECK-NEXT: b0
; CHECK-NEXT: getelementptr i8, ptr addrspace\(1\) %[a-z0-9]+, i64 %
; CHECK-NEXT: getelementptr i8, ptr addrspace\(1\) %[a-z0-9]+, i64 8
define ptr addrspace(1) @in_space(ptr addrspace(1) %p, i64 %i) {
  %offset = add i64 %i, 8
  %address = getelementptr i8, ptr addrspace(1) %p, i64 %offset
  ret ptr addrspace(1) %address
}
