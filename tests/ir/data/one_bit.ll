; Arithmetic on one bit leaves a clean 0 or 1, even unoptimised.
; RUN: mcc -O0 -fverify %s -o %t/program && %t/program
@one = global i8 1

define i32 @main() {
  %byte = load volatile i8, ptr @one
  %set = icmp ne i8 %byte, 0
  %negated = sub i1 0, %set
  %size = call i1 @llvm.abs(i1 %set, i1 false)
  %kept = call i1 @llvm.ssub.sat(i1 %set, i1 0)
  %zeros = call i1 @llvm.ctlz(i1 %set, i1 false)
  %a = zext i1 %negated to i32
  %b = zext i1 %size to i32
  %c = zext i1 %kept to i32
  %d = zext i1 %zeros to i32
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %sum = add i32 %abc, %d
  %wrong = sub i32 %sum, 3
  ret i32 %wrong
}
