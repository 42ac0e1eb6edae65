; PASSES: tandem-import-builtins,tandem-use-c-convention,tandem-..widen
target triple = "spir64-unknown-unknown"

; A reduction pairs the lanes in a fixed order.
; CHECK: <i32 2, i32 3, i32 0, i32 1>
; CHECK: <i32 1, i32 0, i32 3, i32 2>
declare i32 @_Z20sub_group_reduce_addi(i32)
define void @sum(ptr addrspace(1) %a) "sub-group-size"="4" "group-size"="4" {
  %i = call i64 @_Z12get_local_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %r = call i32 @_Z20sub_group_reduce_addi(i32 %v)
  store i32 %r, ptr addrspace(1) %at
  ret void
}

; Inactive lanes take part with the identity.
; CHECK: select <4 x i1> {{.*}}, <4 x i32> splat (i32 2147483647)
; CHECK: @llvm.smin.v4i32
declare i32 @_Z20sub_group_reduce_mini(i32)
define void @least(ptr addrspace(1) %a) "sub-group-size"="4" "group-size"="3" {
  %i = call i64 @_Z12get_local_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %r = call i32 @_Z20sub_group_reduce_mini(i32 %v)
  store i32 %r, ptr addrspace(1) %at
  ret void
}

; A scan shifts by one lane and then by two, and an exclusive one by one more.
; CHECK: <i32 3, i32 4, i32 5, i32 6>
; CHECK: <i32 2, i32 3, i32 4, i32 5>
; CHECK: <i32 3, i32 4, i32 5, i32 6>
declare i32 @_Z28sub_group_scan_exclusive_addi(i32)
define void @scan(ptr addrspace(1) %a) "sub-group-size"="4" "group-size"="4" {
  %i = call i64 @_Z12get_local_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %r = call i32 @_Z28sub_group_scan_exclusive_addi(i32 %v)
  store i32 %r, ptr addrspace(1) %at
  ret void
}
