; PASSES: tandem-..define-private-sums

; A buffer qualifies if the results of its additions are unused.
; CHECK: @tandem.sums = constant [2 x i8] c"\00\04"
define void @bins(ptr addrspace(1) %a, ptr addrspace(1) %bins) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %v
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

; An addition is atomic only where its address has no tag.
; PASSES: tandem-..lower-private-sums
; CHECK: and i64 {{.*}}, 1
; CHECK: store i32
; CHECK: atomicrmw add
define void @tagged(ptr addrspace(1) %a, ptr addrspace(1) %bins) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %v
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

; Not if the result is used.
; CHECK: @kernel
; NOWHERE: tandem.sums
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
; NOWHERE: tandem.sums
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
; NOWHERE: tandem.sums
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
; NOWHERE: tandem.sums
define void @released(ptr addrspace(1) %a, ptr addrspace(1) %bins) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %v
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store atomic i32 1, ptr addrspace(1) %a release, align 4
  ret void
}
