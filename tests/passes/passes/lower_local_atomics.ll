; PASSES: tandem-lower-local-atomics

; One thread runs the group, so an update is a load and a store.
; CHECK: load i32
; CHECK: add i32
; CHECK: store i32
define void @update(ptr addrspace(3) %p) {
  atomicrmw add ptr addrspace(3) %p, i32 1 seq_cst
  ret void
}

; An exchange is a select.
; CHECK: select
; NOWHERE: cmpxchg
define void @exchange(ptr addrspace(3) %p) {
  cmpxchg ptr addrspace(3) %p, i32 0, i32 1 seq_cst seq_cst
  ret void
}

; Other threads see global memory, and a generic pointer may lead there.
; UNCHANGED
define void @shared(ptr addrspace(1) %p, ptr addrspace(4) %q) {
  atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  atomicrmw add ptr addrspace(4) %q, i32 1 monotonic
  ret void
}
