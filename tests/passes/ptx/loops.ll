; PASSES: tandem-ptx

; A word that decides a loop is assumed, and the loads of sixteen rounds stand together.
; CHECK: known words: 1
; CHECK-COUNT-4: ld.global.nc.v4
; NOWHERE: ld.global
define void @counted(i32 %count, ptr addrspace(1) %out, ptr addrspace(1) %in)
    "known-offset"="0" "known-word"="1600" {
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %sum = phi float [ 0.0, %0 ], [ %more, %loop ]
  %at = getelementptr float, ptr addrspace(1) %in, i32 %i
  %term = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %term
  %next = add i32 %i, 1
  %goes_on = icmp slt i32 %next, %count
  br i1 %goes_on, label %loop, label %end
end:
  store float %more, ptr addrspace(1) %out
  ret void
}

; Another word is not.
; CHECK: known words: 0
define void @stored(i32 %word, ptr addrspace(1) %out) "known-offset"="0" "known-word"="7" {
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; A stride that only the launch knows gives a count by one division, so the loop can be unrolled.
; CHECK: div.u32
; CHECK-COUNT-4: ld.global.nc
define void @strided(i32 %count, i32 %stride, ptr addrspace(1) %out, ptr addrspace(1) %in) {
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %sum = phi float [ 0.0, %0 ], [ %more, %loop ]
  %at = getelementptr float, ptr addrspace(1) %in, i32 %i
  %term = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %term
  %next = add i32 %i, %stride
  %goes_on = icmp slt i32 %next, %count
  br i1 %goes_on, label %loop, label %end
end:
  store float %more, ptr addrspace(1) %out
  ret void
}

; The assembler may unroll further a loop whose count is unknown, even one with the GPU's own instructions.
; CHECK-COUNT-4: ex2.approx
; CHECK: .pragma "nounroll"
; CHECK-NOT: .pragma "nounroll"
declare float @llvm.nvvm.ex2.approx.f32(float)
define void @uncounted(i32 %count, ptr addrspace(1) %out, ptr addrspace(1) %in) {
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %sum = phi float [ 0.0, %0 ], [ %more, %loop ]
  %at = getelementptr float, ptr addrspace(1) %in, i32 %i
  %power = load float, ptr addrspace(1) %at
  %term = call float @llvm.nvvm.ex2.approx.f32(float %power) convergent
  %more = fadd float %sum, %term
  %next = add i32 %i, 1
  %goes_on = icmp slt i32 %next, %count
  br i1 %goes_on, label %loop, label %end
end:
  store float %more, ptr addrspace(1) %out
  ret void
}

; Thirty-four rounds are two times seventeen, with no test among the loads.
; CHECK: ld.global
; CHECK-NOT: bra
; CHECK: [{{.*}}+64]
define void @uneven(i32 %count, ptr addrspace(1) %out, ptr addrspace(1) %in)
    "known-offset"="0" "known-word"="34" {
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %sum = phi float [ 0.0, %0 ], [ %more, %loop ]
  %at = getelementptr float, ptr addrspace(1) %in, i32 %i
  %term = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %term
  %next = add i32 %i, 1
  %goes_on = icmp slt i32 %next, %count
  br i1 %goes_on, label %loop, label %end
end:
  store float %more, ptr addrspace(1) %out
  ret void
}

; A search through a private array is unrolled whole, so that the array needs no memory.
; CHECK: .entry tandem_searching
; CHECK-NOT: .local
; CHECK: ret;
define void @searching(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %wanted) {
  %array = alloca [40 x i32]
  call void @llvm.memcpy.p0.p1.i64(ptr align 4 %array, ptr addrspace(1) align 4 %in, i64 160, i1 false)
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %more ]
  %at = getelementptr i32, ptr %array, i32 %i
  %word = load i32, ptr %at
  %a = mul i32 %word, %word
  %b = xor i32 %a, %wanted
  %c = mul i32 %b, %a
  %d = udiv i32 %c, %word
  %found = icmp eq i32 %d, %wanted
  br i1 %found, label %end, label %more
more:
  %next = add i32 %i, 1
  %goes_on = icmp slt i32 %next, 40
  br i1 %goes_on, label %loop, label %end
end:
  store i32 %i, ptr addrspace(1) %out
  ret void
}

; A loop that only stores to local memory is unrolled too.
; CHECK-COUNT-4: st.shared
define void @clearing(ptr addrspace(3) %words) {
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(3) %words, i32 %i
  store i32 %i, ptr addrspace(3) %at
  %next = add i32 %i, 1
  %goes_on = icmp slt i32 %next, 1600
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}

; A constant is loaded before a loop with a barrier.
; CHECK: ld.global.nc
; CHECK: $L__BB
; CHECK-NOT: ld.global.nc
; CHECK: barrier.sync
; CHECK-NOT: ld.global.nc
; CHECK: ret;
define void @stepping(i32 %count, ptr addrspace(1) %out, ptr addrspace(2) %constants) {
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  call void @__tandem_barrier()
  %word = load i32, ptr addrspace(2) %constants
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %word, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %goes_on = icmp slt i32 %next, %count
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}
