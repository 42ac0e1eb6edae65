; PASSES: tandem-widen-as-marked,adce

; An index that is mirrored at zero is consecutive in most vectors.
; CHECK-DAG: masked.load
; CHECK-DAG: masked.gather
define void @mirrored(ptr %a) "partial" {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %left = add i32 %x, -2
  %j = call i32 @llvm.abs.i32(i32 %left, i1 false)
  %i = call i64 @tandem.offset(i32 %j)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %a
  ret void
}

; So is one that is mirrored by a choice of the data.
; CHECK-DAG: masked.load
; CHECK-DAG: masked.gather
define void @chosen(ptr %a, i32 %n) "partial" {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %square = mul i32 %x, %x
  %c = icmp slt i32 %square, %n
  %back = sub i32 %n, %x
  %j = select i1 %c, i32 %x, i32 %back
  %i = call i64 @tandem.offset(i32 %j)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %a
  ret void
}

; So is one that a loop over the range scales by an argument.
; CHECK: masked.load
define void @increment(ptr %a, i32 %n, i32 %increment, i32 %start) "partial" {
entry:
  %x = call i32 @tandem.global_id.i32(i32 0)
  br label %loop
loop:
  %k = phi i32 [ %x, %entry ], [ %next, %loop ]
  %scaled = mul i32 %k, %increment
  %j = add i32 %scaled, %start
  %i = call i64 @tandem.offset(i32 %j)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %a
  %next = add i32 %k, %n
  %again = icmp ult i32 %next, 4096
  br i1 %again, label %loop, label %done
done:
  ret void
}

; One whose sides have different strides is not.
; CHECK: masked.gather
; NOWHERE: masked.load
define void @uneven(ptr %a, i32 %n) "partial" {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %square = mul i32 %x, %x
  %c = icmp slt i32 %square, %n
  %far = mul i32 %x, 3
  %j = select i1 %c, i32 %x, i32 %far
  %i = call i64 @tandem.offset(i32 %j)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %a
  ret void
}
