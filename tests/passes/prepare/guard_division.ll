; PASSES: tandem-guard-division

; A signed divisor of 0 or -1 becomes 1, and the quotient by -1 is negated.
; CHECK: [[D:%.*]] = freeze i32 %d
; CHECK-DAG: [[NEXT:%.*]] = add i32 [[D]], 1
; CHECK-DAG: [[RISKY:%.*]] = icmp ult i32 [[NEXT]], 2
; CHECK-DAG: [[SAFE:%.*]] = select i1 [[RISKY]], i32 1, i32 [[D]]
; CHECK-DAG: %q = sdiv i32 %n, [[SAFE]]
; CHECK-DAG: [[FLIP:%.*]] = icmp eq i32 [[D]], -1
; CHECK-DAG: [[NEGATED:%.*]] = sub i32 0, %q
; CHECK: [[RESULT:%.*]] = select i1 [[FLIP]], i32 [[NEGATED]], i32 %q
; CHECK: ret i32 [[RESULT]]
define i32 @signed_quotient(i32 %n, i32 %d) {
  %q = sdiv i32 %n, %d
  ret i32 %q
}

; An unsigned divisor is at least 1, in each component.
; CHECK: [[SAFE:%.*]] = call <2 x i64> @llvm.umax.v2i64(<2 x i64> {{.*}}, <2 x i64> splat (i64 1))
; CHECK: urem <2 x i64> %n, [[SAFE]]
define <2 x i64> @unsigned_remainder(<2 x i64> %n, <2 x i64> %d) {
  %r = urem <2 x i64> %n, %d
  ret <2 x i64> %r
}

; The constant -1 overflows too.
; CHECK: srem i32 %n, %
define i32 @minus_one(i32 %n) {
  %r = srem i32 %n, -1
  ret i32 %r
}

; Other constants need no guard.
; UNCHANGED
define i32 @harmless(i32 %n) {
  %q = sdiv i32 %n, 7
  %r = udiv i32 %q, -1
  ret i32 %r
}
