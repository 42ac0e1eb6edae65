; PASSES: tandem-import-builtins
target triple = "spir64-unknown-unknown"

; A builtin gets a body that only this module sees.
; CHECK: define internal {{.*}}@_Z3maxii(
declare i32 @_Z3maxii(i32, i32)
define i32 @larger(i32 %a, i32 %b) {
  %m = call i32 @_Z3maxii(i32 %a, i32 %b)
  ret i32 %m
}

; A barrier comes down to the back end's.
; CHECK: call {{.*}}void @__tandem_barrier(
declare void @_Z7barrierj(i32)
define void @meet() {
  call void @_Z7barrierj(i32 1)
  ret void
}

; The ids are left to the back end.
; UNCHANGED
define i64 @id() {
  %i = call i64 @_Z13get_global_idj(i32 0)
  ret i64 %i
}
