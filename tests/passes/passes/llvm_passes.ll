; PASSES: tandem-promote-variables

; A variable moves into a register, and is zero until it is set.
; CHECK: ret i32 0
; NOWHERE: alloca
define i32 @unset() {
  %v = alloca i32
  %r = load i32, ptr %v
  ret i32 %r
}

; An array that stays in memory is covered, so that its content is not undefined.
; CHECK: call void @tandem.cover(ptr %table)
define i32 @indexed(i64 %i) {
  %table = alloca [4 x i32]
  %at = getelementptr i32, ptr %table, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

; The cover comes off again.
; PASSES: tandem-uncover-variables
; CHECK: alloca
; NOWHERE: cover(
declare void @tandem.cover(ptr)
define void @covered() {
  %table = alloca [4 x i32]
  call void @tandem.cover(ptr %table)
  ret void
}

; A generic pointer gets the space that it came from.
; PASSES: tandem-simplify-pointers
; CHECK: store i32 1, ptr addrspace(3) %p
define void @generic(ptr addrspace(3) %p) {
  %q = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  store i32 1, ptr addrspace(4) %q
  ret void
}

; Equal values are computed once, and folded.
; PASSES: tandem-simplify-values
; CHECK: ret i32 0
define i32 @same(i32 %n) {
  %p = mul i32 %n, 3
  %q = mul i32 %n, 3
  %r = sub i32 %p, %q
  ret i32 %r
}

; A store to a distinct buffer does not hide what another holds.
; PASSES: tandem-simplify-loads
; CHECK: ret i32 1
define i32 @distinct(ptr addrspace(1) "tandem-distinct" %a, ptr addrspace(1) "tandem-distinct" %b) {
  store i32 1, ptr addrspace(1) %a
  store i32 2, ptr addrspace(1) %b
  %v = load i32, ptr addrspace(1) %a
  ret i32 %v
}

; Nor does one to another memory.
; PASSES: tandem-simplify-loads
; CHECK: ret i32 1
define i32 @spaces(ptr addrspace(1) %a, ptr addrspace(3) %b) {
  store i32 1, ptr addrspace(1) %a
  store i32 2, ptr addrspace(3) %b
  %v = load i32, ptr addrspace(1) %a
  ret i32 %v
}

; Buffers that are not known to be distinct may overlap.
; UNCHANGED
; PASSES: tandem-simplify-loads
define i32 @overlap(ptr addrspace(1) "tandem-distinct" %a, ptr addrspace(1) %b) {
  store i32 1, ptr addrspace(1) %a
  store i32 2, ptr addrspace(1) %b
  %v = load i32, ptr addrspace(1) %a
  ret i32 %v
}

; At a barrier, other items may write even a distinct buffer.
; UNCHANGED
; PASSES: tandem-simplify-loads
define i32 @barrier(ptr addrspace(3) "tandem-distinct" %a) {
  store i32 1, ptr addrspace(3) %a
  call void @tandem.barrier()
  %v = load i32, ptr addrspace(3) %a
  ret i32 %v
}

; A store that is overwritten goes.
; PASSES: tandem-simplify-stores
; CHECK: store i32 3
; NOWHERE: store i32 1
define void @twice(ptr addrspace(1) %a, ptr addrspace(3) %b) {
  store i32 1, ptr addrspace(1) %a
  store i32 2, ptr addrspace(3) %b
  store i32 3, ptr addrspace(1) %a
  ret void
}

; What narrowing has left unused goes.
; PASSES: tandem-simplify-indices
; CHECK: ret void
; NOWHERE: zext
define void @unused(i32 %n) {
  %wide = zext i32 %n to i64
  ret void
}

; Places that were computed for each access are shared.
; PASSES: tandem-simplify-places
; CHECK: add i32 %l, %l
define i32 @repeated() {
  %l = call i32 @tandem.local_id(i32 0)
  %m = call i32 @tandem.local_id(i32 0)
  %r = add i32 %l, %m
  ret i32 %r
}

; What all tiles share leaves the item loops.
; PASSES: tandem-simplify-tiles
; CHECK: mul i32
; CHECK: loop:
define void @hoist(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %square = mul i32 %n, %n
  store volatile i32 %square, ptr %p
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A short loop is unrolled, which takes its array out of memory.
; PASSES: tandem-optimise-loops
; CHECK: ret i32 2
; NOWHERE: alloca
define i32 @short() {
entry:
  %table = alloca [3 x i32]
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %table, i32 %k
  store i32 %k, ptr %at
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  %last = getelementptr i32, ptr %table, i32 2
  %v = load i32, ptr %last
  ret i32 %v
}

; Code without loops is spared the time.
; UNCHANGED
; PASSES: tandem-optimise-loops
define i32 @straight(i32 %n) {
  %r = add i32 %n, 0
  ret i32 %r
}
