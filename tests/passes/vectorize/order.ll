; PASSES: tandem-order-for-registers

; Each value is loaded when it is needed.
; CHECK: store float %w0
; CHECK: %v1 = load
define void @lazy(ptr %a) "cpu"="haswell" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr float, ptr %a, i64 %i
  %p0 = getelementptr i8, ptr %at, i64 4096
  %v0 = load float, ptr %p0
  %p1 = getelementptr i8, ptr %at, i64 8192
  %v1 = load float, ptr %p1
  %p2 = getelementptr i8, ptr %at, i64 12288
  %v2 = load float, ptr %p2
  %p3 = getelementptr i8, ptr %at, i64 16384
  %v3 = load float, ptr %p3
  %p4 = getelementptr i8, ptr %at, i64 20480
  %v4 = load float, ptr %p4
  %p5 = getelementptr i8, ptr %at, i64 24576
  %v5 = load float, ptr %p5
  %p6 = getelementptr i8, ptr %at, i64 28672
  %v6 = load float, ptr %p6
  %p7 = getelementptr i8, ptr %at, i64 32768
  %v7 = load float, ptr %p7
  %p8 = getelementptr i8, ptr %at, i64 36864
  %v8 = load float, ptr %p8
  %p9 = getelementptr i8, ptr %at, i64 40960
  %v9 = load float, ptr %p9
  %w0 = fmul float %v0, %v0
  store float %w0, ptr %p0
  %w1 = fmul float %v1, %v1
  store float %w1, ptr %p1
  %w2 = fmul float %v2, %v2
  store float %w2, ptr %p2
  %w3 = fmul float %v3, %v3
  store float %w3, ptr %p3
  %w4 = fmul float %v4, %v4
  store float %w4, ptr %p4
  %w5 = fmul float %v5, %v5
  store float %w5, ptr %p5
  %w6 = fmul float %v6, %v6
  store float %w6, ptr %p6
  %w7 = fmul float %v7, %v7
  store float %w7, ptr %p7
  %w8 = fmul float %v8, %v8
  store float %w8, ptr %p8
  %w9 = fmul float %v9, %v9
  store float %w9, ptr %p9
  ret void
}

; Not if a store may change it before.
; UNCHANGED
define void @overlap(ptr %a, ptr %b) "cpu"="haswell" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr float, ptr %a, i64 %i
  %p0 = getelementptr i8, ptr %at, i64 4096
  %v0 = load float, ptr %p0
  %p1 = getelementptr i8, ptr %at, i64 8192
  %v1 = load float, ptr %p1
  %p2 = getelementptr i8, ptr %at, i64 12288
  %v2 = load float, ptr %p2
  %p3 = getelementptr i8, ptr %at, i64 16384
  %v3 = load float, ptr %p3
  %p4 = getelementptr i8, ptr %at, i64 20480
  %v4 = load float, ptr %p4
  %p5 = getelementptr i8, ptr %at, i64 24576
  %v5 = load float, ptr %p5
  %p6 = getelementptr i8, ptr %at, i64 28672
  %v6 = load float, ptr %p6
  %p7 = getelementptr i8, ptr %at, i64 32768
  %v7 = load float, ptr %p7
  %p8 = getelementptr i8, ptr %at, i64 36864
  %v8 = load float, ptr %p8
  %p9 = getelementptr i8, ptr %at, i64 40960
  %v9 = load float, ptr %p9
  %w0 = fmul float %v0, %v0
  store float %w0, ptr %b
  %w1 = fmul float %v1, %v1
  store float %w1, ptr %b
  %w2 = fmul float %v2, %v2
  store float %w2, ptr %b
  %w3 = fmul float %v3, %v3
  store float %w3, ptr %b
  %w4 = fmul float %v4, %v4
  store float %w4, ptr %b
  %w5 = fmul float %v5, %v5
  store float %w5, ptr %b
  %w6 = fmul float %v6, %v6
  store float %w6, ptr %b
  %w7 = fmul float %v7, %v7
  store float %w7, ptr %b
  %w8 = fmul float %v8, %v8
  store float %w8, ptr %b
  %w9 = fmul float %v9, %v9
  store float %w9, ptr %b
  ret void
}
