; PASSES: tandem-widen,adce,simplifycfg
declare i32 @tandem.global_id(i32) memory(none)

; A full tile bets that the guard is the same for all of it.
; CHECK-LABEL: @guard.tile
; CHECK-NOT: masked
; CHECK: store <4 x i32>
define void @guard(ptr %out, i32 %n) {
  %i = call i32 @tandem.global_id(i32 0)
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %body, label %end
body:
  %index = zext i32 %i to i64
  %address = getelementptr i32, ptr %out, i64 %index
  store i32 %i, ptr %address
  br label %end
end:
  ret void
}

; After a store it can no longer give up.
; CHECK-LABEL: @guard_after_store.tile
; CHECK: @llvm.masked.store
define void @guard_after_store(ptr %out, i32 %n) {
  store i32 0, ptr %out
  %i = call i32 @tandem.global_id(i32 0)
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %body, label %end
body:
  %index = zext i32 %i to i64
  %address = getelementptr i32, ptr %out, i64 %index
  store i32 %i, ptr %address
  br label %end
end:
  ret void
}

; The counter is a scalar inside the loop, and a vector once lanes have left at different times.
; CHECK-LABEL: @uneven_loop.tile
; CHECK-DAG: phi i32
; CHECK-DAG: phi <4 x i1>
; CHECK-DAG: select <4 x i1> {{.*}}, <4 x i32>
; CHECK-DAG: store <4 x i32>
define void @uneven_loop(ptr %data) {
entry:
  %i = call i32 @tandem.global_id(i32 0)
  %index = zext i32 %i to i64
  %address = getelementptr i32, ptr %data, i64 %index
  %limit = load i32, ptr %address
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 3
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %loop, label %end
end:
  %last = phi i32 [ %next, %loop ]
  store i32 %last, ptr %address
  ret void
}
