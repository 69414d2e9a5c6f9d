; Vectors of 128-bit integers divide and convert lane by lane.
; RUN: mcc -O2 -fverify %s -o %t/program && %t/program
; RUN: mcc -O2 -fverify --target=amdgpu -S %s -o %t/gpu.s && mcc-sim %t/gpu.s
@dividends = global <2 x i128> <i128 1000000000000000000000000, i128 -35>

define i32 @main() {
  %dividends = load volatile <2 x i128>, ptr @dividends
  %quotients = sdiv <2 x i128> %dividends, <i128 100000000000000000000000, i128 7>
  %reals = sitofp <2 x i128> %quotients to <2 x double>
  %first = extractelement <2 x double> %reals, i32 0
  %second = extractelement <2 x double> %reals, i32 1
  %product = fmul double %first, %second
  %is_wrong = fcmp une double %product, -50.0
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
