; PASSES: tandem-..mark-idle-items

; Past the bound, no work-item does anything.
; CHECK: call i1 @tandem.idle_from(i32 0
define void @guarded(ptr addrspace(1) %a, i64 %n) {
start:
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %work, label %rest
work:
  store i32 1, ptr addrspace(1) %at
  br label %end
rest:
  br label %end
end:
  ret void
}

; Not if they have work of their own.
; CHECK: @kernel
; NOWHERE: idle_from
define void @otherwise(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %n) {
start:
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %work, label %rest
work:
  store i32 1, ptr addrspace(1) %at
  br label %end
rest:
  store i64 %i, ptr addrspace(1) %b
  br label %end
end:
  ret void
}

; Not if ids may be large.
; CHECK: @kernel
; NOWHERE: idle_from
define void @large(ptr addrspace(1) %a, i64 %n) "general" {
start:
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %work, label %rest
work:
  store i32 1, ptr addrspace(1) %at
  br label %end
rest:
  br label %end
end:
  ret void
}
