; PASSES: tandem-..define-moves

; A loop's bound is worth knowing, and an unused argument is not. The tile could be another.
; CHECK: @tandem.moves = {{.*}}value=16
; CHECK-SAME: 0:parts=
; NOWHERE: value=24
define void @offered(ptr addrspace(1) %a, ptr addrspace(1) %out, i32 %n, i32 %m) {
start:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %i = trunc i64 %id to i32
  br label %loop
loop:
  %j = phi i32 [ 0, %start ], [ %next, %loop ]
  %sum = phi float [ 0.0, %start ], [ %more, %loop ]
  %index = add i32 %i, %j
  %at = getelementptr float, ptr addrspace(1) %a, i32 %index
  %v = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %v
  %next = add i32 %j, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %more, ptr addrspace(1) %to
  ret void
}

; A known value could change how fast math rounds.
; PASSES: tandem-..define-moves
; CHECK: @tandem.entry
; NOWHERE: value=
define void @fast(ptr addrspace(1) %a, ptr addrspace(1) %out, i32 %n, i32 %m) {
start:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %i = trunc i64 %id to i32
  br label %loop
loop:
  %j = phi i32 [ 0, %start ], [ %next, %loop ]
  %sum = phi float [ 0.0, %start ], [ %more, %loop ]
  %index = add i32 %i, %j
  %at = getelementptr float, ptr addrspace(1) %a, i32 %index
  %v = load float, ptr addrspace(1) %at
  %term = fdiv fast float 1.0, %v
  %more = fadd fast float %sum, %term
  %next = add i32 %j, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %more, ptr addrspace(1) %to
  ret void
}

; The survey changes nothing.
; PASSES: tandem-survey-moves
; UNCHANGED
define void @surveyed(ptr addrspace(1) %a, ptr addrspace(1) %out, i32 %n, i32 %m) {
start:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %i = trunc i64 %id to i32
  br label %loop
loop:
  %j = phi i32 [ 0, %start ], [ %next, %loop ]
  %sum = phi float [ 0.0, %start ], [ %more, %loop ]
  %index = add i32 %i, %j
  %at = getelementptr float, ptr addrspace(1) %a, i32 %index
  %v = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %v
  %next = add i32 %j, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %more, ptr addrspace(1) %to
  ret void
}

; A wish is granted.
; PASSES: tandem-..widen
; CHECK: 2 x 16 lanes
define void @wished(ptr addrspace(1) %a, ptr addrspace(1) %out, i32 %n, i32 %m) "report" "tactics"="parts=8 0:parts=2" {
start:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %i = trunc i64 %id to i32
  br label %loop
loop:
  %j = phi i32 [ 0, %start ], [ %next, %loop ]
  %sum = phi float [ 0.0, %start ], [ %more, %loop ]
  %index = add i32 %i, %j
  %at = getelementptr float, ptr addrspace(1) %a, i32 %index
  %v = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %v
  %next = add i32 %j, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %more, ptr addrspace(1) %to
  ret void
}

; Lanes along the loop add their terms in order.
; PASSES: tandem-..widen
; CHECK: lanes along 1 of its loops
; CHECK-DAG: load <16 x float>
; CHECK-DAG: fadd float
; NOWHERE: fadd <
define void @own_loop(ptr addrspace(1) %a, ptr addrspace(1) %out, i32 %n, i32 %m) "report" "tactics"="lanes=none loops=wide" {
start:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %i = trunc i64 %id to i32
  br label %loop
loop:
  %j = phi i32 [ 0, %start ], [ %next, %loop ]
  %sum = phi float [ 0.0, %start ], [ %more, %loop ]
  %index = add i32 %i, %j
  %at = getelementptr float, ptr addrspace(1) %a, i32 %index
  %v = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %v
  %next = add i32 %j, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %more, ptr addrspace(1) %to
  ret void
}

; Only the sum itself may still be reordered.
; PASSES: tandem-..settle-liberties
; CHECK: fdiv nsz float
; CHECK: fadd reassoc nsz float
define void @settled(ptr addrspace(1) %a, ptr addrspace(1) %out, i32 %n, i32 %m) {
start:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %i = trunc i64 %id to i32
  br label %loop
loop:
  %j = phi i32 [ 0, %start ], [ %next, %loop ]
  %sum = phi float [ 0.0, %start ], [ %more, %loop ]
  %index = add i32 %i, %j
  %at = getelementptr float, ptr addrspace(1) %a, i32 %index
  %v = load float, ptr addrspace(1) %at
  %term = fdiv fast float 1.0, %v
  %more = fadd fast float %sum, %term
  %next = add i32 %j, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %more, ptr addrspace(1) %to
  ret void
}

; In a tile, not even that.
; PASSES: tandem-..forbid-reordering
; CHECK: fadd nsz <16 x float>
; NOWHERE: reassoc nsz <16 x float> %
define void @tiled(ptr addrspace(1) %a, ptr addrspace(1) %out, i32 %n, i32 %m) {
start:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %i = trunc i64 %id to i32
  br label %loop
loop:
  %j = phi i32 [ 0, %start ], [ %next, %loop ]
  %sum = phi float [ 0.0, %start ], [ %more, %loop ]
  %index = add i32 %i, %j
  %at = getelementptr float, ptr addrspace(1) %a, i32 %index
  %v = load float, ptr addrspace(1) %at
  %term = fdiv fast float 1.0, %v
  %more = fadd fast float %sum, %term
  %next = add i32 %j, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %more, ptr addrspace(1) %to
  ret void
}

; An index counts in a whole word.
; PASSES: tandem-..widen-indices
; CHECK: [[ROUND:%indvar[0-9]*]] = phi i64
; CHECK: add i64 {{.*}}[[ROUND]]
define void @counted(ptr addrspace(1) %a, ptr addrspace(1) %out, i32 %n, i32 %m) "tactics"="parts=1" {
start:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %i = trunc i64 %id to i32
  br label %loop
loop:
  %j = phi i32 [ 0, %start ], [ %next, %loop ]
  %sum = phi float [ 0.0, %start ], [ %more, %loop ]
  %index = add i32 %i, %j
  %at = getelementptr float, ptr addrspace(1) %a, i32 %index
  %v = load float, ptr addrspace(1) %at
  %more = fadd float %sum, %v
  %next = add i32 %j, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %more, ptr addrspace(1) %to
  ret void
}
