; PASSES: tandem-lower-printf

; The host gets the shapes of a 32-bit integer, two floats and a pointer, and each value in 64 bits.
; CHECK: @printf.shapes = {{.*}} c"\01 \01\02 \02\03@\01\00\00\00"
; CHECK: [[VALUES:%.*]] = alloca [4 x i64]
; CHECK-DAG: zext i32 %number to i64
; CHECK-DAG: fpext float {{.*}} to double
; CHECK-DAG: fpext float {{.*}} to double
; CHECK-DAG: ptrtoint ptr addrspace(2) %text to i64
; CHECK: [[STATUS:%.*]] = call i32 @__tandem_printf(ptr addrspace(2) %format, ptr addrspace(2) @printf.shapes, ptr [[VALUES]])
; CHECK: ret i32 [[STATUS]]
declare i32 @printf(ptr addrspace(2), ...)
define i32 @show(ptr addrspace(2) %format, i32 %number, <2 x float> %pair, ptr addrspace(2) %text) {
  %status = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format, i32 %number, <2 x float> %pair, ptr addrspace(2) %text)
  ret i32 %status
}

; The list ends at an argument that no conversion can print.
; CHECK: @printf.shapes = {{.*}} [3 x i8] zeroinitializer
; NOWHERE: store
declare i32 @printf(ptr addrspace(2), ...)
define void @too_wide(ptr addrspace(2) %format, i128 %wide) {
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format, i128 %wide, i32 1)
  ret void
}

; A program's own printf is an ordinary function.
; UNCHANGED
define i32 @printf(i32 %n) {
  ret i32 %n
}
define void @own() {
  call i32 @printf(i32 1)
  ret void
}
