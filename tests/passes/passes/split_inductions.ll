; PASSES: tandem-split-inductions

; A pointer becomes its start plus a distance.
; CHECK: [[DISTANCE:%.*]] = phi i64 [ 0, %entry ]
; CHECK: getelementptr i8, ptr %start, i64 [[DISTANCE]]
define void @walk(ptr %start, ptr %end) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  store i32 0, ptr %at
  %next = getelementptr i8, ptr %at, i64 4
  %again = icmp ne ptr %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
}

; So does an integer that crosses a barrier.
; CHECK: [[DISTANCE:%.*]] = phi i32 [ 0, %entry ]
; CHECK: add i32 %l, [[DISTANCE]]
define void @across(i1 %c) {
entry:
  %l = call i32 @tandem.local_id(i32 0)
  br label %loop
loop:
  %k = phi i32 [ %l, %entry ], [ %next, %loop ]
  call void @tandem.barrier()
  %next = add i32 %k, 64
  br i1 %c, label %loop, label %done
done:
  ret void
}

; Without a barrier, it keeps its stride unaided.
; UNCHANGED
define void @within(i1 %c) {
entry:
  %l = call i32 @tandem.local_id(i32 0)
  br label %loop
loop:
  %k = phi i32 [ %l, %entry ], [ %next, %loop ]
  %next = add i32 %k, 64
  br i1 %c, label %loop, label %done
done:
  ret void
}

; A pointer that is loaded has no distance.
; UNCHANGED
define void @list(ptr %start, i1 %c) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %at
  br i1 %c, label %loop, label %done
done:
  ret void
}
