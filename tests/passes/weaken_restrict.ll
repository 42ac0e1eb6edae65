; PASSES: tandem-weaken-restrict,function(gvn)

declare void @__tandem_barrier()

; Another work-item may write the cell before the barrier ends, so it must be loaded again.
; CHECK-LABEL: @exchange(ptr addrspace(3) %cell, ptr noalias %own)
; CHECK: call void @__tandem_barrier()
; CHECK-NEXT: load i32, ptr addrspace(3) %cell
define i32 @exchange(ptr addrspace(3) noalias %cell, ptr noalias %own) {
  store i32 1, ptr addrspace(3) %cell
  call void @__tandem_barrier()
  %value = load i32, ptr addrspace(3) %cell
  ret i32 %value
}
