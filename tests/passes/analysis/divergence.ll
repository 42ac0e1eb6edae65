; PASSES: tandem-widen-as-marked,adce,simplifycfg

; A branch on which all agree stays a branch.
; CHECK: br i1 %1
; CHECK: store <4 x i32>
; NOWHERE: masked
define void @agreed(ptr %a, i1 %c) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  br i1 %c, label %body, label %end
body:
  store i32 1, ptr %at
  br label %end
end:
  ret void
}

; The sides of any other run under opposite masks, and what follows runs under none.
; CHECK-DAG: masked.store{{.*}}splat (i32 1)
; CHECK-DAG: masked.store{{.*}}splat (i32 2)
; CHECK-DAG: xor <4 x i1>
; CHECK-DAG: store <4 x i32> splat (i32 3)
define void @sides(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %c = icmp eq i32 %v, 0
  br i1 %c, label %one, label %two
one:
  store i32 1, ptr %at
  br label %end
two:
  store i32 2, ptr %at
  br label %end
end:
  store i32 3, ptr %at
  ret void
}

; Constants that meet after it differ between items.
; CHECK: select <4 x i1> {{%[^ ,)]+}}, <4 x i32> splat (i32 1)
; CHECK: store <4 x i32>
define void @join(ptr %a) {
entry:
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %c = icmp eq i32 %v, 0
  br i1 %c, label %one, label %end
one:
  br label %end
end:
  %r = phi i32 [ 1, %one ], [ 2, %entry ]
  store i32 %r, ptr %at
  ret void
}

; A store to one address is skipped when no lane gets there.
; CHECK: icmp ne i4 {{%[^ ,)]+}}, 0
; CHECK: br i1
; CHECK: store i32 1
define void @skipped(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %c = icmp eq i32 %v, 0
  br i1 %c, label %body, label %end
body:
  store i32 1, ptr %a
  br label %end
end:
  ret void
}

; A uniform branch within a divergent one stays a branch, and its join uniform.
; CHECK-DAG: br i1 %1
; CHECK-DAG: phi i32
; CHECK-DAG: store i32
define void @nested(ptr %a, i1 %u) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %c = icmp eq i32 %v, 0
  br i1 %c, label %body, label %end
body:
  br i1 %u, label %one, label %both
one:
  store i8 0, ptr %a
  br label %both
both:
  %r = phi i32 [ 1, %one ], [ 2, %body ]
  store i32 %r, ptr %a
  br label %end
end:
  ret void
}

; A loop that all run alike needs no mask.
; CHECK: phi i32
; CHECK: store <4 x i32>
; NOWHERE: <4 x i1>
define void @even(ptr %a, i32 %n) {
entry:
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %k, ptr %at
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The counter is a scalar inside the loop, and a vector once lanes have left at different times.
; CHECK-DAG: phi i32
; CHECK-DAG: phi <4 x i1>
; CHECK-DAG: select <4 x i1> {{.*}}, <4 x i32>
; CHECK-DAG: store <4 x i32>
define void @uneven(ptr %a) {
entry:
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %n = load i32, ptr %at
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %last = phi i32 [ %next, %loop ]
  store i32 %last, ptr %at
  ret void
}

; Lanes that have left a loop store nothing more, and it runs while any is left.
; CHECK: [[STAYING:%.*]] = phi <4 x i1>
; CHECK: masked.store{{.*}}[[STAYING]])
; CHECK: icmp ne i4
define void @staying(ptr %a) {
entry:
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %n = load i32, ptr %at
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %k, ptr %at
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Each exit gets the lanes that took it.
; CHECK-DAG: masked.store{{.*}}splat (i32 1)
; CHECK-DAG: masked.store{{.*}}splat (i32 2)
define void @exits(ptr %a, i1 %u) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  br label %loop
loop:
  %v = load i32, ptr %at
  %c = icmp eq i32 %v, 0
  br i1 %c, label %found, label %latch
latch:
  br i1 %u, label %loop, label %missed
found:
  store i32 1, ptr %at
  br label %end
missed:
  store i32 2, ptr %at
  br label %end
end:
  ret void
}

; Lanes that leave an inner loop apart go on together in the outer one.
; CHECK: store <4 x i32> splat (i32 1)
; NOWHERE: masked.store
define void @inner(ptr %a, i1 %u) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  br label %outer
outer:
  br label %loop
loop:
  %v = load i32, ptr %at
  %c = icmp eq i32 %v, 0
  br i1 %c, label %loop, label %latch
latch:
  store i32 1, ptr %at
  br i1 %u, label %outer, label %end
end:
  ret void
}

; A partial tile starts with the mask of its active lanes.
; CHECK: @tandem.active_lanes()
; CHECK: [[MASK:%.*]] = icmp slt <4 x i32> <i32 0, i32 1, i32 2, i32 3>
; CHECK: masked.store{{.*}}[[MASK]])
define void @partial(ptr %a) "partial" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  ret void
}
