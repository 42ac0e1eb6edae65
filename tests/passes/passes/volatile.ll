; PASSES: tandem-drop-private-volatile

; No other thread sees private memory.
; CHECK: store i32 1
; NOWHERE: volatile
; NOWHERE: fence
define i32 @own(ptr %p) {
  store volatile i32 1, ptr %p
  %v = load volatile i32, ptr %p
  ret i32 %v
}

; Fast math still must not look through the variable.
; CHECK: [[KEPT:%.*]] = call float @llvm.arithmetic.fence.f32(float %sum)
; CHECK: store float [[KEPT]]
define void @in_order(ptr %p, float %x) {
  %sum = fadd fast float %x, 1.0
  store volatile float %sum, ptr %p
  ret void
}

; Global and local memory keep it.
; UNCHANGED
define void @shared(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  store volatile i32 1, ptr addrspace(1) %p
  store volatile i32 1, ptr addrspace(3) %q
  ret void
}

; One thread runs all who see local memory.
; PASSES: tandem-drop-local-volatile
; CHECK: load i32
define i32 @local(ptr addrspace(3) %p) {
  %v = load volatile i32, ptr addrspace(3) %p
  ret i32 %v
}

; A load that may wait for another item keeps it.
; UNCHANGED
; PASSES: tandem-drop-local-volatile
define void @waiting(ptr addrspace(3) %p) {
  br label %loop
loop:
  %v = load volatile i1, ptr addrspace(3) %p
  br i1 %v, label %loop, label %done
done:
  ret void
}
