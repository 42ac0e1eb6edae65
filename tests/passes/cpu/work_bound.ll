; PASSES: tandem-define-work-bound

; Straight code takes a step for each instruction.
; CHECK: define i64 @tandem.bound
; CHECK-NEXT: ret i64 2
define void @straight(ptr %p) {
  store i32 1, ptr %p
  ret void
}

; A loop's length comes from its argument, and the product saturates.
; CHECK: define i64 @tandem.bound
; CHECK: load i32, ptr %0
; CHECK: @llvm.umul.with.overflow
define void @counted(i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Or from the size of the range.
; CHECK: define i64 @tandem.bound
; CHECK: getelementptr i64, ptr %1, i64 15
define void @range() {
entry:
  %size = call i64 @tandem.group_word(i32 15)
  %n = trunc i64 %size to i32
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A signed quotient is computed again.
; CHECK: define i64 @tandem.bound
; CHECK: sdiv i32 {{%[^ ,)]+}}, 4
define void @quarter(i32 %all) {
entry:
  %n = sdiv i32 %all, 4
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A length from memory is bounded by its type, if that is narrow.
; CHECK: define i64 @tandem.bound
define void @byte(ptr %p) {
entry:
  %byte = load i8, ptr %p
  %n = zext i8 %byte to i32
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A whole word from memory is as good as endless.
; UNCHANGED
define void @loaded(ptr %p) {
entry:
  %n = load i32, ptr %p
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The group's id is not known before the launch runs.
; UNCHANGED
define void @by_group() {
entry:
  %group = call i64 @tandem.group_word(i32 6)
  %n = trunc i64 %group to i32
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Nor is the time that the host takes.
; UNCHANGED
define void @calls_out() {
  call i32 @host(i32 1)
  ret void
}

; Nor that of a copy of any length.
; UNCHANGED
define void @copies(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}
