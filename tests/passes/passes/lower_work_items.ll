; PASSES: tandem-lower-work-items

; In a small range, the global id has 32 bits.
; CHECK: [[ID:%.*]] = call range(i32 0, {{.*}}) i32 @tandem.global_id(i32 0)
; CHECK: zext i32 [[ID]] to i64
define i64 @small() {
  %i = call i64 @_Z13get_global_idj(i32 0)
  ret i64 %i
}

; In any range, it has 64.
; CHECK: call i64 @tandem.global_id(i32 0)
define i64 @any() "general" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  ret i64 %i
}

; A dimension that does not exist has the size 1.
; CHECK: ret i64 1
define i64 @beyond() {
  %n = call i64 @_Z15get_global_sizej(i32 3)
  ret i64 %n
}

; A dimension chosen at run time selects among the three.
; CHECK-COUNT-3: select
define i64 @chosen(i32 %d) {
  %n = call i64 @_Z15get_global_sizej(i32 %d)
  ret i64 %n
}

; A known group size is a constant.
; CHECK: ret i64 64
define i64 @size() "group-size"="64" {
  %n = call i64 @_Z14get_local_sizej(i32 0)
  ret i64 %n
}

; The local id lies below it, and the kernel depends on its groups.
; CHECK: ignores groups: false
; CHECK: range(i32 0, 64) i32 @tandem.local_id(i32 0)
define i64 @bounded() "group-size"="64" "report" {
  %i = call i64 @_Z12get_local_idj(i32 0)
  ret i64 %i
}

; With groups of one, the group's id is the item's, and the driver may cut the range as it likes.
; CHECK: ignores groups: true
; CHECK: @tandem.global_id(i32 0)
; CHECK: sub nuw
define i64 @alone() "group-size"="1" "report" {
  %n = call i64 @_Z12get_group_idj(i32 0)
  ret i64 %n
}

; So it may where the two ids only add up to a position, even in an address.
; CHECK: ignores groups: true
; NOWHERE: call {{.*}} @tandem.local_id
define void @position(ptr %a, i64 %n) "group-size"="16" "report" {
  %group = call i64 @_Z12get_group_idj(i32 0)
  %local = call i64 @_Z12get_local_idj(i32 0)
  %size = call i64 @_Z14get_local_sizej(i32 0)
  %rows = mul i64 %size, %n
  %far = mul i64 %group, %rows
  %near = mul i64 %n, %local
  %first = getelementptr i8, ptr %a, i64 %far
  %at = getelementptr i8, ptr %first, i64 %near
  store i8 0, ptr %at
  ret void
}

; But not where they are scaled otherwise.
; CHECK: ignores groups: false
define i64 @gaps() "group-size"="16" "report" {
  %group = call i64 @_Z12get_group_idj(i32 0)
  %local = call i64 @_Z12get_local_idj(i32 0)
  %first = shl i64 %group, 5
  %i = add i64 %first, %local
  ret i64 %i
}

; A barrier makes the items of a group cooperate.
; CHECK: ignores groups: false
; CHECK: call void @tandem.barrier()
define void @meet() "report" {
  call void @__tandem_barrier()
  ret void
}

; Sub-group functions become primitives, and a lane lies below the sub-group's size.
; CHECK: range(i32 0, 8) i32 @tandem.sub_group_lane()
; CHECK: @tandem.ballot(i1 true)
define void @lanes() "sub-group-size"="8" {
  call i32 @__tandem_sub_group_lane()
  call i64 @__tandem_sub_group_ballot(i1 true)
  ret void
}

; Where sub-groups span rows, the local ids come from the linear one.
; CHECK: @tandem.local_id(i32 0)
; CHECK: udiv i32 {{.*}}, 3
; CHECK: urem i32 {{.*}}, 5
define i64 @rows() "sub-group-size"="8" "group-size"="3" "group-size-1"="5" {
  call i32 @__tandem_sub_group_lane()
  %y = call i64 @_Z12get_local_idj(i32 1)
  ret i64 %y
}
