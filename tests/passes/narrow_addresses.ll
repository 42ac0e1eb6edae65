; PASSES: tandem-narrow-addresses,adce

; The extension goes, and the constant becomes a displacement.
; CHECK-LABEL: @small_buffer
; CHECK: [[OFFSET:%.*]] = call i64 @tandem.offset(i32 %i)
; CHECK: [[BASE:%.*]] = getelementptr [4 x i8], ptr addrspace(1) %a, i64 [[OFFSET]]
; CHECK: getelementptr i8, ptr addrspace(1) [[BASE]], i64 -4
define float @small_buffer(ptr addrspace(1) "tandem-small" %a, i32 %i) {
  %before = add i32 %i, -1
  %index = zext i32 %before to i64
  %bytes = shl i64 %index, 2
  %address = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
  %value = load float, ptr addrspace(1) %address
  ret float %value
}

; CHECK-LABEL: @any_buffer
; CHECK-NOT: tandem.offset
; CHECK: zext i32 %i to i64
define float @any_buffer(ptr addrspace(1) %a, i32 %i) {
  %index = zext i32 %i to i64
  %address = getelementptr float, ptr addrspace(1) %a, i64 %index
  %value = load float, ptr addrspace(1) %address
  ret float %value
}

; A byte wraps at 256, so its addition must stay inside.
; CHECK-LABEL: @byte_index
; CHECK: %next = add i8 %i, 1
; CHECK: zext i8 %next
define float @byte_index(ptr addrspace(3) %a, i8 %i) {
  %next = add i8 %i, 1
  %index = zext i8 %next to i64
  %address = getelementptr float, ptr addrspace(3) %a, i64 %index
  %value = load float, ptr addrspace(3) %address
  ret float %value
}
