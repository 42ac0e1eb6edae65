; PASSES: tandem-ptx

; A thread of a short kernel runs four work-items, and at the range's edge one.
; CHECK: ignores groups: true
; CHECK: blocks at once: 4
; CHECK: .maxntid 256
; CHECK-COUNT-5: st.global
; NOWHERE: st.global
define void @short(ptr addrspace(1) %a) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; A group that is seen is the block. Local memory starts past null.
; CHECK: ignores groups: false
; CHECK: blocks at once: 1
; CHECK: local bytes: {{[1-9]}}
; CHECK: .reqntid 64, 1, 1
; CHECK: barrier.sync 0
; CHECK: ld.shared.b32 {{.*}}+128]
@shared = internal addrspace(3) global [64 x i32] undef
define void @cooperating(ptr addrspace(1) %a) "group-size"="64" {
  %i = call i64 @_Z12get_local_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(3) @shared, i64 %i
  %number = trunc i64 %i to i32
  store i32 %number, ptr addrspace(3) %at
  call void @__tandem_barrier()
  %first = load i32, ptr addrspace(3) @shared
  store i32 %first, ptr addrspace(1) %a
  ret void
}

; CHECK: blocks at once: 1
; CHECK: walks columns: true
define void @transposing(ptr addrspace(1) %a, i64 %height) {
  %x = call i64 @_Z13get_global_idj(i32 0)
  %y = call i64 @_Z13get_global_idj(i32 1)
  %column = mul i64 %x, %height
  %i = add i64 %column, %y
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; CHECK: walks columns: false
define void @by_rows(ptr addrspace(1) %a, i64 %width) {
  %x = call i64 @_Z13get_global_idj(i32 0)
  %y = call i64 @_Z13get_global_idj(i32 1)
  %row = mul i64 %y, %width
  %i = add i64 %row, %x
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; A histogram is tallied in local memory.
; CHECK: local bytes: 16384
; CHECK: atom.shared.add.u32
define void @histogram(ptr addrspace(1) %bins) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %bin = and i64 %i, 255
  %at = getelementptr i32, ptr addrspace(1) %bins, i64 %bin
  atomicrmw add ptr addrspace(1) %at, i32 1 monotonic
  ret void
}

; Not if a sum is read,
; CHECK: blocks at once: 1
; NOWHERE: shared.add
define void @ticket(ptr addrspace(1) %counter, ptr addrspace(1) %out) {
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  store i32 %old, ptr addrspace(1) %out
  ret void
}

; nor if another buffer could be the same.
; CHECK: blocks at once: 1
; NOWHERE: shared.add
define void @overlapping(ptr addrspace(1) %bins, ptr addrspace(1) %in) "general" {
  %term = load i32, ptr addrspace(1) %in
  atomicrmw add ptr addrspace(1) %bins, i32 %term monotonic
  ret void
}

; A division of doubles is a call, so the loads of several work-items could not overlap.
; CHECK: blocks at once: 1
; CHECK: div.rn.f64
define void @dividing(ptr addrspace(1) %a, double %x) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr double, ptr addrspace(1) %a, i64 %i
  %old = load double, ptr addrspace(1) %at
  %new = fdiv double %old, %x
  store double %new, ptr addrspace(1) %at
  ret void
}
