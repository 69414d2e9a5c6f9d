; A phi that never changes is no counter. With the clean-up switched off, it reaches the loop passes.
; RUN: mcc -O2 -fverify -fno-pass=combine,control-flow -S -emit-llvm %s -o -
; CHECK: store volatile
define void @idle_index(ptr %p, i32 %k, i64 %n) {
entry:
  br label %loop
loop:
  %index = phi i32 [ %k, %entry ], [ %index, %loop ]
  %count = phi i64 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %index to i64
  %address = getelementptr i8, ptr %p, i64 %wide
  store volatile i8 0, ptr %address, align 1
  %next = add i64 %count, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
