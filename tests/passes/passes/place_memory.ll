; PASSES: tandem-narrow-addresses,tandem-place-memory,early-cse,adce

; Element k of all slots lies together.
; CHECK-DAG: [[COUNT:%.*]] = call i32 @tandem.slot_count()
; CHECK-DAG: mul i32 %k, [[COUNT]]
; CHECK-DAG: @tandem.arena()
; CHECK-DAG: getelementptr [4 x i8]
; NOWHERE: alloca
define void @interleaved(i32 %k) {
  %table = alloca [8 x i32]
  %at = getelementptr i32, ptr %table, i32 %k
  store i32 7, ptr %at
  ret void
}

; An array whose address escapes stays in one piece.
; CHECK: [[OWN:%.*]] = getelementptr [32 x i8]
; CHECK: store ptr [[OWN]], ptr %out
define void @escapes(ptr %out) {
  %table = alloca [8 x i32]
  store ptr %table, ptr %out
  ret void
}

; So does one with a word at any byte.
; CHECK: getelementptr [32 x i8]
define void @unaligned(i32 %k) {
  %table = alloca [32 x i8], align 4
  %at = getelementptr i8, ptr %table, i32 %k
  store i32 7, ptr %at
  ret void
}

; A callee steps through its caller's interleaved array by whole rows of slots.
; CHECK: define private void @set
; CHECK: [[COUNT:%.*]] = call i32 @tandem.slot_count()
; CHECK: mul i32 %k, [[COUNT]]
; CHECK: define void @kernel
; CHECK: getelementptr [4 x i8]
define private void @set(ptr %p, i32 %k) {
  %at = getelementptr i32, ptr %p, i32 %k
  store i32 7, ptr %at
  ret void
}
define void @kernel(i32 %k) {
  %table = alloca [8 x i32]
  call void @set(ptr %table, i32 %k)
  ret void
}

; One array that escapes keeps all that share a parameter with it in one piece.
; CHECK: define private void @set
; CHECK-NOT: slot_count
; CHECK: define void @kernel
; CHECK-DAG: getelementptr [32 x i8]
; CHECK-DAG: getelementptr [16 x i8]
define private void @set(ptr %p, i32 %k) {
  %at = getelementptr i32, ptr %p, i32 %k
  store i32 7, ptr %at
  ret void
}
define void @kernel(i32 %k, ptr %out) {
  %one = alloca [8 x i32]
  %two = alloca [4 x i32]
  store ptr %two, ptr %out
  call void @set(ptr %one, i32 %k)
  call void @set(ptr %two, i32 %k)
  ret void
}

; So does a pointer that is passed into the middle of a word.
; CHECK: define void @kernel
; CHECK: getelementptr [32 x i8]
define private void @set(ptr %p) {
  store i32 7, ptr %p, align 1
  ret void
}
define void @kernel() {
  %table = alloca [8 x i32]
  %at = getelementptr i8, ptr %table, i64 2
  call void @set(ptr %at)
  ret void
}

; Local variables lie one after another, and a large one on a cache line.
; PASSES: tandem-place-memory
; CHECK: local bytes: 128
; CHECK: @tandem.local_memory()
; CHECK: getelementptr i8, ptr addrspace(3) {{%[^ ,)]+}}, i64 64
; NOWHERE: @flag
; NOWHERE: @words
@flag = internal addrspace(3) global i8 undef
@words = internal addrspace(3) global [16 x i32] undef, align 4
define void @local() "report" {
  store i8 1, ptr addrspace(3) @flag
  store i32 1, ptr addrspace(3) @words
  ret void
}

; What needs more alignment than the driver gives is moved up at run time.
; PASSES: tandem-place-memory
; CHECK: and i64 {{%[^ ,)]+}}, 4095
@page = internal addrspace(3) global i32 undef, align 4096
define void @aligned() {
  store i32 1, ptr addrspace(3) @page
  ret void
}
