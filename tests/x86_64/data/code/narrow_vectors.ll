; A vector on the stack takes no more bytes than it has.
; RUN: mcc -O2 -fverify -S %s -o %t/out.s && as %t/out.s -o %t/out.o && cat %t/out.s
; CHECK: movzwl.[0-9]+\(%rsp\)
; CHECK: movw.%[a-z]+, \(%rsp\)
declare void @take(double, double, double, double, double, double, double, double, <2 x i8>)

define void @pass(double %a, double %b, double %c, double %d, double %e, double %f, double %g, double %h, <2 x i8> %v) {
  %sum = add <2 x i8> %v, %v
  call void @take(double %a, double %b, double %c, double %d, double %e, double %f, double %g, double %h, <2 x i8> %sum)
  ret void
}
