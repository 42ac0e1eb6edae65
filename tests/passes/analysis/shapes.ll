; PASSES: tandem-widen-as-marked,adce

; What all items share stays a scalar.
; CHECK: @uniform.tile
; CHECK: mul i32
; CHECK: store i32
; NOWHERE: <4 x
define void @uniform(ptr %a, i32 %n) {
  %r = mul i32 %n, %n
  store i32 %r, ptr %a
  ret void
}

; Adding a uniform value keeps a stride.
; CHECK: store <4 x i32>
define void @shifted(ptr %a, i64 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %j = add i64 %n, %i
  %at = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %at
  ret void
}

; Strides add up: 4i - 3i.
; CHECK: store <4 x i32>
define void @sum(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %four = shl i64 %i, 2
  %three = mul i64 %i, 3
  %j = sub i64 %four, %three
  %at = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %at
  ret void
}

; And cancel: the global id less the local one is uniform.
; CHECK: @cancel.tile
; CHECK: store i32
define void @cancel(ptr %a) {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %l = call i32 @tandem.local_id(i32 0)
  %first = sub i32 %x, %l
  store i32 %first, ptr %a
  ret void
}

; The complement runs backwards.
; CHECK: getelementptr i8, ptr %at, i64 -12
; CHECK: store <4 x i32>
define void @complement(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %j = xor i64 %i, -1
  %at = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %at
  ret void
}

; A factor that is known only at run time leaves no stride.
; CHECK: masked.scatter
; NOWHERE: store <4
define void @pitch(ptr %a, i64 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %j = mul i64 %i, %n
  %at = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %at
  ret void
}

; Another dimension's id is uniform.
; CHECK: @other.tile
; CHECK: store i64
define void @other(ptr %a) {
  %y = call i64 @tandem.global_id(i32 1)
  store i64 %y, ptr %a
  ret void
}

; Unless the lanes follow it.
; CHECK: store <4 x i32>
define void @along(ptr %a) "lane-dimension"="1" {
  %y = call i64 @tandem.global_id(i32 1)
  %at = getelementptr i32, ptr %a, i64 %y
  store i32 1, ptr %at
  ret void
}

; A uniform choice between equal strides keeps them.
; CHECK: store <4 x i32>
; NOWHERE: scatter
define void @choice(ptr %a, ptr %b, i1 %c) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %other = getelementptr i32, ptr %b, i64 %i
  %to = select i1 %c, ptr %at, ptr %other
  store i32 1, ptr %to
  ret void
}

; A choice between different ones does not.
; CHECK: masked.scatter
define void @mixed(ptr %a, i1 %c) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %other = getelementptr i64, ptr %a, i64 %i
  %to = select i1 %c, ptr %at, ptr %other
  store i32 1, ptr %to
  ret void
}

; A loop that all run alike keeps the stride of its index.
; CHECK: store <4 x i32>
; NOWHERE: scatter
define void @walk(ptr %a, i1 %c) {
entry:
  %i = call i64 @tandem.global_id(i32 0)
  br label %loop
loop:
  %j = phi i64 [ %i, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %at
  %next = add i64 %j, 100
  br i1 %c, label %loop, label %done
done:
  ret void
}

; Unless it doubles that.
; CHECK: masked.scatter
define void @doubling(ptr %a, i1 %c) {
entry:
  %i = call i64 @tandem.global_id(i32 0)
  br label %loop
loop:
  %j = phi i64 [ %i, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %at
  %next = shl i64 %j, 1
  br i1 %c, label %loop, label %done
done:
  ret void
}

; An id is extended without wrapping.
; CHECK: masked.store
; NOWHERE: scatter
define void @extended(ptr %a) "partial" {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %i = zext i32 %x to i64
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  ret void
}

; A sum may wrap, so its extension needs a fallback.
; CHECK: masked.scatter
define void @may_wrap(ptr %a, i32 %n) "partial" {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %sum = add i32 %x, %n
  %i = zext i32 %sum to i64
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  ret void
}

; A narrowed index does not.
; CHECK: masked.store
; NOWHERE: scatter
define void @narrowed(ptr %a, i32 %n) "partial" {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %sum = add i32 %x, %n
  %i = call i64 @tandem.offset(i32 %sum)
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  ret void
}

; The first lane may be inactive, so its copy claims nothing.
; CHECK: add i64 %i, 1
define void @flags(ptr %a) "partial" {
  %i = call i64 @tandem.global_id(i32 0)
  %j = add nuw nsw i64 %i, 1
  %at = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %at
  ret void
}
