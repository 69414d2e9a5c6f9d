; An operation on a phi of constants is done on each way in, unless something else needs the phi.
; RUN: mcc -O2 -fverify -fno-pass=if-conversion,threading -S -emit-llvm %s -o -
; CHECK: define .*@constants
; CHECK: phi i64 \[ (-2|16), .*\[ (-2|16),
; CHECK-NEXT: ret
; CHECK: define .*@shared
; CHECK: phi i32 \[ (-1|5), .*\[ (-1|5),
; CHECK: mul

declare void @use(i32)

define i64 @constants(i1 %which) {
entry:
  br i1 %which, label %call, label %join
call:
  call void @use(i32 0)
  br label %join
join:
  %chosen = phi i32 [ -1, %entry ], [ 5, %call ]
  %product = mul i32 %chosen, 3
  %sum = add i32 %product, 1
  %wide = sext i32 %sum to i64
  ret i64 %wide
}

define i32 @shared(i1 %which) {
entry:
  br i1 %which, label %call, label %join
call:
  call void @use(i32 0)
  br label %join
join:
  %chosen = phi i32 [ -1, %entry ], [ 5, %call ]
  call void @use(i32 %chosen)
  %product = mul i32 %chosen, 3
  ret i32 %product
}
