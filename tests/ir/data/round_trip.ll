; Printing what was read is a fixed point, once the blocks put on switch edges have found their place. LLVM accepts it.
; RUN: mcc -O0 -fno-pass=all -S -emit-llvm %s -o %t/a.ll && cp %t/a.ll %t/b.ll
; RUN: for round in 1 2; do mcc -O0 -fno-pass=all -S -emit-llvm %t/b.ll -o %t/c.ll && mv %t/c.ll %t/b.ll || exit; done
; RUN: mcc -O0 -fno-pass=all -S -emit-llvm %t/b.ll -o %t/c.ll && cmp %t/b.ll %t/c.ll && cat %t/c.ll
; CHECK: @table = internal constant <\{ \[2 x i8\], \[2 x i8\], ptr, ptr \}> .*c"\\fe\\ff".*getelementptr \(i8, ptr @zeros, i64 8\)
; CHECK: @zeros = thread_local global \[1073741824 x i8\] zeroinitializer, align 64
; CHECK: @"odd name" = weak hidden global
; CHECK: icmp slt i32 %v[0-9]+, %p0
; CHECK: branch_weights", i32 2000, i32 1
; CHECK: fadd float %p0, 1.500000e\+00
; CHECK: 0x7FF4000000000000
; CHECK: 0xK3FFF8000000000000000
; CHECK: -170141183460469231731687303715884105728
; CHECK: @mcc.umulh.i64.i64.i64
; CHECK: @llvm.ctlz.i64\(i64 %v[0-9]+, i1 1\)
; CHECK: load atomic volatile i32, ptr %p0 acquire, align 4, !alias !\{i32 3\}
; CHECK: cmpxchg ptr %p0, i32 %v[0-9]+, i32 7 acq_rel acquire
; CHECK: asm sideeffect "mov \$\{1:k\}, \$\{0\} # \$\$5", "=r,r,~\{memory\}"
; RUN: sed 's/$/\r/' %s > %t/crlf.ll && mcc -O0 -fno-pass=all -S -emit-llvm %t/crlf.ll -o - | cmp - %t/a.ll
; REQUIRES: llvm-as-22
; RUN: llvm-as-22 %t/a.ll -o %t/a.bc
@table = internal constant <{ [2 x i16], ptr, ptr }> <{ [2 x i16] [i16 1, i16 -2], ptr @count, ptr getelementptr (i8, ptr @zeros, i64 8) }>, section ".mine"
@zeros = thread_local global [268435456 x i32] zeroinitializer, align 64
@"odd name" = weak hidden global ptr @table
@other = alias void (), ptr @count

declare { i64, double } @pair(ptr byval([24 x i8]) align 8, i8 signext)
declare i32 @printf(ptr, ...)

define i32 @count(i32 %n, ptr noalias %p) {
entry:
  switch i32 %n, label %loop [ i32 -1, label %out  i32 5, label %out ]
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %ignored = call i32 (ptr, ...) @printf(ptr %p, i32 %i, double 2.0)
  %again = icmp sgt i32 %n, %next
  br i1 %again, label %loop, label %out, !prof !{!"branch_weights", i32 9, i32 1}
out:
  %result = phi i32 [ %next, %loop ], [ 7, %entry ], [ 7, %entry ]
  ret i32 %result
}

define void @constants(float %x, ptr %p) {
  %sum = fadd float %x, 1.5
  store volatile float %sum, ptr %p, align 4
  store volatile float 0x7FF4000000000000, ptr %p, align 4
  store volatile x86_fp80 0xK3FFF8000000000000000, ptr %p, align 16
  store volatile i128 170141183460469231731687303715884105728, ptr %p, align 16
  store volatile <2 x half> <half 0xH3C01, half -0.0>, ptr %p, align 4
  store volatile ptr inttoptr (i64 4096 to ptr), ptr %p, align 8
  ret void
}

define { i64, double } @tuples(i64 %a) {
  %slot = alloca [3 x i64], align 8
  call void @llvm.memset.p0.i64(ptr align 8 %slot, i8 0, i64 24, i1 false)
  %both = call { i64, double } @pair(ptr byval([24 x i8]) align 8 %slot, i8 signext 3)
  %first = extractvalue { i64, double } %both, 0
  %high = call i64 @mcc.umulh(i64 %first, i64 %a)
  %zeros = call i64 @llvm.ctlz.i64(i64 %high, i1 true)
  %changed = insertvalue { i64, double } %both, i64 %zeros, 0
  ret { i64, double } %changed
}

define <4 x i32> @effects(ptr %p, <4 x i32> %v) {
  %old = load atomic volatile i32, ptr %p acquire, align 4, !alias !{i32 3, i32 0}
  %swap = cmpxchg ptr %p, i32 %old, i32 7 acq_rel acquire, align 4
  %seen = extractvalue { i32, i1 } %swap, 0
  %before = atomicrmw umax ptr %p, i32 %seen monotonic, align 4
  fence seq_cst
  %moved = call i32 asm sideeffect "mov ${1:k}, $0 # $$5", "=r,r,~{memory}"(i32 %before)
  %one = insertelement <4 x i32> poison, i32 %moved, i64 0
  %all = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %checked = call { <4 x i32>, <4 x i1> } @llvm.sadd.with.overflow.v4i32(<4 x i32> %all, <4 x i32> %v)
  %wraps = extractvalue { <4 x i32>, <4 x i1> } %checked, 1
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr align 4 %p, <4 x i1> %wraps)
  %mixed = shufflevector <4 x i32> %all, <4 x i32> splat (i32 9), <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  ret <4 x i32> %mixed
}
