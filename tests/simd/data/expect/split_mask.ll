; A comparison that must be split makes no mask register, however deep in the logic of a condition it lies.
; RUN: mcc -O2 -fverify -march=x86-64-v4 -c %s -o %t/out.o
define <4 x i64> @choose(ptr %p, ptr %q, <4 x i16> %a, <4 x i16> %b, <4 x i64> %x, <4 x i64> %y) {
  %first = load <4 x i128>, ptr %p, align 1
  %second = load <4 x i128>, ptr %q, align 1
  %mixed = shufflevector <4 x i128> %first, <4 x i128> %second, <4 x i32> <i32 5, i32 6, i32 0, i32 3>
  %is_ordered = icmp sge <4 x i16> %a, %b
  %is_odd = trunc <4 x i128> %mixed to <4 x i1>
  %both = select <4 x i1> %is_ordered, <4 x i1> zeroinitializer, <4 x i1> %is_odd
  %chosen = select <4 x i1> %both, <4 x i64> %x, <4 x i64> %y
  ret <4 x i64> %chosen
}
