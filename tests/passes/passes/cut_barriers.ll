; PASSES: tandem-cut-barriers,adce

; Without a barrier, the kernel is its only region.
; UNCHANGED
define void @whole(ptr %p) {
  store i32 1, ptr %p
  ret void
}

; What each item has loaded crosses in the arena.
; CHECK: define internal void @region(
; CHECK: @tandem.arena()
; CHECK: store i32 %v
; CHECK: define internal void @region.{{[0-9]+}}(ptr %0)
; CHECK: [[V:%.*]] = load i32
; CHECK: store i32 [[V]]
define void @own(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  call void @tandem.barrier()
  store i32 %v, ptr %a
  ret void
}

; What all share crosses in the frame, and comes in as an argument.
; CHECK: @tandem.frame()
; CHECK: store i32 %v
; CHECK: define internal void @region.{{[0-9]+}}(ptr %0, i32 %1)
; CHECK: store i32 %1
; NOWHERE: arena
define void @shared(ptr %at) {
  %v = load i32, ptr %at
  call void @tandem.barrier()
  store i32 %v, ptr %at
  ret void
}

; Ids and addresses are computed again.
; CHECK: define internal void @region.{{[0-9]+}}(ptr %0)
; CHECK: @tandem.global_id(i32 0)
; CHECK: getelementptr i32
; NOWHERE: arena
define void @recomputed(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  call void @tandem.barrier()
  store i32 1, ptr %at
  ret void
}

; So is the group's position, though all share it.
; CHECK: define internal void @region.{{[0-9]+}}(ptr %0)
; CHECK: @tandem.group_word(i32 6)
define void @position(ptr %p) {
  %group = call i64 @tandem.group_word(i32 6)
  %first = mul i64 %group, 64
  call void @tandem.barrier()
  store i64 %first, ptr %p
  ret void
}

; A truth value crosses as a byte.
; CHECK: zext i1 %v to i8
; CHECK: load i8
define void @truth(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i1, ptr %at
  call void @tandem.barrier()
  store i1 %v, ptr %a
  ret void
}

; A value that only passes through a region is not saved again.
; CHECK: store i32 %v
; CHECK: define internal void @region.
; CHECK-NOT: store i32
; CHECK: define internal void @region.
; CHECK: store i32
define void @through(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  call void @tandem.barrier()
  store i8 0, ptr %a
  call void @tandem.barrier()
  store i32 %v, ptr %a
  ret void
}

; The counter of a loop that all run alike is kept once.
; CHECK: define internal void @region.{{[0-9]+}}(i32 %0, i32 %1)
; NOWHERE: arena
define void @rounds(i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @tandem.barrier()
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Where items may have returned, each notes the region that it goes on with.
; CHECK: define internal void @region(
; CHECK: @tandem.arena()
; CHECK: define internal void @region.
; CHECK: load i32
; CHECK: icmp eq i32
; CHECK: store i32 1, ptr %0
define void @returned(ptr %p) {
  %l = call i32 @tandem.local_id(i32 0)
  %in = icmp ult i32 %l, 5
  br i1 %in, label %body, label %end
body:
  call void @tandem.barrier()
  store i32 1, ptr %p
  br label %end
end:
  ret void
}

; A barrier under a condition that all share needs no such note.
; CHECK: define internal void @region.
; NOWHERE: arena
define void @optional(ptr %p, i1 %c) {
  br i1 %c, label %body, label %end
body:
  call void @tandem.barrier()
  store i32 1, ptr %p
  br label %end
end:
  ret void
}

; Items that pass a barrier by wait at the end of the round, in a third region.
; CHECK-COUNT-3: define internal void @region
; NOWHERE: define
define void @passed_by(i1 %c) {
  %l = call i32 @tandem.local_id(i32 0)
  %in = icmp ult i32 %l, 5
  br label %loop
loop:
  br i1 %in, label %body, label %latch
body:
  call void @tandem.barrier()
  br label %latch
latch:
  br i1 %c, label %loop, label %done
done:
  ret void
}

; Across barriers, an item's slot is its place in the group.
; PASSES: tandem-cut-barriers..simplify-regions
; CHECK: [[ID:%.*]] = call i32 @tandem.local_id(i32 0)
; CHECK: @tandem.offset(i32 [[ID]])
; NOWHERE: @tandem.slot
define void @slots(ptr %a) "group-size"="64" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  call void @tandem.barrier()
  store i32 %v, ptr %a
  ret void
}
