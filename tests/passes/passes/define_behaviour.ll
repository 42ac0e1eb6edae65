; PASSES: tandem-define-behaviour

; Integers and addresses wrap.
; CHECK: add i64 %n, 1
; CHECK: getelementptr i8
define ptr @wraps(ptr %p, i64 %n) {
  %m = add nsw i64 %n, 1
  %at = getelementptr inbounds i8, ptr %p, i64 %m
  ret ptr %at
}

; A shift is taken modulo the width.
; CHECK: [[BY:%.*]] = urem i32 %by, 32
; CHECK: shl i32 %n, [[BY]]
define i32 @shift(i32 %n, i32 %by) {
  %r = shl i32 %n, %by
  ret i32 %r
}

; A shift that is in range already stays.
; UNCHANGED
define i32 @masked_shift(i32 %n, i32 %by) {
  %low = and i32 %by, 31
  %r = shl i32 %n, %low
  ret i32 %r
}

; A component's index is taken modulo their number.
; CHECK: [[K:%.*]] = urem i32 %k, 3
; CHECK: extractelement <3 x i32> %v, i32 [[K]]
define i32 @component(<3 x i32> %v, i32 %k) {
  %r = extractelement <3 x i32> %v, i32 %k
  ret i32 %r
}

; A conversion out of range gives one value.
; CHECK: [[R:%.*]] = freeze i32 %r
; CHECK: ret i32 [[R]]
define i32 @convert(float %f) {
  %r = fptosi float %f to i32
  ret i32 %r
}

; Zero has leading zeros.
; CHECK: @llvm.ctlz.i32(i32 %n, i1 false)
define i32 @zeros(i32 %n) {
  %r = call i32 @llvm.ctlz.i32(i32 %n, i1 true)
  ret i32 %r
}

; Undefined operands and constants become zero.
; CHECK: @table = constant [2 x i32] [i32 1, i32 0]
; CHECK: ret i32 0
@table = constant [2 x i32] [i32 1, i32 undef]
define i32 @unset() {
  ret i32 undef
}

; Claims about parameters go.
; CHECK: define i32 @claims(ptr %p)
define noundef i32 @claims(ptr nonnull noundef %p) {
  ret i32 1
}

; A variable keeps its value outside its scope.
; CHECK: alloca
; NOWHERE: lifetime
define void @scope() {
  %v = alloca i32
  call void @llvm.lifetime.start.p0(ptr %v)
  ret void
}

; A vector may be built from poison.
; UNCHANGED
define <1 x i32> @build(i32 %n) {
  %v = insertelement <1 x i32> poison, i32 %n, i32 0
  ret <1 x i32> %v
}
