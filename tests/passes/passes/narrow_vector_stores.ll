; PASSES: tandem-narrow-vector-stores

; Only the component that changes is written.
; CHECK: [[AT:%.*]] = getelementptr float, ptr addrspace(1) %p, i32 2
; CHECK: store float {{.*}}, ptr addrspace(1) [[AT]]
; NOWHERE: store
define void @one(ptr addrspace(1) %p, float %z) {
  %old = load <4 x float>, ptr addrspace(1) %p
  %new = insertelement <4 x float> %old, float %z, i32 2
  store <4 x float> %new, ptr addrspace(1) %p
  ret void
}

; So it is for a component chosen at run time.
; CHECK: store float %z
; NOWHERE: store
; NOWHERE: load
define void @chosen(ptr addrspace(1) %p, float %z, i32 %k) {
  %old = load <4 x float>, ptr addrspace(1) %p
  %new = insertelement <4 x float> %old, float %z, i32 %k
  store <4 x float> %new, ptr addrspace(1) %p
  ret void
}

; The fourth component of a float3 is not written.
; CHECK-COUNT-3: store float
; NOWHERE: store
define void @three(ptr addrspace(1) %p, <3 x float> %v) {
  %wide = shufflevector <3 x float> %v, <3 x float> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  store <4 x float> %wide, ptr addrspace(1) %p
  ret void
}

; After another store, the loaded vector may no longer be what the memory holds.
; UNCHANGED
define void @stale(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %old = load <2 x i32>, ptr addrspace(1) %p
  store i32 1, ptr addrspace(1) %q
  %new = insertelement <2 x i32> %old, i32 7, i32 0
  store <2 x i32> %new, ptr addrspace(1) %p
  ret void
}

; Components that change places all change.
; UNCHANGED
define void @swap(ptr addrspace(1) %p) {
  %old = load <2 x i32>, ptr addrspace(1) %p
  %new = shufflevector <2 x i32> %old, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i32> %new, ptr addrspace(1) %p
  ret void
}

; Nobody else writes private memory.
; UNCHANGED
define void @own(ptr %p) {
  %old = load <2 x i32>, ptr %p
  %new = insertelement <2 x i32> %old, i32 7, i32 0
  store <2 x i32> %new, ptr %p
  ret void
}
