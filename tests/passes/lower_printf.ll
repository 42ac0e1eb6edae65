; PASSES: tandem-lower-printf
target triple = "spir64-unknown-unknown"

declare i32 @printf(ptr addrspace(2), ...)

; A 32-bit integer, two floats and a pointer.
; CHECK: @printf.shapes = {{.*}} c"\01 \01\02 \02\03@\01\00\00\00"
; CHECK-LABEL: @show
; CHECK: [[VALUES:%.*]] = alloca [4 x i64]
; CHECK: zext i32 %number to i64
; CHECK-COUNT-2: fpext float {{.*}} to double
; CHECK: ptrtoint ptr addrspace(2) %text to i64
; CHECK-COUNT-4: store
; CHECK: [[STATUS:%.*]] = call i32 @__tandem_printf(ptr addrspace(2) %format, ptr addrspace(2) @printf.shapes, ptr [[VALUES]])
; CHECK: ret i32 [[STATUS]]
define i32 @show(ptr addrspace(2) %format, i32 %number, <2 x float> %pair, ptr addrspace(2) %text) {
  %status = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format, i32 %number, <2 x float> %pair, ptr addrspace(2) %text)
  ret i32 %status
}
