; PASSES: tandem-..widen

; A loop that may wait for another item runs one at a time.
; CHECK: scalar
; CHECK: may wait for another work-item
define void @waits(ptr addrspace(1) %a) "report" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  br label %loop
loop:
  %v = load volatile i32, ptr addrspace(1) %at
  %c = icmp eq i32 %v, 0
  br i1 %c, label %loop, label %done
done:
  ret void
}

; A retried exchange at each item's own address waits for nobody.
; CHECK: lanes along dimension 0
define void @own(ptr addrspace(1) %a) "report" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  br label %loop
loop:
  %v = load i32, ptr addrspace(1) %at
  %more = add i32 %v, 1
  %pair = cmpxchg ptr addrspace(1) %at, i32 %v, i32 %more monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

; At one address, lanes would only undo each other.
; CHECK: scalar
; CHECK: retry an exchange at one address
define void @contended(ptr addrspace(1) %at) "report" {
  br label %loop
loop:
  %v = load i32, ptr addrspace(1) %at
  %more = add i32 %v, 1
  %pair = cmpxchg ptr addrspace(1) %at, i32 %v, i32 %more monotonic monotonic
  %won = extractvalue { i32, i1 } %pair, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

; Vectors of 24-bit integers are packed, unlike arrays of them.
; CHECK: no vector form for this store
define void @odd(ptr addrspace(1) %a) "report" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i24 1, ptr addrspace(1) %at
  ret void
}

; A region that needs its sub-group in step is widened all the same.
; CHECK: which are one sub-group
define void @in_step(ptr addrspace(1) %a) "report" "sub-group-size"="8" {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i24 1, ptr addrspace(1) %at
  call i64 @__tandem_sub_group_ballot(i1 true)
  ret void
}
