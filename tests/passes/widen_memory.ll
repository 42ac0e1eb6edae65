; PASSES: tandem-lower-work-item-functions,instcombine,tandem-narrow-addresses,early-cse,tandem-widen,adce
declare i64 @_Z13get_global_idj(i32)

; CHECK-LABEL: @int_index.tile
; CHECK-NOT: gather
; CHECK-COUNT-2: load <4 x float>
; CHECK-COUNT-2: store <4 x float>
define void @int_index(ptr addrspace(1) "tandem-small" %a, i32 %n) "parts"="2" {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %i = trunc i64 %id to i32
  %shifted = add i32 %i, %n
  %address = getelementptr float, ptr addrspace(1) %a, i32 %shifted
  %value = load float, ptr addrspace(1) %address
  %twice = fadd float %value, %value
  store float %twice, ptr addrspace(1) %address
  ret void
}

; The last vector must not reach past the last record's only field in use.
; CHECK-LABEL: @first_field.tile
; CHECK: load <4 x float>
; CHECK: @llvm.masked.load{{.*}}<i1 true, i1 true, i1 true, i1 false>
define void @first_field(ptr addrspace(1) "tandem-small" %pairs, ptr addrspace(1) "tandem-small" %out) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr [2 x float], ptr addrspace(1) %pairs, i64 %id
  %value = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i64 %id
  store float %value, ptr addrspace(1) %to
  ret void
}

; Two rows share the load that does not depend on the row.
; CHECK-LABEL: @rows.tile
; CHECK: load <4 x float>
; CHECK-NOT: load
; CHECK-COUNT-2: store <4 x float>
define void @rows(ptr addrspace(1) "tandem-small" %line, ptr addrspace(1) "tandem-small" %out) "rows"="2" {
  %x = call i64 @_Z13get_global_idj(i32 0)
  %y = call i64 @_Z13get_global_idj(i32 1)
  %from = getelementptr float, ptr addrspace(1) %line, i64 %x
  %value = load float, ptr addrspace(1) %from
  %to = getelementptr [100 x float], ptr addrspace(1) %out, i64 %y, i64 %x
  store float %value, ptr addrspace(1) %to
  ret void
}

; CHECK-LABEL: @counter.tile
; CHECK: @llvm.vector.reduce.add
; CHECK: atomicrmw add
; CHECK-NOT: atomicrmw
define void @counter(ptr addrspace(1) %count) "parts"="2" "partial" {
  %before = atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  ret void
}
