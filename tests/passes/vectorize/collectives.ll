; PASSES: tandem-widen-as-marked,adce

; A ballot is the bits of the active lanes that vote.
; CHECK: select <4 x i1>
; CHECK: bitcast <4 x i1> {{%[^ ,)]+}} to i4
; CHECK: zext i4
; CHECK: store i64
; NOWHERE: @tandem.ballot
define void @votes(ptr %a) "sub-group" "partial" {
  %l = call i32 @tandem.local_id(i32 0)
  %c = icmp ult i32 %l, 2
  %r = call i64 @tandem.ballot(i1 %c)
  store i64 %r, ptr %a
  ret void
}

; A shuffle from one lane gives a scalar, and the lane wraps.
; CHECK: and i32 {{%[^ ,)]+}}, 3
; CHECK: extractelement <4 x i32>
; CHECK: store i32
define void @broadcast(ptr %a, i32 %lane) "sub-group" {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %r = call i32 @tandem.shuffle.i32(i32 %x, i32 %lane)
  store i32 %r, ptr %a
  ret void
}

; A shuffle of a uniform value is that value.
; CHECK: store i32 %1
define void @same(ptr %a, i32 %n) "sub-group" {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %r = call i32 @tandem.shuffle.i32(i32 %n, i32 %x)
  store i32 %r, ptr %a
  ret void
}

; Any other picks for each lane.
; CHECK: and <4 x i32> {{%[^ ,)]+}}, splat (i32 3)
; CHECK: insertelement <4 x i32> {{.*}}, i64 3
; CHECK: store <4 x i32>
define void @permute(ptr %a) "sub-group" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %r = call i32 @tandem.shuffle.i32(i32 %v, i32 %v)
  store i32 %r, ptr %at
  ret void
}

; The lanes count from zero.
; CHECK: store <4 x i32> <i32 0, i32 1, i32 2, i32 3>
define void @lanes(ptr %a) "sub-group" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %lane = call i32 @tandem.sub_group_lane()
  store i32 %lane, ptr %at
  ret void
}

; Lanes are in step, so their barrier is nothing.
; CHECK: ret i1 true
; NOWHERE: call
define void @in_step() "sub-group" {
  call void @tandem.sub_group_barrier()
  ret void
}
