; PASSES: tandem-..mark-streaming-stores

; A huge buffer that is only written.
; CHECK: store i32 {{.*}} !nontemporal
define void @written(ptr addrspace(1) %a) "known-offset"="4294967292" "known-word"="0" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; Not one whose lines are read anyway.
; CHECK: @kernel
; NOWHERE: nontemporal
define void @updated(ptr addrspace(1) %a) "known-offset"="4294967292" "known-word"="0" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %w = add i32 %v, 1
  store i32 %w, ptr addrspace(1) %at
  ret void
}

; Only aligned vectors stream in the end.
; PASSES: tandem-..drop-streaming
; CHECK-DAG: store <16 x i32> {{.*}} align 64, !nontemporal
; CHECK-DAG: store <16 x i32> {{.*}} align 4{{$}}
; NOWHERE: align 4, !nontemporal
define void @aligned(ptr addrspace(1) %a) "known-offset"="4294967292" "known-word"="0" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}
