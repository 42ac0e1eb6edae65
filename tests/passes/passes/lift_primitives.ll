; PASSES: tandem-lift-primitives

; Each id becomes one parameter, however often the callee asks.
; CHECK-DAG: define internal i32 @sum(i32 %0)
; CHECK-DAG: add i32 %0, %0
; CHECK-DAG: [[ID:%.*]] = call i32 @tandem.local_id(i32 0)
; CHECK-DAG: call i32 @sum(i32 [[ID]])
define private i32 @sum() {
  %l = call i32 @tandem.local_id(i32 0)
  %m = call i32 @tandem.local_id(i32 0)
  %r = add i32 %l, %m
  ret i32 %r
}
define void @kernel() {
  call i32 @sum()
  ret void
}

; Dimensions are told apart, and pass through the callers between.
; CHECK-DAG: sub i64 %0, %1
; CHECK-DAG: call i64 @inner(i64 %0, i64 %1)
; CHECK-DAG: [[X:%.*]] = call i64 @tandem.global_id(i32 0)
; CHECK-DAG: [[Y:%.*]] = call i64 @tandem.global_id(i32 1)
; CHECK-DAG: call void @outer(i64 [[X]], i64 [[Y]])
define private i64 @inner() {
  %i = call i64 @tandem.global_id(i32 0)
  %y = call i64 @tandem.global_id(i32 1)
  %r = sub i64 %i, %y
  ret i64 %r
}
define private void @outer() {
  call i64 @inner()
  ret void
}
define void @kernel() {
  call void @outer()
  ret void
}

; An offset depends on its argument, and stays.
; UNCHANGED
define private i64 @extend(i32 %n) {
  %r = call i64 @tandem.offset(i32 %n)
  ret i64 %r
}
define void @kernel(i32 %n) {
  call i64 @extend(i32 %n)
  ret void
}
