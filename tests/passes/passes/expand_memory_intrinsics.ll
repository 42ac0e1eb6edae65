; PASSES: tandem-expand-memory-intrinsics

; A move reads everything before it writes.
; CHECK-COUNT-2: load i32
; CHECK-COUNT-2: store i32
define void @move(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 8, i1 false)
  ret void
}

; The lesser alignment gives the element.
; CHECK-COUNT-2: load i16
define void @halves(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 2 %from, i64 4, i1 false)
  ret void
}

; A fill repeats its byte.
; CHECK-COUNT-2: store i32 16843009
define void @fill(ptr %to) {
  call void @llvm.memset.p0.i64(ptr align 4 %to, i8 1, i64 8, i1 false)
  ret void
}

; A long copy becomes a loop.
; CHECK: phi i64
; CHECK: store i32
; CHECK: icmp eq i64 {{.*}}, 100
define void @long(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 400, i1 false)
  ret void
}

; A long move may overlap, and a length may be unknown.
; UNCHANGED
define void @left(ptr %to, ptr %from, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 400, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  ret void
}

; The C library copies faster than a loop, and no private array is at stake.
; UNCHANGED
define void @between_buffers(ptr addrspace(3) %to, ptr addrspace(1) %from) {
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) %to, ptr addrspace(1) %from, i64 400, i1 false)
  ret void
}
