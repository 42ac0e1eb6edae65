; PASSES: tandem-simplify-signatures

; A constant that all callers give moves into the callee.
; CHECK: define internal void @put(ptr
; CHECK: store i32 7
define private void @put(ptr %p, i32 %n) {
  store i32 %n, ptr %p
  ret void
}
define void @kernel(ptr %p, ptr %q) {
  call void @put(ptr %p, i32 7)
  call void @put(ptr %q, i32 7)
  ret void
}

; Constants that differ stay arguments, and an unused parameter goes.
; CHECK: call void @put(ptr %p, i32 7)
; CHECK: call void @put(ptr %p, i32 8)
define private void @put(ptr %p, i32 %n, float %unused) {
  store i32 %n, ptr %p
  ret void
}
define void @kernel(ptr %p, float %f) {
  call void @put(ptr %p, i32 7, float %f)
  call void @put(ptr %p, i32 8, float %f)
  ret void
}

; Vectors pass as their components.
; CHECK: define internal { float, float } @negate(float %0, float %1)
define private <2 x float> @negate(<2 x float> %v) {
  %r = fneg <2 x float> %v
  ret <2 x float> %r
}
define void @kernel(<2 x float> %v) {
  call <2 x float> @negate(<2 x float> %v)
  ret void
}

; A half passes as its bits.
; CHECK: define internal i16 @negate(i16 %0)
define private half @negate(half %v) {
  %r = fneg half %v
  ret half %r
}
define void @kernel(half %v) {
  call half @negate(half %v)
  ret void
}

; A generic pointer gets the space that all callers agree on, and is known to be small.
; CHECK: define internal void @clear(ptr addrspace(1) "tandem-small" %0)
define private void @clear(ptr addrspace(4) %p) {
  store i32 0, ptr addrspace(4) %p
  ret void
}
define void @kernel(ptr addrspace(1) "tandem-small" %a) {
  %p = addrspacecast ptr addrspace(1) %a to ptr addrspace(4)
  call void @clear(ptr addrspace(4) %p)
  ret void
}

; Where they differ it stays generic, and one large buffer makes it large.
; CHECK: define internal void @clear(ptr addrspace(4) %0)
define private void @clear(ptr addrspace(4) %p) {
  store i32 0, ptr addrspace(4) %p
  ret void
}
define void @kernel(ptr addrspace(1) %a, ptr addrspace(3) %b) {
  %p = addrspacecast ptr addrspace(1) %a to ptr addrspace(4)
  %q = addrspacecast ptr addrspace(3) %b to ptr addrspace(4)
  call void @clear(ptr addrspace(4) %p)
  call void @clear(ptr addrspace(4) %q)
  ret void
}

; The callee makes its own copy of what is passed by value.
; CHECK: [[COPY:%.*]] = alloca [8 x i8]
; CHECK: @llvm.memcpy{{.*}}[[COPY]]
; CHECK: store i32 0, ptr [[COPY]]
; NOWHERE: byval
define private void @clear(ptr byval([8 x i8]) %p) {
  store i32 0, ptr %p
  ret void
}
define void @kernel(ptr %p) {
  call void @clear(ptr byval([8 x i8]) %p)
  ret void
}

; The kernel keeps its signature.
; UNCHANGED
define void @kernel(<2 x half> %unused) {
  ret void
}
