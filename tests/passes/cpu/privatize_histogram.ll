; PASSES: tandem-..privatize-histogram

; Additions whose results are unused go to a table, and beyond that to the buffer.
; CHECK: atomicrmw add ptr addrspace(3)
; CHECK: icmp uge
; CHECK: atomicrmw add ptr addrspace(1)
define void @bins(ptr addrspace(1) %a, ptr addrspace(1) %bins) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %v
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

; The entry clears the table first, and adds it to the buffer last.
; PASSES: tandem-..define-entry
; CHECK: local bytes: 32772
; CHECK: @tandem.entry
; CHECK: @llvm.memset
; CHECK: atomicrmw add ptr %
define void @merged(ptr addrspace(1) %a, ptr addrspace(1) %bins) "report" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %v
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

; Not if the result is used.
; CHECK: @kernel
; NOWHERE: local_memory
define void @used(ptr addrspace(1) %a, ptr addrspace(1) %bins) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %v
  %old = atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store i32 %old, ptr addrspace(1) %at
  ret void
}

; Not if the kernel also reads the buffer.
; CHECK: @kernel
; NOWHERE: local_memory
define void @read(ptr addrspace(1) %a) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %bin = getelementptr i32, ptr addrspace(1) %a, i32 %v
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

; Not if another buffer may be the same.
; CHECK: @kernel
; NOWHERE: local_memory
define void @overlap(ptr addrspace(1) %a, ptr addrspace(1) %bins) "general" "triple"="armv7a-linux-gnueabihf" "cpu"="cortex-a9" {
  %i = call i32 @tandem.global_id.i32(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i32 %i
  %v = load i32, ptr addrspace(1) %at
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %v
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

; Not if a release could show that they are late.
; CHECK: @kernel
; NOWHERE: local_memory
define void @released(ptr addrspace(1) %a, ptr addrspace(1) %bins) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %v
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store atomic i32 1, ptr addrspace(1) %a release, align 4
  ret void
}

; Not for one counter, whose additions are combined in registers.
; CHECK: @kernel
; NOWHERE: local_memory
define void @counter(ptr addrspace(1) %count) {
  atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  ret void
}
