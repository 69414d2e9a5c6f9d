; The rules that form instructions on pairs of lanes, and packs, hold only for lengths that are powers of two.
; RUN: for level in x86-64 x86-64-v2 x86-64-v3; do mcc -O2 -fverify -march=$level -c %s -o %t/out.o || exit 1; done
; RUN: mcc -O2 -march=x86-64-v2 %s -o %t/program && %t/program

define void @pair_products(ptr %p) noinline {
  %words = load <6 x i16>, ptr %p, align 2
  %even = shufflevector <6 x i16> %words, <6 x i16> %words, <3 x i32> <i32 0, i32 2, i32 4>
  %odd = shufflevector <6 x i16> %words, <6 x i16> %words, <3 x i32> <i32 1, i32 3, i32 5>
  %left = sext <3 x i16> %even to <3 x i32>
  %right = sext <3 x i16> %odd to <3 x i32>
  %first = mul <3 x i32> %left, %left
  %second = mul <3 x i32> %right, %right
  %sums = add <3 x i32> %first, %second
  store <3 x i32> %sums, ptr %p, align 2
  ret void
}

define void @alternate(ptr %p, ptr %q) noinline {
  %a = load <3 x float>, ptr %p, align 4
  %b = load <3 x float>, ptr %q, align 4
  %differences = fsub <3 x float> %a, %b
  %sums = fadd <3 x float> %a, %b
  %mixed = shufflevector <3 x float> %differences, <3 x float> %sums, <3 x i32> <i32 0, i32 4, i32 2>
  store <3 x float> %mixed, ptr %p, align 4
  ret void
}

define void @clamp(ptr %p) noinline {
  %wide = load <6 x i32>, ptr %p, align 4
  %raised = call <6 x i32> @llvm.smax.v6i32(<6 x i32> %wide, <6 x i32> zeroinitializer)
  %clamped = call <6 x i32> @llvm.smin.v6i32(<6 x i32> %raised, <6 x i32> splat (i32 65535))
  %narrow = trunc <6 x i32> %clamped to <6 x i16>
  store <6 x i16> %narrow, ptr %p, align 4
  ret void
}

declare <6 x i32> @llvm.smax.v6i32(<6 x i32>, <6 x i32>)
declare <6 x i32> @llvm.smin.v6i32(<6 x i32>, <6 x i32>)

define i32 @main() {
  %p = alloca [24 x i8], align 4
  %last = getelementptr i8, ptr %p, i64 8
  store <6 x i16> <i16 1, i16 2, i16 3, i16 4, i16 5, i16 6>, ptr %p, align 4
  call void @pair_products(ptr %p)
  %sum = load i32, ptr %last, align 4
  store <3 x float> <float 1.0, float 2.0, float 3.0>, ptr %p, align 4
  call void @alternate(ptr %p, ptr %p)
  %zero = load i32, ptr %last, align 4
  store <6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 70000, i32 -6>, ptr %p, align 4
  call void @clamp(ptr %p)
  %pair = load i32, ptr %last, align 4
  %wrong_sum = xor i32 %sum, 61
  %wrong_pair = xor i32 %pair, 65535
  %wrong = or i32 %wrong_sum, %wrong_pair
  %either = or i32 %wrong, %zero
  %fails = icmp ne i32 %either, 0
  %status = zext i1 %fails to i32
  ret i32 %status
}
