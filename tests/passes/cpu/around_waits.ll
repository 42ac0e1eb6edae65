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

; A loop that waits lets the rest of the group have a turn, every 64 rounds.
; PASSES: tandem-add-yields
; CHECK-DAG: and i32 {{%[^ ,)]+}}, 63
; CHECK-DAG: call void @tandem.yield()
define void @turns(ptr %p) {
  br label %loop
loop:
  %v = load volatile i1, ptr %p
  br i1 %v, label %loop, label %done
done:
  ret void
}

; Other loops keep the thread.
; UNCHANGED
; PASSES: tandem-add-yields
define void @counted(i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A kernel that cannot tell who is in its group yields all the same.
; PASSES: tandem-..add-yields
; CHECK: call void @tandem.yield()
define void @alone(ptr addrspace(1) %p) {
  br label %loop
loop:
  %v = load volatile i1, ptr addrspace(1) %p
  br i1 %v, label %loop, label %done
done:
  ret void
}

; Lanes that yield apart meet again for a collective.
; PASSES: tandem-..separate-collectives
; CHECK: @tandem.meet()
; CHECK-NEXT: @tandem.ballot
; CHECK-NEXT: @tandem.yield()
define void @apart(ptr addrspace(1) %p) "sub-group-size"="8" {
  br label %loop
loop:
  %v = load volatile i1, ptr addrspace(1) %p
  br i1 %v, label %loop, label %done
done:
  call i64 @__tandem_sub_group_ballot(i1 true)
  ret void
}

; Lanes that leave their loop together were written to run in step.
; PASSES: tandem-..separate-collectives
; CHECK: @tandem.yield()
; NOWHERE: @tandem.meet
define void @within(ptr addrspace(1) %p) "sub-group-size"="8" {
  br label %loop
loop:
  %v = load volatile i1, ptr addrspace(1) %p
  %votes = call i64 @__tandem_sub_group_ballot(i1 %v)
  %any = icmp ne i64 %votes, 0
  br i1 %any, label %loop, label %done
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
