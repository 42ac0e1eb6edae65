; PASSES: tandem-narrow-addresses,adce

; The extension goes, and the constant becomes a displacement.
; CHECK: [[OFFSET:%.*]] = call i64 @tandem.offset(i32 %i)
; CHECK: [[BASE:%.*]] = getelementptr [4 x i8], ptr addrspace(1) %a, i64 [[OFFSET]]
; CHECK: getelementptr i8, ptr addrspace(1) [[BASE]], i64 -4
define void @small_buffer(ptr addrspace(1) "tandem-small" %a, i32 %i) {
  %before = add i32 %i, -1
  %index = zext i32 %before to i64
  %bytes = shl i64 %index, 2
  %at = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
  store i32 0, ptr addrspace(1) %at
  ret void
}

; Any buffer may pass 2 GiB.
; UNCHANGED
define void @any_buffer(ptr addrspace(1) %a, i32 %n) {
  %i = zext i32 %n to i64
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 0, ptr addrspace(1) %at
  ret void
}

; So may a choice of which one is large.
; UNCHANGED
define void @either(ptr addrspace(1) "tandem-small" %small, ptr addrspace(1) %large, i1 %c, i64 %i) {
  %a = select i1 %c, ptr addrspace(1) %small, ptr addrspace(1) %large
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 0, ptr addrspace(1) %at
  ret void
}

; With 32-bit addresses, every buffer is small.
; CHECK: call i32 @tandem.offset(i32 %i)
target datalayout = "p:32:32"
define void @short_addresses(ptr addrspace(1) %a, i32 %i) {
  %at = getelementptr i32, ptr addrspace(1) %a, i32 %i
  store i32 0, ptr addrspace(1) %at
  ret void
}

; A byte wraps at 256, so its addition stays inside.
; CHECK: %next = add i8 %i, 1
; CHECK: zext i8 %next
; CHECK: @tandem.offset
define void @byte_index(ptr addrspace(3) %a, i8 %i) {
  %next = add i8 %i, 1
  %index = zext i8 %next to i64
  %at = getelementptr i32, ptr addrspace(3) %a, i64 %index
  store i32 0, ptr addrspace(3) %at
  ret void
}

; Two indices become one, in units of their common factor.
; CHECK: [[ROW:%.*]] = mul i32 %y, 10
; CHECK: [[SUM:%.*]] = add i32 {{.*}}[[ROW]]
; CHECK: @tandem.offset(i32 [[SUM]])
; CHECK: getelementptr [4 x i8]
define void @rows(ptr addrspace(3) %a, i32 %x, i32 %y) {
  %at = getelementptr [10 x i32], ptr addrspace(3) %a, i32 %y, i32 %x
  store i32 0, ptr addrspace(3) %at
  ret void
}

; A large constant stays in the index, which may wrap to make up for it.
; CHECK: [[SUM:%.*]] = add i32 %i, 1000000000
; CHECK: @tandem.offset(i32 [[SUM]])
define void @far(ptr addrspace(3) %a, i32 %i) {
  %sum = add i32 %i, 1000000000
  %at = getelementptr i8, ptr addrspace(3) %a, i32 %sum
  store i8 0, ptr addrspace(3) %at
  ret void
}

; A sign extension that is written as shifts goes too, for an atomic as well.
; CHECK: @tandem.offset
; CHECK: atomicrmw
; NOWHERE: ashr
define void @shifted(ptr addrspace(1) "tandem-small" %a, i64 %n) {
  %high = shl i64 %n, 32
  %i = ashr i64 %high, 32
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  atomicrmw add ptr addrspace(1) %at, i32 1 monotonic
  ret void
}
