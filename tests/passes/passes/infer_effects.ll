; PASSES: tandem-infer-effects

; A callee says what it touches. The kernel does not, since its regions will touch more.
; CHECK: define private i32 @get({{.*}}) [[READS:#[0-9]+]]
; CHECK: define void @kernel(ptr %p) {
; CHECK: attributes [[READS]] = {{.*}}memory(argmem: read)
define private i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define void @kernel(ptr %p) {
  call i32 @get(ptr %p)
  ret void
}
