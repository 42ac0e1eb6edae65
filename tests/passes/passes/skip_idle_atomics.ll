; PASSES: tandem-skip-idle-atomics

; If the minimum is already there, the load gives the result.
; CHECK: [[SEEN:%[^ ]+]] = load i32
; CHECK: br i1
; CHECK: [[FOUND:%[^ ]+]] = atomicrmw min
; CHECK: phi i32 [ [[FOUND]], {{.*}} [ [[SEEN]],
define spir_kernel void @minimum(ptr addrspace(1) %p, ptr addrspace(1) %out, i32 %v) {
  %old = atomicrmw min ptr addrspace(1) %p, i32 %v monotonic
  store i32 %old, ptr addrspace(1) %out
  ret void
}

; One reads, one orders other accesses, and one collects bits.
; UNCHANGED
define spir_kernel void @others(ptr addrspace(1) %p, ptr addrspace(1) %out, i32 %v) {
  %read = atomicrmw or ptr addrspace(1) %p, i32 0 monotonic
  store i32 %read, ptr addrspace(1) %out
  atomicrmw max ptr addrspace(1) %p, i32 %v release
  atomicrmw or ptr addrspace(1) %p, i32 %v monotonic
  ret void
}

; After a fence, even an idle update publishes what came before.
; UNCHANGED
define spir_kernel void @fenced(ptr addrspace(1) %p, i32 %v) {
  fence release
  atomicrmw max ptr addrspace(1) %p, i32 %v monotonic
  ret void
}
