; PASSES: tandem-lower-opaque-types
target triple = "spir64-unknown-unknown"

; CHECK-NOT: declare {{.*}}sampler_initializer
declare target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare ptr addrspace(2) @_Z15__tandem_unwrap14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))

; CHECK-LABEL: define i32 @width(ptr addrspace(2) %image, i32 %sampler)
; CHECK-NEXT: load i32, ptr addrspace(2) %image
define i32 @width(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler) {
  %descriptor = call ptr addrspace(2) @_Z15__tandem_unwrap14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image)
  %width = load i32, ptr addrspace(2) %descriptor
  ret i32 %width
}

; CHECK-LABEL: define void @kernel(ptr addrspace(2) %image)
; CHECK-NEXT: %event = alloca ptr
; CHECK-NEXT: store ptr null, ptr %event
; CHECK-NEXT: call i32 @width(ptr addrspace(2) %image, i32 18)
define void @kernel(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) {
  %event = alloca target("spirv.Event")
  store target("spirv.Event") zeroinitializer, ptr %event
  %sampler = call target("spirv.Sampler") @__translate_sampler_initializer(i32 18)
  call i32 @width(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler)
  ret void
}
