; PASSES: tandem-fence-waits

; What a lock guards stays between its fences.
; CHECK: done:
; CHECK-NEXT: fence acquire
; CHECK-NEXT: store i32 1
; CHECK-NEXT: fence release
; CHECK-NEXT: atomicrmw xchg
define void @lock(ptr %lock, ptr %p) {
  br label %loop
loop:
  %old = atomicrmw xchg ptr %lock, i32 1 monotonic
  %held = icmp ne i32 %old, 0
  br i1 %held, label %loop, label %done
done:
  store i32 1, ptr %p
  atomicrmw xchg ptr %lock, i32 0 monotonic
  ret void
}

; Code that waits is cut off from a collective, which needs its lanes in step.
; PASSES: tandem-separate-collectives
; CHECK: call void @tandem.barrier()
; CHECK-NEXT: @tandem.ballot
; CHECK-NEXT: call void @tandem.barrier()
define void @apart(ptr %p) {
  br label %loop
loop:
  %v = load volatile i1, ptr %p
  br i1 %v, label %loop, label %done
done:
  call i64 @tandem.ballot(i1 true)
  ret void
}

; A loop that holds the collective was written for lanes in step.
; UNCHANGED
; PASSES: tandem-separate-collectives
define void @within(ptr %p) {
  br label %loop
loop:
  %v = load volatile i1, ptr %p
  call i64 @tandem.ballot(i1 %v)
  br i1 %v, label %loop, label %done
done:
  ret void
}

; Without a wait, a collective stays in its region.
; UNCHANGED
; PASSES: tandem-separate-collectives
define void @alone() {
  call i64 @tandem.ballot(i1 true)
  ret void
}

; What an item reads under a lock is its own. After the barrier, all read the same again.
; PASSES: tandem-unshare-guarded-loads
; CHECK: %own = load volatile
; CHECK: %same = load i32
define void @guarded(ptr %lock, ptr %p) {
  br label %loop
loop:
  %v = load volatile i1, ptr %lock
  br i1 %v, label %loop, label %done
done:
  %own = load i32, ptr %p
  call void @tandem.barrier()
  %same = load i32, ptr %p
  ret void
}

; Without a barrier, nothing crosses one.
; UNCHANGED
; PASSES: tandem-unshare-guarded-loads
define void @unguarded(ptr %lock, ptr %p) {
  br label %loop
loop:
  %v = load volatile i1, ptr %lock
  br i1 %v, label %loop, label %done
done:
  %own = load i32, ptr %p
  ret void
}
