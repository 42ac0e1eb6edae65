; PASSES: tandem-..widen

; Words fill a register of AVX-512 with 16 lanes, and the rest of a row runs in partial tiles.
; CHECK: x 16 lanes along dimension 0
; CHECK-DAG: store <16 x i32>
; CHECK-DAG: masked.store.v16i32
define void @words(ptr addrspace(1) %a) "report" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; AVX2 has 8.
; CHECK: x 8 lanes
define void @avx2(ptr addrspace(1) %a) "report" "cpu"="x86-64-v3" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; NEON has 4.
; CHECK: x 4 lanes
define void @neon(ptr addrspace(1) %a) "report" "triple"="aarch64-linux-gnu" "cpu"="cortex-a53" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; Bytes take more.
; CHECK: x 64 lanes
define void @bytes(ptr addrspace(1) %a) "report" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i8, ptr addrspace(1) %a, i64 %i
  store i8 1, ptr addrspace(1) %at
  ret void
}

; Whole vectors take fewer.
; CHECK: x 4 lanes
define void @vectors(ptr addrspace(1) %a) "report" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr <4 x i32>, ptr addrspace(1) %a, i64 %i
  %v = load <4 x i32>, ptr addrspace(1) %at
  %r = mul <4 x i32> %v, %v
  store <4 x i32> %r, ptr addrspace(1) %at
  ret void
}

; A chain of dependent operations gets several parts, to hide its latency.
; CHECK: {{[48]}} x 16 lanes
define void @chain(ptr addrspace(1) %a, i32 %n) "report" {
entry:
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %first = load float, ptr addrspace(1) %at
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi float [ %first, %entry ], [ %w, %loop ]
  %w = fmul float %v, %v
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store float %w, ptr addrspace(1) %at
  ret void
}

; The lanes follow the dimension in which memory is consecutive.
; CHECK: lanes along dimension 1
define void @columns(ptr addrspace(1) %a) "report" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %y = call i64 @_Z13get_global_idj(i32 1)
  %at = getelementptr [1000 x i32], ptr addrspace(1) %a, i64 %i, i64 %y
  %v = load i32, ptr addrspace(1) %at
  %r = mul i32 %v, %v
  store i32 %r, ptr addrspace(1) %at
  ret void
}

; Rows share the loads of a matrix product.
; CHECK: rows along dimension 1
define void @product(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, i32 %n) "report" {
entry:
  %i = call i64 @_Z13get_global_idj(i32 0)
  %y = call i64 @_Z13get_global_idj(i32 1)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %left = getelementptr [1000 x float], ptr addrspace(1) %a, i64 %y, i32 %k
  %right = getelementptr [1000 x float], ptr addrspace(1) %b, i32 %k, i64 %i
  %p = load float, ptr addrspace(1) %left
  %q = load float, ptr addrspace(1) %right
  %more = call float @llvm.fma.f32(float %p, float %q, float %sum)
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %to = getelementptr [1000 x float], ptr addrspace(1) %c, i64 %y, i64 %i
  store float %more, ptr addrspace(1) %to
  ret void
}

; Rows that only stream are not cut into pieces.
; CHECK: lanes along dimension 0{{$}}
define void @streams(ptr addrspace(1) %a) "report" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %y = call i64 @_Z13get_global_idj(i32 1)
  %at = getelementptr [1000 x i32], ptr addrspace(1) %a, i64 %y, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; A group that tiles divide needs no partial one.
; CHECK: store <16 x i32>
; NOWHERE: masked
define void @divides(ptr addrspace(1) %a) "group-size"="64" {
  %i = call i64 @_Z12get_local_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; A short group gets a narrow tile, and only a partial one.
; CHECK: 1 x 8 lanes
; CHECK: masked.store.v8i32
; NOWHERE: store <8
define void @short(ptr addrspace(1) %a) "report" "group-size"="7" {
  %i = call i64 @_Z12get_local_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %square = mul i32 %v, %v
  %cube = mul i32 %square, %v
  store i32 %cube, ptr addrspace(1) %at
  ret void
}

; A loop without ids is a task.
; CHECK: region: scalar
define void @task(ptr addrspace(1) %a, i32 %n) "report" {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %a, i32 %k
  store i32 %k, ptr addrspace(1) %at
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Gathers in a loop that the items leave one by one gain nothing.
; CHECK: would cost more than vectors gain
define void @sparse(ptr addrspace(1) %a, ptr addrspace(1) %b) "report" {
entry:
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %n = load i32, ptr addrspace(1) %at
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %j = add i32 %n, %k
  %column = getelementptr i32, ptr addrspace(1) %b, i32 %j
  %c = load i32, ptr addrspace(1) %column
  %from = getelementptr i32, ptr addrspace(1) %b, i32 %c
  %v = load i32, ptr addrspace(1) %from
  %more = add i32 %sum, %v
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store i32 %more, ptr addrspace(1) %at
  ret void
}

; Checked code runs one item at a time.
; CHECK: region: scalar
define void @checked(ptr addrspace(1) %a) "report" "checked" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; A sub-group is one vector, whatever the processor has.
; CHECK: 1 x 32 lanes along dimension 0, which are one sub-group
define void @sub_group(ptr addrspace(1) %a) "report" "sub-group-size"="32" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %lane = call i32 @__tandem_sub_group_lane()
  store i32 %lane, ptr addrspace(1) %at
  ret void
}

; Each region has a plan of its own.
; CHECK: x 64 lanes
; CHECK: x 16 lanes
define void @regions(ptr addrspace(1) %a) "report" "group-size"="256" {
  %i = call i64 @_Z12get_local_idj(i32 0)
  %byte = getelementptr i8, ptr addrspace(1) %a, i64 %i
  store i8 1, ptr addrspace(1) %byte
  call void @__tandem_barrier()
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}
