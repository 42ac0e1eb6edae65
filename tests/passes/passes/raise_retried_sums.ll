; PASSES: tandem-raise-retried-sums,simplifycfg,adce

; The result of each exchange is the next guess.
; CHECK: atomicrmw fadd ptr addrspace(1) %p, float %x monotonic
; NOWHERE: cmpxchg
define void @carried(ptr addrspace(1) %p, float %x) {
start:
  %first = load i32, ptr addrspace(1) %p
  br label %retry
retry:
  %guess = phi i32 [ %first, %start ], [ %found, %retry ]
  %old = bitcast i32 %guess to float
  %sum = fadd float %x, %old
  %new = bitcast float %sum to i32
  %outcome = cmpxchg ptr addrspace(1) %p, i32 %guess, i32 %new monotonic monotonic
  %found = extractvalue { i32, i1 } %outcome, 0
  %done = icmp eq i32 %guess, %found
  br i1 %done, label %end, label %retry
end:
  ret void
}

; Each round reads again.
; CHECK: atomicrmw fsub
; NOWHERE: load
define void @reread(ptr addrspace(3) %p, double %x) {
start:
  br label %retry
retry:
  %old = load volatile double, ptr addrspace(3) %p
  %guess = bitcast double %old to i64
  %sum = fsub double %old, %x
  %new = bitcast double %sum to i64
  %outcome = cmpxchg ptr addrspace(3) %p, i64 %guess, i64 %new monotonic monotonic
  %done = extractvalue { i64, i1 } %outcome, 1
  br i1 %done, label %end, label %retry
end:
  ret void
}

; The term depends on the guess.
; UNCHANGED
define void @growth(ptr addrspace(1) %p) {
start:
  br label %retry
retry:
  %guess = load volatile i32, ptr addrspace(1) %p
  %old = bitcast i32 %guess to float
  %term = fmul float %old, 0.5
  %sum = fadd float %old, %term
  %new = bitcast float %sum to i32
  %outcome = cmpxchg ptr addrspace(1) %p, i32 %guess, i32 %new monotonic monotonic
  %done = extractvalue { i32, i1 } %outcome, 1
  br i1 %done, label %end, label %retry
end:
  ret void
}
