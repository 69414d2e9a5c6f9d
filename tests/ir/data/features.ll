; RUN: mcc -S -march=x86-64-v2 %s -o - | grep pmaddubsw
; RUN: mcc -S %s -o %t/out.s; test $? = 1
; CHECK: features.ll:5:25: fatal error: 'x86.pmaddubsw' needs a processor feature
define <8 x i16> @sums(<16 x i8> %a, <16 x i8> %b) {
  %sum = call <8 x i16> @mcc.x86.pmaddubsw(<16 x i8> %a, <16 x i8> %b)
  ret <8 x i16> %sum
}
