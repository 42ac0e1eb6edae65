; PASSES: tandem-ptx

; The next work-item's value is read after our own is stored.
; CHECK: st.volatile.shared
; CHECK: ld.volatile.shared
define void @in_step(ptr addrspace(1) %out, ptr addrspace(3) %shared) "group-size"="64" {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(3) %shared, i64 %id
  store i32 1, ptr addrspace(3) %own
  %next = getelementptr i32, ptr addrspace(3) %own, i64 1
  %word = load i32, ptr addrspace(3) %next
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; CHECK: ld.shared
; NOWHERE: volatile
define void @after_barrier(ptr addrspace(1) %out, ptr addrspace(3) %shared) "group-size"="64" {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(3) %shared, i64 %id
  store i32 1, ptr addrspace(3) %own
  call void @__tandem_barrier()
  %next = getelementptr i32, ptr addrspace(3) %own, i64 1
  %word = load i32, ptr addrspace(3) %next
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; CHECK: ld.shared
; NOWHERE: volatile
define void @own_row(ptr addrspace(1) %out, ptr addrspace(3) %shared) "group-size"="64" {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr [4 x i32], ptr addrspace(3) %shared, i64 %id
  store i32 1, ptr addrspace(3) %own
  %next = getelementptr i32, ptr addrspace(3) %own, i64 1
  %word = load i32, ptr addrspace(3) %next
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; A lock in local memory concerns only the block.
; CHECK: fence.acq_rel.cta
; NOWHERE: fence.acq_rel.gpu
define void @local_lock(ptr addrspace(1) %count, ptr addrspace(3) %lock) {
  br label %wait
wait:
  %old = atomicrmw xchg ptr addrspace(3) %lock, i32 1 monotonic
  %is_taken = icmp ne i32 %old, 0
  br i1 %is_taken, label %wait, label %inside
inside:
  atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  store volatile i32 0, ptr addrspace(3) %lock
  ret void
}

; CHECK: fence.acq_rel.gpu
; NOWHERE: fence.acq_rel.cta
define void @global_lock(ptr addrspace(1) %lock) {
  br label %wait
wait:
  %old = atomicrmw xchg ptr addrspace(1) %lock, i32 1 monotonic
  %is_taken = icmp ne i32 %old, 0
  br i1 %is_taken, label %wait, label %inside
inside:
  store volatile i32 0, ptr addrspace(1) %lock
  ret void
}

; CHECK: fence.acq_rel.cta
declare void @__tandem_group_fence()
define void @group_is_block(ptr addrspace(3) %shared) {
  store i32 1, ptr addrspace(3) %shared
  call void @__tandem_group_fence()
  ret void
}

; CHECK: fence.acq_rel.gpu
declare void @__tandem_group_fence()
define void @group_is_unknown(ptr addrspace(1) %a) {
  store i32 1, ptr addrspace(1) %a
  call void @__tandem_group_fence()
  ret void
}

; The rounds of a tree keep their stores.
; CHECK-COUNT-3: st.volatile.shared
define void @tree(ptr addrspace(3) %shared) "group-size"="64" {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(3) %shared, i64 %id
  br label %round
round:
  %step = phi i64 [ 4, %0 ], [ %half, %round ]
  %other = getelementptr i32, ptr addrspace(3) %own, i64 %step
  %a = load i32, ptr addrspace(3) %own
  %b = load i32, ptr addrspace(3) %other
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(3) %own
  %half = lshr i64 %step, 1
  %goes_on = icmp ne i64 %half, 0
  br i1 %goes_on, label %round, label %end
end:
  ret void
}
