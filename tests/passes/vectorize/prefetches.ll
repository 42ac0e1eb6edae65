; PASSES: tandem-widen-as-marked,adce

; A stream through global memory is fetched ahead.
; CHECK: [[AHEAD:%.*]] = getelementptr i8, ptr addrspace(1) %at, i64 2048
; CHECK: @llvm.prefetch.p1(ptr addrspace(1) [[AHEAD]]
define void @stream(ptr addrspace(1) %a) {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %i = call i64 @tandem.offset(i32 %x)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  store i32 %v, ptr addrspace(1) %at
  ret void
}

; Local memory is in the cache already.
; CHECK: load <4 x i32>
; NOWHERE: prefetch
define void @local(ptr addrspace(3) %a) {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %i = call i64 @tandem.offset(i32 %x)
  %at = getelementptr i32, ptr addrspace(3) %a, i64 %i
  %v = load i32, ptr addrspace(3) %at
  store i32 %v, ptr addrspace(3) %at
  ret void
}

; A walk down a column, by a distance known at run time, fetches the next tile's piece of each row.
; CHECK: [[NEXT:%.*]] = getelementptr i8, ptr addrspace(1) %at, i64 16
; CHECK: @llvm.prefetch.p1(ptr addrspace(1) [[NEXT]]
define void @column(ptr addrspace(1) %a, i32 %n) {
entry:
  %x = call i32 @tandem.global_id.i32(i32 0)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul i32 %k, %n
  %j = add i32 %row, %x
  %i = call i64 @tandem.offset(i32 %j)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  store i32 %v, ptr addrspace(1) %at
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; So does one whose index adds that distance up.
; CHECK: @llvm.prefetch
define void @added(ptr addrspace(1) %a, i32 %n, i1 %c) {
entry:
  %x = call i32 @tandem.global_id.i32(i32 0)
  br label %loop
loop:
  %j = phi i32 [ %x, %entry ], [ %next, %loop ]
  %i = call i64 @tandem.offset(i32 %j)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  store i32 %v, ptr addrspace(1) %at
  %next = add i32 %j, %n
  br i1 %c, label %loop, label %done
done:
  ret void
}

; A window that slides by a constant does not.
; CHECK: load <4 x i32>
; NOWHERE: prefetch
define void @window(ptr addrspace(1) %a, i32 %n) {
entry:
  %x = call i32 @tandem.global_id.i32(i32 0)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = add i32 %k, %x
  %i = call i64 @tandem.offset(i32 %j)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  store i32 %v, ptr addrspace(1) %at
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Rows that a loop picks here and there do.
; CHECK: prefetch
; CHECK: load <4 x i32>
define void @jumps(ptr addrspace(1) %a, i32 %n) {
entry:
  %x = call i32 @tandem.global_id.i32(i32 0)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul i32 %k, %k
  %j = add i32 %row, %x
  %i = call i64 @tandem.offset(i32 %j)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %v = load i32, ptr addrspace(1) %at
  store i32 %v, ptr addrspace(1) %at
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
