; PASSES: tandem-explicit-layout
target triple = "spir64-unknown-unknown"
%record = type { i8, <4 x float>, i16 }

; A variable spells out its padding and alignment, and a constant address its offset.
; CHECK: @table = addrspace(2) constant [1 x <{ i8, [15 x i8], <4 x float>, i16, [14 x i8] }>]
; CHECK-SAME: i8 7, [15 x i8] zeroinitializer, <4 x float> splat (float 1.000000e+00), i16 9
; CHECK-SAME: align 16
; CHECK: @field = {{.*}} getelementptr inbounds (i8, ptr addrspace(2) @table, i64 32)
@table = addrspace(2) constant [1 x %record] [%record { i8 7, <4 x float> splat (float 1.0), i16 9 }]
@field = addrspace(2) constant ptr addrspace(2) getelementptr inbounds (%record, ptr addrspace(2) @table, i32 0, i32 2)

; A declaration stays one.
; CHECK: @elsewhere = external addrspace(1) global <{ i8, [15 x i8], <4 x float>, i16, [14 x i8] }>, align 16
@elsewhere = external addrspace(1) global %record

; Records on the stack and passed by value become bytes; arrays of scalars stay.
; CHECK: ptr byval([48 x i8]) align 16 %value
; CHECK: %copies = alloca [96 x i8], align 16
; CHECK: %numbers = alloca [3 x i32]
define void @storage(ptr byval(%record) %value) {
  %copies = alloca [2 x %record], align 16
  %numbers = alloca [3 x i32]
  ret void
}

; The address of a field becomes a byte offset.
; CHECK: [[SCALED:%.*]] = mul nsw i64 %index, 48
; CHECK: [[OFFSET:%.*]] = add nsw i64 [[SCALED]], 16
; CHECK: getelementptr inbounds i8, ptr %records, i64 [[OFFSET]]
define ptr @address(ptr %records, i64 %index) {
  %field = getelementptr inbounds %record, ptr %records, i64 %index, i32 1
  ret ptr %field
}

; Null is null in every address space.
; CHECK: icmp eq ptr addrspace(3) %p, null
define i1 @is_null(ptr addrspace(3) %p) {
  %result = icmp eq ptr addrspace(3) %p, addrspacecast (ptr addrspace(4) null to ptr addrspace(3))
  ret i1 %result
}

; A byte offset is explicit already.
; UNCHANGED
define ptr @bytes(ptr %p, i64 %n) {
  %at = getelementptr i8, ptr %p, i64 %n
  ret ptr %at
}
