; PASSES: tandem-describe-parameters

; The usual variant takes buffers to be small and distinct.
; CHECK: ptr addrspace(1) noundef "tandem-argument" "tandem-distinct" "tandem-small" %a, i32 noundef %n
define void @usual(ptr addrspace(1) %a, i32 %n) {
  ret void
}

; The general one assumes that of local memory alone, and trusts no `restrict`.
; CHECK: (ptr addrspace(1) noundef "tandem-argument" %a, ptr addrspace(3) noundef "tandem-argument" "tandem-distinct" "tandem-small" %b)
define void @general(ptr addrspace(1) noalias %a, ptr addrspace(3) %b) "general" {
  ret void
}

; A known word replaces its argument, and no other.
; PASSES: tandem-fold-known-words
; CHECK: sub i32 18, %n
define i32 @known(i32 %sampler, i32 %n) "known-offset"="0" "known-word"="18" {
  %r = sub i32 %sampler, %n
  ret i32 %r
}

; A buffer's content is no argument.
; UNCHANGED
; PASSES: tandem-fold-known-words
define i32 @content(ptr addrspace(1) %at) "known-offset"="0" "known-word"="18" {
  %v = load i32, ptr addrspace(1) %at
  ret i32 %v
}

; Buffers are read, written, both or neither, whatever leads to the access.
; PASSES: tandem-define-argument-uses
; CHECK: @tandem.uses = {{.*}}c"\01\02\03\00"
define void @uses(ptr addrspace(1) %a, ptr addrspace(1) %out, ptr addrspace(1) %both, ptr addrspace(1) %neither) {
  %at = getelementptr i32, ptr addrspace(1) %a, i64 1
  %v = load i32, ptr addrspace(1) %at
  store i32 %v, ptr addrspace(1) %out
  atomicrmw add ptr addrspace(1) %both, i32 1 monotonic
  %none = icmp eq ptr addrspace(1) %neither, null
  ret void
}

; An address that is stored may be used for anything.
; PASSES: tandem-define-argument-uses
; CHECK: @tandem.uses = {{.*}}c"\03\02"
define void @escapes(ptr addrspace(1) %a, ptr addrspace(1) %out) {
  store ptr addrspace(1) %a, ptr addrspace(1) %out
  ret void
}

; A copy reads one buffer and writes either of two.
; PASSES: tandem-define-argument-uses
; CHECK: @tandem.uses = {{.*}}c"\01\02\02\03"
define void @copy(ptr addrspace(1) %from, ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %c) {
  %to = select i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 8, i1 false)
  ret void
}

; A callee is looked into.
; PASSES: tandem-define-argument-uses
; CHECK: @tandem.uses = {{.*}}c"\01\02"
define private void @move(ptr addrspace(1) %at, ptr addrspace(1) %to) {
  %v = load i32, ptr addrspace(1) %at
  store i32 %v, ptr addrspace(1) %to
  ret void
}
define void @kernel(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  call void @move(ptr addrspace(1) %a, ptr addrspace(1) %b)
  ret void
}
