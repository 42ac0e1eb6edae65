; PASSES: tandem-..define-entry

; Without barriers, the item loops are the entry, and no primitive is left.
; CHECK: define {{.*}}void @tandem.entry(
; CHECK: store <16 x i32>
; NOWHERE: call {{.*}}@tandem.
define void @plain(ptr addrspace(1) %a) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; With barriers, the entry clears the regions' flags, and runs each region whose flag is set.
; CHECK: define {{.*}}void @tandem.entry(ptr %0, ptr %1)
; CHECK: @llvm.memset
; CHECK: call void @items(
; CHECK: load i8
; CHECK: call void @items.
define void @regions(ptr addrspace(1) %a) {
  %i = call i64 @_Z12get_local_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  call void @__tandem_barrier()
  store i32 2, ptr addrspace(1) %a
  ret void
}

; Without barriers, private memory is needed for one tile.
; CHECK: arena bytes: {{[1-9][0-9]*}} + 0 an item
define void @tile(ptr addrspace(1) %a) "report" {
  %table = alloca [8 x i32]
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  %own = getelementptr i32, ptr %table, i32 %v
  store i32 1, ptr %own
  %first = load i32, ptr %table
  store i32 %first, ptr addrspace(1) %at
  ret void
}

; With them, for each item.
; CHECK: arena bytes: 64 + 4 an item
define void @group(ptr addrspace(1) %a) "report" {
  %i = call i64 @_Z12get_local_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  call void @__tandem_barrier()
  store i32 %v, ptr addrspace(1) %a
  ret void
}

; What nothing uses goes, unless the runtime reads it.
; PASSES: tandem-remove-unused
; CHECK: @read = constant
; NOWHERE: unused
@unused_table = private constant i32 1
@read = constant i32 1
declare void @unused_function()
define void @kernel() {
  ret void
}

; A task has vectors along its own loop.
; PASSES: tandem-..vectorize-own-loops
; CHECK: scalar
; CHECK: store <{{[0-9]+}} x i32>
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

; The object is ELF for x86-64, which has the number 0x3E.
; PASSES: tandem-..emit-object
; CHECK: object: \7FELF\02{{.*}}\01\00>\00
define void @x86(ptr addrspace(1) %a) "report" {
  store i32 1, ptr addrspace(1) %a
  ret void
}

; Or for ARM, which has 0x28.
; PASSES: tandem-..emit-object
; CHECK: object: \7FELF\01{{.*}}\01\00(\00
define void @arm(ptr addrspace(1) %a) "report" "triple"="armv7a-linux-gnueabihf" "cpu"="cortex-a9" {
  store i32 1, ptr addrspace(1) %a
  ret void
}
