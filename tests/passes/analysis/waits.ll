; PASSES: tandem-fence-waits

; An access may end a loop through control alone.
; CHECK: fence acquire
define void @by_control(ptr %p) {
  br label %loop
loop:
  %v = load volatile i1, ptr %p
  br i1 %v, label %set, label %latch
set:
  br label %latch
latch:
  %again = phi i1 [ false, %set ], [ true, %loop ]
  br i1 %again, label %loop, label %done
done:
  ret void
}

; An exchange that expects a fixed value waits for it.
; CHECK: fence acquire
define void @spin(ptr %p) {
  br label %loop
loop:
  %pair = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

; One that expects what was just there only retries.
; UNCHANGED
define void @retry(ptr %at) {
  br label %loop
loop:
  %v = load i32, ptr %at
  %more = add i32 %v, 1
  %pair = cmpxchg ptr %at, i32 %v, i32 %more monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

; An access that does not end its loop is no wait.
; UNCHANGED
define void @counted(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load volatile i32, ptr %p
  store i32 %v, ptr %q
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Each round of a loop with a barrier lets all items run.
; UNCHANGED
define void @rounds(ptr %p) {
  br label %loop
loop:
  call void @tandem.barrier()
  %v = load volatile i1, ptr %p
  br i1 %v, label %loop, label %done
done:
  ret void
}

; A fence makes a loop read even plain memory again.
; PASSES: tandem-add-yields
; CHECK: @tandem.yield()
define void @fenced(ptr %p) {
  br label %loop
loop:
  fence acquire
  %v = load i1, ptr %p
  br i1 %v, label %loop, label %done
done:
  ret void
}
