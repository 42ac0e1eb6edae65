; PASSES: tandem-lower-opaque-types

; An image is a constant pointer to its descriptor.
; CHECK: define i32 @width(ptr addrspace(2) %image)
; CHECK-NEXT: load i32, ptr addrspace(2) %image
declare ptr addrspace(2) @__tandem_unwrap(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))
define i32 @width(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) {
  %descriptor = call ptr addrspace(2) @__tandem_unwrap(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image)
  %width = load i32, ptr addrspace(2) %descriptor
  ret i32 %width
}

; A sampler is its bits.
; CHECK: call void @use(i32 18)
; NOWHERE: spirv
declare target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare void @use(target("spirv.Sampler"))
define void @sampler() {
  %s = call target("spirv.Sampler") @__translate_sampler_initializer(i32 18)
  call void @use(target("spirv.Sampler") %s)
  ret void
}

; An event is a private pointer.
; CHECK: %event = alloca ptr
; CHECK: store ptr null, ptr %event
define void @event() {
  %event = alloca target("spirv.Event")
  store target("spirv.Event") zeroinitializer, ptr %event
  ret void
}

; Other types stay.
; UNCHANGED
define i32 @plain(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
