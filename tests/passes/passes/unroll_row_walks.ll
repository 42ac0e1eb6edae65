; PASSES: tandem-unroll-row-walks

; Each item walks its own row, so eight words fill a run.
; CHECK-COUNT-8: load i32
define void @row(ptr %a, i64 %pitch, i32 %n) {
entry:
  %i = call i64 @tandem.global_id(i32 0)
  %start = mul i64 %i, %pitch
  %row = getelementptr i32, ptr %a, i64 %start
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %row, i32 %k
  %v = load i32, ptr %at
  store i32 %v, ptr %a
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Down a column, neighbours read neighbours already.
; UNCHANGED
define void @column(ptr %a, i32 %n) {
entry:
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %below = getelementptr [99 x i32], ptr %at, i32 %k
  %v = load i32, ptr %below
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Long steps have nothing to join.
; UNCHANGED
define void @sparse(ptr %a, i64 %pitch, i32 %n) {
entry:
  %i = call i64 @tandem.global_id(i32 0)
  %start = mul i64 %i, %pitch
  %row = getelementptr i32, ptr %a, i64 %start
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr [8 x i32], ptr %row, i32 %k
  %v = load i32, ptr %at
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Items that leave the loop at different times are not in step.
; UNCHANGED
define void @uneven(ptr %a, i64 %pitch) {
entry:
  %i = call i64 @tandem.global_id(i32 0)
  %n = trunc i64 %i to i32
  %start = mul i64 %i, %pitch
  %row = getelementptr i32, ptr %a, i64 %start
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %row, i32 %k
  %v = load i32, ptr %at
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
