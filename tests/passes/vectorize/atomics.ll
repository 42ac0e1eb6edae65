; PASSES: tandem-widen-as-marked,adce

; Additions to one address are one for all parts, and inactive lanes add nothing.
; CHECK: select <4 x i1> {{.*}}, <4 x i32> zeroinitializer
; CHECK: @llvm.vector.reduce.add.v8i32
; CHECK: atomicrmw add
; NOWHERE: atomicrmw
define void @counter(ptr %p) "parts"="2" "partial" {
  atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

; Each lane gets what it would have seen in its turn.
; CHECK: atomicrmw add
; CHECK: <i32 0, i32 1, i32 2, i32 3>
; NOWHERE: atomicrmw
; NOWHERE: cttz
define void @tickets(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %old = atomicrmw add ptr %a, i32 1 monotonic
  store i32 %old, ptr %at
  ret void
}

; A maximum whose result is unused is combined too.
; CHECK: @llvm.vector.reduce.smax
; CHECK: atomicrmw max
define void @maximum(ptr %p) {
  %x = call i32 @tandem.global_id.i32(i32 0)
  atomicrmw max ptr %p, i32 %x monotonic
  ret void
}

; With its result in use, it runs lane by lane.
; CHECK: @llvm.cttz
; CHECK: atomicrmw max
; NOWHERE: reduce
define void @used_maximum(ptr %a) {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %old = atomicrmw max ptr %a, i32 %x monotonic
  store i32 %old, ptr %at
  ret void
}

; Floats are added in order, within one exchange.
; CHECK: call float @llvm.vector.reduce.fadd
; CHECK: cmpxchg
define void @floats(ptr %p) {
  atomicrmw fadd ptr %p, float 1.0 monotonic
  ret void
}

; An update that orders memory is not combined.
; CHECK: phi i32 [ 15,
; CHECK: atomicrmw add
; NOWHERE: reduce
define void @ordered(ptr %p) {
  atomicrmw add ptr %p, i32 1 seq_cst
  ret void
}

; Nor are those of different addresses.
; CHECK: @llvm.cttz
; CHECK: atomicrmw add
; NOWHERE: reduce
define void @apart(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  atomicrmw add ptr %at, i32 1 monotonic
  ret void
}

; In local memory they are too cheap for a loop.
; CHECK-COUNT-4: atomicrmw add
; NOWHERE: cttz
define void @local(ptr addrspace(3) %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr addrspace(3) %a, i64 %i
  atomicrmw add ptr addrspace(3) %at, i32 1 monotonic
  ret void
}

; Each item calls the host, even with the same arguments.
; CHECK: phi i32 [ 15,
; CHECK: call i32 @host(i32 1)
define void @calls_out() {
  call i32 @host(i32 1)
  ret void
}

; And makes its own volatile access.
; CHECK: phi i32 [ 15,
; CHECK: store volatile i32 1
define void @each(ptr %p) {
  store volatile i32 1, ptr %p
  ret void
}
