; PASSES: tandem-narrow-addresses,tandem-place-private-memory,tandem-place-local-variables,tandem-lower-local-atomics,adce
@flag = internal addrspace(3) global i8 undef
@words = internal addrspace(3) global [4 x i32] undef, align 4

; CHECK-NOT: @words
; CHECK-LABEL: @kernel
; CHECK-NOT: alloca
; CHECK: call ptr addrspace(3) @tandem.local_memory()
; Element i of all slots lies together.
; CHECK: [[COUNT:%.*]] = call i32 @tandem.slot_count()
; CHECK: mul i32 {{.*}}, [[COUNT]]
; CHECK-NOT: atomicrmw
; CHECK: ret void
define void @kernel(i32 %i) {
  %table = alloca [8 x i32], align 4
  %element = getelementptr i32, ptr %table, i32 %i
  store i32 7, ptr %element, align 4
  store i8 1, ptr addrspace(3) @flag
  %old = atomicrmw add ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @words, i64 8), i32 1 monotonic
  ret void
}
