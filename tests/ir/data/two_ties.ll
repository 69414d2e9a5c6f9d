; RUN: mcc -S -fverify %s -o %t/out.s; test $? = 1
; CHECK: two_ties.ll:4:3: fatal error: the constraint '0' is not supported
define i64 @both(i64 %a, i64 %b) {
  %sum = call i64 asm "", "=r,0,0"(i64 %a, i64 %b)
  ret i64 %sum
}
