; Each fault in IR text gets a located error. The function below is sound; sed breaks it.
; RUN: mcc -S -emit-llvm %s -o /dev/null
; RUN: sed 's/add i32 %a, 1$/add i32 %b, 1/' %s > %t/a.ll; ! mcc -S %t/a.ll -o /dev/null
; CHECK: a.ll:[0-9]+:[0-9]+: fatal error: this name is never defined
; RUN: sed 's/^  %x = add i32/  %x = fadd i32/' %s > %t/a.ll; ! mcc -S %t/a.ll -o /dev/null
; CHECK: :3: fatal error: the operands or the result have the wrong type
; RUN: sed 's/add i32 %a, 1$/add i32 %x, 1/' %s > %t/a.ll; ! mcc -S %t/a.ll -o /dev/null
; CHECK: error: only a phi may depend on itself
; RUN: sed 's/^  ret i32 %r/  %p = add i32 %q, 1\n  %q = xor i32 %p, 2\n&/' %s > %t/a.ll; ! mcc -S %t/a.ll -o /dev/null
; CHECK: error: .*a value depends on itself
; RUN: sed 's/^  ret i32 %r/  ret i32 %y/' %s > %t/a.ll; ! mcc -S %t/a.ll -o /dev/null
; CHECK: error: .*an operand is not defined on every path
; RUN: sed 's/, \[ %x, %entry \]$//' %s > %t/a.ll; ! mcc -S %t/a.ll -o /dev/null
; CHECK: error: the phi lacks a value for one predecessor
; RUN: sed 's/^  ret i32 %r/  ret i64 0/' %s > %t/a.ll; ! mcc -S %t/a.ll -o /dev/null
; CHECK: error: the function returns another type
; RUN: sed 's/ptr @g,/ptr @h,/' %s > %t/a.ll; ! mcc -S %t/a.ll -o /dev/null
; CHECK: error: '@h' is not declared
; RUN: sed 's/^@g = global i32/@g = global i33/' %s > %t/a.ll; ! mcc -S %t/a.ll -o /dev/null
; CHECK: error: expected a type
@g = global i32 1

define i32 @f(i32 %a, i1 %c) {
entry:
  %x = add i32 %a, 1
  br i1 %c, label %side, label %join
side:
  %y = load i32, ptr @g, align 4
  br label %join
join:
  %r = phi i32 [ %y, %side ], [ %x, %entry ]
  ret i32 %r
}
