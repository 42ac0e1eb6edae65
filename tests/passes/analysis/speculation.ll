; PASSES: tandem-widen-as-marked,adce,simplifycfg

; A full tile takes a bounds guard to be the same for all of it, and gives up if it is not.
; CHECK-DAG: store <4 x i32>
; CHECK-DAG: add i64 %i, 3
; CHECK-DAG: icmp sle i64 %i,
; CHECK-DAG: freeze i1
; NOWHERE: masked
define void @guard(ptr %a, i64 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %inside = icmp slt i64 %i, %n
  br i1 %inside, label %body, label %end
body:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  br label %end
end:
  ret void
}

; After a store it can no longer give up.
; CHECK: masked.store
define void @after_store(ptr %a, i64 %n) {
  store i32 0, ptr %a
  %i = call i64 @tandem.global_id(i32 0)
  %inside = icmp slt i64 %i, %n
  br i1 %inside, label %body, label %end
body:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  br label %end
end:
  ret void
}

; A partial tile never does.
; CHECK: icmp slt <4 x i64>
; CHECK: masked.store
; NOWHERE: freeze
define void @partial(ptr %a, i64 %n) "partial" {
  %i = call i64 @tandem.global_id(i32 0)
  %inside = icmp slt i64 %i, %n
  br i1 %inside, label %body, label %end
body:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  br label %end
end:
  ret void
}

; An edge within the group is too common.
; CHECK: masked.store
define void @local(ptr %a, i32 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %l = call i32 @tandem.local_id(i32 0)
  %inside = icmp slt i32 %l, %n
  br i1 %inside, label %body, label %end
body:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  br label %end
end:
  ret void
}

; An equality holds for no lane if the other side lies outside the tile.
; CHECK: icmp ugt i64 {{%[^ ,)]+}}, 3
; CHECK: store <4 x i32>
define void @equal(ptr %a, i64 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %other = icmp ne i64 %i, %n
  br i1 %other, label %body, label %end
body:
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  br label %end
end:
  ret void
}

; A clamp follows its operand, which is checked at the last lane of the last part.
; CHECK: add i64 %i, 7
; CHECK: load <4 x i32>
; NOWHERE: gather
define void @clamp(ptr %a, i64 %n) "parts"="2" {
  %i = call i64 @tandem.global_id(i32 0)
  %j = call i64 @llvm.smin.i64(i64 %i, i64 %n)
  %at = getelementptr i32, ptr %a, i64 %j
  %v = load i32, ptr %at
  %out = getelementptr i32, ptr %a, i64 %i
  store i32 %v, ptr %out
  ret void
}

; An index that is cut into row and column has a uniform row and a consecutive column.
; CHECK: store <4 x i32>
; NOWHERE: scatter
; NOWHERE: udiv <4
define void @cut(ptr %a, i64 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %row = udiv i64 %i, %n
  %column = urem i64 %i, %n
  %at = getelementptr [99 x i32], ptr %a, i64 %row, i64 %column
  store i32 1, ptr %at
  ret void
}

; Pieces shorter than a few tiles would make it give up too often.
; CHECK: mul <4 x i64>
define void @short(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %j = udiv i64 %i, 3
  %at = getelementptr i64, ptr %a, i64 %i
  store i64 %j, ptr %at
  ret void
}

; A path that is marked as rare is left out.
; CHECK: store <4 x i32>
; NOWHERE: call i32 @host
define void @rare(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %odd = icmp eq i32 %v, 0
  br i1 %odd, label %slow, label %end, !prof !{!"branch_weights", i32 1, i32 2000}
slow:
  call i32 @host(i32 %v)
  br label %end
end:
  store i32 1, ptr %at
  ret void
}

; One that is merely less likely stays.
; CHECK: @unlikely.tile
; CHECK: call i32 @host
define void @unlikely(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %odd = icmp eq i32 %v, 0
  br i1 %odd, label %slow, label %end, !prof !{!"branch_weights", i32 1, i32 20}
slow:
  call i32 @host(i32 %v)
  br label %end
end:
  ret void
}

; A bound that a loop moves crosses every tile sooner or later.
; CHECK: icmp ne <4 x i32>
define void @sweep(ptr %a, i32 %n) {
entry:
  %x = call i32 @tandem.global_id.i32(i32 0)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %other = icmp ne i32 %k, %x
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %last = phi i1 [ %other, %loop ]
  %r = zext i1 %last to i32
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 %r, ptr %at
  ret void
}
