; PASSES: tandem-expand-memory-intrinsics,tandem-expand-vector-casts,tandem-drop-promises,tandem-split-inductions

; A move reads everything before it writes.
; CHECK-LABEL: @move
; CHECK-COUNT-2: load i32
; CHECK-COUNT-2: store i32
define void @move(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @pack
; CHECK: load <2 x i16>, ptr %from, align 2
; CHECK: shl i32 {{.*}}, 16
define i32 @pack(ptr %from) {
  %pair = load <2 x i16>, ptr %from, align 4
  %word = bitcast <2 x i16> %pair to i32
  ret i32 %word
}

; CHECK-LABEL: @walk
; CHECK: [[DISTANCE:%.*]] = phi i64 [ 0, %entry ]
; CHECK: getelementptr i8, ptr %start, i64 [[DISTANCE]]
define void @walk(ptr %start, ptr %end) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  store i32 0, ptr %at
  %next = getelementptr i8, ptr %at, i64 4
  %again = icmp ne ptr %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
}
