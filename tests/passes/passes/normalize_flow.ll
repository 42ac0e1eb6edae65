; PASSES: tandem-normalize-flow

; A switch becomes branches, and the returns become one.
; CHECK: ret void
; NOWHERE: switch
; NOWHERE: ret
define void @cases(i32 %n) {
  switch i32 %n, label %other [ i32 1, label %one ]
one:
  ret void
other:
  ret void
}

; What should be unreachable returns zero.
; CHECK: phi i32 [ 0, %never ], [ 5, %always ]
define i32 @falls_off(i1 %c) {
  br i1 %c, label %never, label %always
never:
  unreachable
always:
  ret i32 5
}

; A cycle with two entries gets one.
; CHECK: irr.guard:
define void @irreducible(i1 %c, i1 %d) {
  br i1 %c, label %one, label %two
one:
  br label %two
two:
  br i1 %d, label %one, label %end
end:
  ret void
}

; A value leaves its loop through a phi.
; CHECK: done:
; CHECK: phi i32 [ %next, %loop ]
define i32 @closed(i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %next
}

; Normal flow stays.
; UNCHANGED
define void @normal(i32 %n) {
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
