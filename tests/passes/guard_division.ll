; PASSES: tandem-guard-division

; CHECK-LABEL: @signed_quotient
; CHECK: [[D:%.*]] = freeze i32 %d
; CHECK: [[NEXT:%.*]] = add i32 [[D]], 1
; CHECK: [[RISKY:%.*]] = icmp ult i32 [[NEXT]], 2
; CHECK: [[SAFE:%.*]] = select i1 [[RISKY]], i32 1, i32 [[D]]
; CHECK: %q = sdiv i32 %n, [[SAFE]]
; CHECK: [[FLIP:%.*]] = icmp eq i32 [[D]], -1
; CHECK: [[NEGATED:%.*]] = sub i32 0, %q
; CHECK: [[RESULT:%.*]] = select i1 [[FLIP]], i32 [[NEGATED]], i32 %q
; CHECK: ret i32 [[RESULT]]
define i32 @signed_quotient(i32 %n, i32 %d) {
  %q = sdiv i32 %n, %d
  ret i32 %q
}

; CHECK-LABEL: @unsigned_remainder
; CHECK: [[SAFE:%.*]] = call <2 x i64> @llvm.umax.v2i64(<2 x i64> {{.*}}, <2 x i64> splat (i64 1))
; CHECK: urem <2 x i64> %n, [[SAFE]]
define <2 x i64> @unsigned_remainder(<2 x i64> %n, <2 x i64> %d) {
  %r = urem <2 x i64> %n, %d
  ret <2 x i64> %r
}

; CHECK-LABEL: @constants
; CHECK-NEXT: %harmless = sdiv i32 %n, 7
; CHECK-NOT: srem i32 %harmless, -1
; CHECK: ret
define i32 @constants(i32 %n) {
  %harmless = sdiv i32 %n, 7
  %overflows = srem i32 %harmless, -1
  ret i32 %overflows
}
