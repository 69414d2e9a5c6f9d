; A vector of three words takes the room of four, as it does to LLVM.
; RUN: mcc -O2 -S -emit-llvm %s -o -
; CHECK: @pair = global \[32 x i8\]
; CHECK: getelementptr i8, ptr %p0, i64 16
@pair = global [2 x <3 x i32>] zeroinitializer

define ptr @next(ptr %p) {
  %next = getelementptr <3 x i32>, ptr %p, i64 1
  ret ptr %next
}
