; PASSES: tandem-widen-as-marked,adce

; A callee takes a vector for what varies, and a scalar for what is uniform.
; CHECK: define internal [1 x <4 x i32>] @scale.tile(<4 x i32> %0, i32 %1)
; CHECK: mul <4 x i32>
define private i32 @scale(i32 %v, i32 %by) {
  %r = mul i32 %v, %by
  ret i32 %r
}
define void @kernel(ptr %a, i32 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %r = call i32 @scale(i32 %v, i32 %n)
  store i32 %r, ptr %at
  ret void
}

; A stride passes as its first lane, and calls that are alike share a version.
; CHECK: define internal void @clear.tile(ptr %0)
; CHECK: store <4 x i32>
; NOWHERE: @clear.tile.
define private void @clear(ptr %at) {
  store i32 0, ptr %at
  ret void
}
define void @kernel(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  call void @clear(ptr %at)
  call void @clear(ptr %at)
  ret void
}

; Calls that differ get one each.
; CHECK-DAG: define internal void @clear.tile(ptr %0)
; CHECK-DAG: define internal void @clear.tile.{{[0-9]+}}(<4 x ptr> %0)
define private void @clear(ptr %at) {
  store i32 0, ptr %at
  ret void
}
define void @kernel(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %own = load ptr, ptr %at
  call void @clear(ptr %at)
  call void @clear(ptr %own)
  ret void
}

; After four, the rest share one that knows less.
; CHECK-COUNT-4: define internal void @put.tile{{.*}}(ptr %0, i64 %1)
; CHECK: define internal void @put.tile{{.*}}(ptr %0, <4 x i64> %1)
; CHECK-NOT: define
define private void @put(ptr %p, i64 %v) {
  store i64 %v, ptr %p
  ret void
}
define void @kernel(ptr %p) {
  %i = call i64 @tandem.global_id(i32 0)
  %two = mul i64 %i, 2
  %three = mul i64 %i, 3
  %four = mul i64 %i, 4
  %five = mul i64 %i, 5
  call void @put(ptr %p, i64 0)
  call void @put(ptr %p, i64 %i)
  call void @put(ptr %p, i64 %two)
  call void @put(ptr %p, i64 %three)
  call void @put(ptr %p, i64 %four)
  call void @put(ptr %p, i64 %five)
  ret void
}

; Where lanes may be off, it takes the mask.
; CHECK: define internal void @clear.tile(ptr %0, <4 x i{{[0-9]+}}> %1)
; CHECK: masked.store
define private void @clear(ptr %at) {
  store i32 0, ptr %at
  ret void
}
define void @kernel(ptr %a) "partial" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  call void @clear(ptr %at)
  ret void
}

; It runs all parts at once.
; CHECK: define internal [2 x <4 x i32>] @square.tile(<4 x i32> %0, <4 x i32> %1)
define private i32 @square(i32 %v) {
  %r = mul i32 %v, %v
  ret i32 %r
}
define void @kernel(ptr %a) "parts"="2" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %r = call i32 @square(i32 %v)
  store i32 %r, ptr %at
  ret void
}

; A pure function of uniform values is called once, as it is.
; CHECK: @kernel.tile
; CHECK: call i32 @square(i32 %1)
; NOWHERE: square.tile
; NOWHERE: cttz
define private i32 @square(i32 %v) memory(none) {
  %r = mul i32 %v, %v
  ret i32 %r
}
define void @kernel(ptr %a, i32 %n) {
  %r = call i32 @square(i32 %n)
  store i32 %r, ptr %a
  ret void
}

; One with an obstacle runs lane by lane.
; CHECK: @llvm.cttz
; CHECK: call void @odd(ptr
; NOWHERE: odd.tile
define private void @odd(ptr %at) {
  store i24 0, ptr %at
  ret void
}
define void @kernel(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  call void @odd(ptr %at)
  ret void
}
