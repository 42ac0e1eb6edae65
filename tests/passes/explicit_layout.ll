; PASSES: tandem-explicit-layout
target triple = "spir64-unknown-unknown"

%record = type { i8, <4 x float>, i16 }

; CHECK: @table = addrspace(2) constant [2 x <{ i8, [15 x i8], <4 x float>, i16, [14 x i8] }>]
; CHECK-SAME: i8 7, [15 x i8] zeroinitializer, <4 x float> splat (float 1.000000e+00), i16 9
; CHECK-SAME: align 16
@table = addrspace(2) constant [2 x %record] [%record zeroinitializer, %record { i8 7, <4 x float> splat (float 1.0), i16 9 }]
; CHECK: @field = {{.*}} getelementptr inbounds (i8, ptr addrspace(2) @table, i64 64)
@field = addrspace(2) constant ptr addrspace(2) getelementptr inbounds ([2 x %record], ptr addrspace(2) @table, i32 0, i32 1, i32 1)
; CHECK: @elsewhere = external addrspace(1) global <{ i8, [15 x i8], <4 x float>, i16, [14 x i8] }>, align 16
@elsewhere = external addrspace(1) global %record

; CHECK-LABEL: @address(ptr byval([48 x i8]) align 16 %value
define ptr addrspace(1) @address(ptr byval(%record) %value, ptr addrspace(1) %records, i64 %index) {
  ; CHECK: %copies = alloca [96 x i8], align 16
  ; CHECK: %numbers = alloca [3 x i32]
  %copies = alloca [2 x %record], align 16
  %numbers = alloca [3 x i32]
  ; CHECK: [[SCALED:%.*]] = mul nsw i64 %index, 48
  ; CHECK: [[OFFSET:%.*]] = add nsw i64 [[SCALED]], 16
  ; CHECK: getelementptr inbounds i8, ptr addrspace(1) %records, i64 [[OFFSET]]
  %vector = getelementptr inbounds %record, ptr addrspace(1) %records, i64 %index, i32 1
  ret ptr addrspace(1) %vector
}

; CHECK-LABEL: @is_null
define i1 @is_null(ptr addrspace(3) %pointer) {
  ; CHECK: icmp eq ptr addrspace(3) %pointer, null
  %result = icmp eq ptr addrspace(3) %pointer, addrspacecast (ptr addrspace(4) null to ptr addrspace(3))
  ret i1 %result
}
