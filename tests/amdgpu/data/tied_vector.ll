; RUN: mcc --target=amdgpu -fverify -S %s -o %t/out.s; test $? = 1
; CHECK: tied_vector.ll:4:3: error: the tied operands of this asm differ in size
define <4 x double> @widen(i64 %word) {
  %lanes = call <4 x double> asm "", "=v,0"(i64 %word)
  ret <4 x double> %lanes
}
