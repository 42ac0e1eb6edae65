; PASSES: tandem-ptx

; A buffer that nothing writes is read through the read-only cache.
; CHECK: ld.global.nc.b32
define void @apart(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; CHECK: ld.global.b32
; NOWHERE: ld.global.nc
define void @overlapping(ptr addrspace(1) %out, ptr addrspace(1) %in) "general" {
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; A pointer out of memory could lead into it.
; CHECK: ld.global.b32
; NOWHERE: ld.global.nc
define void @indirect(ptr addrspace(1) %table, ptr addrspace(1) %in) {
  %out = load ptr addrspace(1), ptr addrspace(1) %table
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; An ordering becomes fences, and none reaches beyond the device.
; CHECK: fence.sc.gpu
; CHECK: atom{{.*}}exch
; CHECK: fence.acq_rel.gpu
; NOWHERE: .sys
define void @ordered(ptr addrspace(1) %a, ptr addrspace(1) %out) {
  %old = atomicrmw xchg ptr addrspace(1) %a, i32 1 seq_cst
  store i32 %old, ptr addrspace(1) %out
  ret void
}

; Only a tiny term is added by exchanges.
; CHECK: setp.{{.*}}0f0D000000
; CHECK-DAG: atom.global.add.f32
; CHECK-DAG: cas.b32
define void @float_sum(ptr addrspace(1) %sum, float %term) {
  atomicrmw fsub ptr addrspace(1) %sum, float %term monotonic
  ret void
}

; CHECK: isspacep.shared
declare i32 @__tandem_is_local(ptr addrspace(4)) memory(none) nounwind willreturn
define void @space(ptr addrspace(1) %a) {
  %pointer = load ptr addrspace(4), ptr addrspace(1) %a
  %answer = call i32 @__tandem_is_local(ptr addrspace(4) %pointer)
  store i32 %answer, ptr addrspace(1) %a
  ret void
}

; Null in local memory is null among all addresses.
; CHECK: st.global.b64 [{{.*}}], 0;
; NOWHERE: cvta.shared
define void @null(ptr addrspace(1) %a) {
  store ptr addrspace(4) addrspacecast (ptr addrspace(3) null to ptr addrspace(4)), ptr addrspace(1) %a
  ret void
}
