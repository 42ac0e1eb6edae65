; PASSES: tandem-adopt-target

; The module gets the target's triple and layout, and the kernel a fixed name.
; CHECK: target datalayout = "e-m:e-p:32:32
; CHECK: target triple = "armv7a
; CHECK: define void @kernel
define void @saxpy() "triple"="armv7a-linux-gnueabihf" "cpu"="cortex-a9" {
  ret void
}

; With FMA, a contraction is fused.
; PASSES: tandem-settle-fusion
; CHECK: call float @llvm.fma.f32(float %x, float %x, float %x)
define float @fused(float %x) {
  %r = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
  ret float %r
}

; Without, it rounds twice.
; PASSES: tandem-settle-fusion
; CHECK: fmul float
; CHECK: fadd float
define float @apart(float %x) "cpu"="x86-64" {
  %r = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
  ret float %r
}

; The kernel library learns which it is.
; PASSES: tandem-settle-fusion
; CHECK: ret i32 0
define i32 @asks() "triple"="armv7a-linux-gnueabihf" "cpu"="cortex-a9" {
  %r = call i32 @__tandem_has_fma()
  ret i32 %r
}

; Halves are added as floats, and rounded after.
; PASSES: tandem-lower-half
; CHECK: fadd float
; CHECK: fptrunc float {{.*}} to half
define half @converts(half %x) {
  %r = fadd half %x, %x
  ret half %r
}

; Without F16C, the conversions are spelled out.
; PASSES: tandem-lower-half
; CHECK: fadd float
; NOWHERE: fptrunc
; NOWHERE: fpext
define half @soft(half %x) "cpu"="x86-64" {
  %r = fadd half %x, %x
  ret half %r
}

; Some processors compute in halves.
; UNCHANGED
; PASSES: tandem-lower-half
define half @native(half %x) "triple"="aarch64-linux-gnu" "cpu"="cortex-a76" {
  %r = fadd half %x, %x
  ret half %r
}

; Before SSE4.1, rounding adds and subtracts 2^23.
; PASSES: tandem-expand-rounding
; CHECK: fadd float {{%[^ ,)]+}}, 0x4160000000000000
; NOWHERE: llvm.floor
define float @old(float %x) "cpu"="x86-64" {
  %r = call float @llvm.floor.f32(float %x)
  ret float %r
}

; Later processors have an instruction.
; UNCHANGED
; PASSES: tandem-expand-rounding
define float @new(float %x) "cpu"="x86-64-v3" {
  %r = call float @llvm.floor.f32(float %x)
  ret float %r
}
