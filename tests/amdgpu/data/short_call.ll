; RUN: mcc --target=amdgpu -O2 -S %s -o %t/out.s; test $? = 1
; CHECK: short_call.ll:4:24: fatal error: the operands or the result have the wrong type
define float @median(float %x) {
  %middle = call float @mcc.amdgpu.fmed3(float %x)
  ret float %middle
}
