; Vectors of i1 from every kind of maker reach every kind of user, with the same result at each level.
; RUN: for level in -mavx -march=x86-64-v3 -mavx512f -march=x86-64-v4; do for o in -O0 -O2; do mcc -fverify $o $level %s $MCC_SOURCE/tests/simd/data/masks_main.c -o %t/run && { %t/run || test $? = 132; } || exit 1; done; done
define <8 x i32> @f(<8 x i32> %a, <8 x i32> %b, <8 x i16> %c, i1 %s) {
b0:
  %x = icmp slt <8 x i32> %a, %b
  %y = icmp eq <8 x i16> %c, zeroinitializer
  %z = select <8 x i1> %x, <8 x i1> %y, <8 x i1> zeroinitializer
  %f = freeze <8 x i1> %z
  br i1 %s, label %b1, label %b2
b1:
  %r = shufflevector <8 x i1> %f, <8 x i1> %y, <8 x i32> <i32 1, i32 9, i32 3, i32 3, i32 12, i32 0, i32 7, i32 2>
  br label %b2
b2:
  %p = phi <8 x i1> [%f, %b0], [%r, %b1]
  %e = extractelement <8 x i1> %p, i32 3
  %i = insertelement <8 x i1> %p, i1 %e, i32 5
  %k = bitcast <8 x i1> %i to i8
  %k2 = add i8 %k, 3
  %m = bitcast i8 %k2 to <8 x i1>
  %t = trunc <8 x i32> %a to <8 x i1>
  %u = xor <8 x i1> %t, %m
  %v = select <8 x i1> %u, <8 x i32> %a, <8 x i32> %b
  ret <8 x i32> %v
}
