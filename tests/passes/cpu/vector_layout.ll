; PASSES: tandem-choose-vector-layout..split-vectors

; Arithmetic on whole vectors keeps them whole.
; UNCHANGED
define void @whole(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr <4 x float>, ptr %a, i64 %i
  %v = load <4 x float>, ptr %at
  %r = fadd <4 x float> %v, %v
  store <4 x float> %r, ptr %at
  ret void
}

; Three components fill no register, and are split.
; CHECK-COUNT-3: fadd float
define void @three(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr <3 x i32>, ptr %a, i64 %i
  %v = load <3 x float>, ptr %at
  %r = fadd <3 x float> %v, %v
  store <3 x float> %r, ptr %at
  ret void
}

; So are vectors in mostly scalar code.
; CHECK-COUNT-4: load i32
define void @scalar(ptr %a, i32 %n) {
entry:
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr <4 x i32>, ptr %a, i64 %i
  %v = load <4 x i32>, ptr %at
  %sum = call i32 @llvm.vector.reduce.add(<4 x i32> %v)
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %product = mul i32 %sum, %k
  store i32 %product, ptr %at
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A callee's vectors are split, and a cast to a word becomes shifts.
; CHECK: shl i32 {{%[^ ,)]+}}, 16
; NOWHERE: bitcast <2 x i16>
define private i32 @pack(ptr %p) {
  %pair = load <2 x i16>, ptr %p
  %word = bitcast <2 x i16> %pair to i32
  ret i32 %word
}
define void @kernel(ptr %p) {
  call i32 @pack(ptr %p)
  ret void
}

; A group of one item has no other vectors than its own.
; UNCHANGED
define void @task(ptr %at) "group-size"="1" {
  %i = call i64 @tandem.global_id(i32 0)
  %own = getelementptr <3 x float>, ptr %at, i64 %i
  %v = load <3 x float>, ptr %own
  store <3 x float> %v, ptr %at
  ret void
}
