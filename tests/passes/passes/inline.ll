; PASSES: tandem-inline

; A small function is inlined and goes.
; CHECK: mul i32 %n, %n
; NOWHERE: @square
define private i32 @square(i32 %x) {
  %r = mul i32 %x, %x
  ret i32 %r
}
define void @kernel(ptr %p, i32 %n) {
  %r = call i32 @square(i32 %n)
  store i32 %r, ptr %p
  ret void
}

; A `noinline` function stays a call, with its own small callees inlined.
; CHECK: define private void @outer
; CHECK: store i32 1
; CHECK: call void @outer
; NOWHERE: @inner
define private void @inner(ptr %p) {
  store i32 1, ptr %p
  ret void
}
define private void @outer(ptr %p) noinline {
  call void @inner(ptr %p)
  ret void
}
define void @kernel(ptr %p) {
  call void @outer(ptr %p)
  ret void
}

; A function whose second copy would add much, once unrolled, stays a call.
; CHECK-COUNT-2: call void @long
; NOWHERE: @short
define private void @long(ptr %p) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %k, ptr %p
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, 2000
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
define private void @short() {
  ret void
}
define void @kernel(ptr %p) {
  call void @long(ptr %p)
  call void @long(ptr %p)
  call void @short()
  ret void
}
!0 = distinct !{!0, !{!"llvm.loop.unroll.enable"}}

; With one call, it adds nothing.
; CHECK: define void @kernel
; NOWHERE: @long
define private void @long(ptr %p) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %k, ptr %p
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, 2000
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
define void @kernel(ptr %p) {
  call void @long(ptr %p)
  ret void
}
!0 = distinct !{!0, !{!"llvm.loop.unroll.enable"}}

; A barrier belongs in the kernel, however deep it lies.
; CHECK: call void @__tandem_barrier
; NOWHERE: @outer
; NOWHERE: @inner
define private void @inner() noinline {
  call void @__tandem_barrier()
  ret void
}
define private void @outer() noinline {
  call void @inner()
  ret void
}
define void @kernel() {
  call void @outer()
  ret void
}

; So does a sub-group function.
; CHECK: call i64 @__tandem_sub_group_ballot
; NOWHERE: @vote
define private void @vote() noinline {
  call i64 @__tandem_sub_group_ballot(i1 true)
  ret void
}
define void @kernel() {
  call void @vote()
  ret void
}

; So does an access by which an item may wait.
; CHECK: load volatile
; NOWHERE: @watch
define private i32 @watch(ptr addrspace(1) %p) noinline {
  %v = load volatile i32, ptr addrspace(1) %p
  ret i32 %v
}
define void @kernel(ptr addrspace(1) %p) {
  call i32 @watch(ptr addrspace(1) %p)
  ret void
}

; An atomic whose result is unused waits for nobody, though its builtin returns one.
; CHECK: atomicrmw add
; CHECK: call void @count
; NOWHERE: @atomic_inc
define internal i32 @atomic_inc(ptr addrspace(1) %p) {
  %v = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret i32 %v
}
define private void @count(ptr addrspace(1) %p) noinline {
  call i32 @atomic_inc(ptr addrspace(1) %p)
  ret void
}
define void @kernel(ptr addrspace(1) %p) {
  call void @count(ptr addrspace(1) %p)
  ret void
}

; A builtin never stays a call.
; CHECK: store i32 1
; NOWHERE: @builtin
define internal void @builtin(ptr %p) noinline {
  store i32 1, ptr %p
  ret void
}
define void @kernel(ptr %p) {
  call void @builtin(ptr %p)
  ret void
}

; Nor does a function that takes a record in registers.
; CHECK: store { i32, i32 }
; NOWHERE: @put
define private void @put(ptr %p, { i32, i32 } %pair) noinline {
  store { i32, i32 } %pair, ptr %p
  ret void
}
define void @kernel(ptr %p) {
  call void @put(ptr %p, { i32, i32 } zeroinitializer)
  ret void
}

; Checked code has no calls.
; CHECK: store i32 1
; NOWHERE: @put
define private void @put(ptr %p) noinline {
  store i32 1, ptr %p
  ret void
}
define void @kernel(ptr %p) "checked" {
  call void @put(ptr %p)
  ret void
}
