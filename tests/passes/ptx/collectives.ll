; PASSES: tandem-ptx

; A full warp needs no mask but the constant.
; CHECK: vote.sync.ballot.b32 {{.*}}, -1;
; NOWHERE: vote.sync
define void @together(ptr addrspace(1) %a) "group-size"="64" {
  %lane = call i32 @__tandem_sub_group_lane()
  %is_odd = trunc i32 %lane to i1
  %votes = call i64 @__tandem_sub_group_ballot(i1 %is_odd)
  store i64 %votes, ptr addrspace(1) %a
  ret void
}

; Under a branch, the mask is a vote on its condition, and not whoever happens to be active.
; CHECK: vote.sync.ballot.b32 [[TAKEN:%r[0-9]+]], {{.*}}, -1;
; CHECK: vote.sync.ballot.b32 {{.*}}, [[TAKEN]];
; NOWHERE: activemask
define void @apart(ptr addrspace(1) %a) "group-size"="64" {
  %lane = call i32 @__tandem_sub_group_lane()
  %is_low = icmp ult i32 %lane, 5
  br i1 %is_low, label %low, label %end
low:
  %is_odd = trunc i32 %lane to i1
  %votes = call i64 @__tandem_sub_group_ballot(i1 %is_odd)
  store i64 %votes, ptr addrspace(1) %a
  br label %end
end:
  ret void
}
