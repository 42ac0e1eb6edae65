; PASSES: tandem-drop-hints

; A host pointer may be aligned only for the element.
; CHECK: load <2 x i16>, ptr %p, align 2
define void @aligned(ptr %p) {
  %v = load <2 x i16>, ptr %p, align 4
  ret void
}

; Assumptions and ranges do not hold for inactive lanes.
; CHECK: load i32
; NOWHERE: llvm.assume
; NOWHERE: !range
define void @assumed(ptr %p, i1 %c) {
  call void @llvm.assume(i1 %c)
  %v = load i32, ptr %p, !range !{i32 0, i32 9}
  ret void
}

; An atomic keeps its alignment.
; UNCHANGED
define void @atomic(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 8
  ret void
}
