; PASSES: tandem-use-c-convention

; Functions and calls lose SPIR's conventions.
; CHECK: call void @helper()
; NOWHERE: spir_
define spir_func void @helper() {
  ret void
}
define spir_kernel void @kernel() {
  call spir_func void @helper()
  ret void
}
