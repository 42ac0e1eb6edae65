; PASSES: tandem-widen-as-marked,adce

; An id that is used as a value becomes a ramp, which the second part continues.
; CHECK-DAG: add <4 x i32> {{.*}}<i32 0, i32 1, i32 2, i32 3>
; CHECK-DAG: add <4 x i32> {{.*}}<i32 4, i32 5, i32 6, i32 7>
define void @ramp(ptr %a) "parts"="2" {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 %x, ptr %at
  ret void
}

; A 32-bit quotient is exact in double, and a shared divisor is inverted once.
; CHECK: fdiv double
; CHECK: fmul <4 x double>
; NOWHERE: sdiv
define void @quotient(ptr %a, i32 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %r = sdiv i32 %v, %n
  store i32 %r, ptr %at
  ret void
}

; LLVM multiplies for a constant divisor.
; CHECK: sdiv <4 x i32> {{%[^ ,)]+}}, splat (i32 7)
define void @by_constant(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %r = sdiv i32 %v, 7
  store i32 %r, ptr %at
  ret void
}

; Without doubles in vectors, inactive lanes divide by one.
; CHECK: [[SAFE:%.*]] = select <4 x i1> {{.*}}, <4 x i32> splat (i32 1)
; CHECK: udiv <4 x i32> {{.*}}, [[SAFE]]
define void @inactive(ptr %a, i32 %n) "partial" "triple"="armv7a-linux-gnueabihf" "cpu"="cortex-a9" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %r = udiv i32 %n, %v
  store i32 %r, ptr %at
  ret void
}

; An intrinsic takes its vector form, and its scalar operands stay so.
; CHECK: @llvm.ctlz.v4i32(<4 x i32> {{%[^ ,)]+}}, i1 false)
define void @intrinsic(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %r = call i32 @llvm.ctlz.i32(i32 %v, i1 false)
  store i32 %r, ptr %at
  ret void
}

; A uniform condition selects whole vectors.
; CHECK: select i1 %1, <4 x i32>
define void @select(ptr %a, i1 %c) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %r = select i1 %c, i32 %v, i32 0
  store i32 %r, ptr %at
  ret void
}

; A swizzle is repeated for each lane.
; CHECK: <i32 1, i32 0, i32 3, i32 2, i32 5, i32 4, i32 7, i32 6>
define void @swizzle(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr <2 x i32>, ptr %a, i64 %i
  %v = load <2 x i32>, ptr %at
  %r = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i32> %r, ptr %at
  ret void
}
