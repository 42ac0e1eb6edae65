; PASSES: tandem-expand-masked-accesses

; Of a few lanes, the inactive ones read from the stack.
; CHECK: [[AT:%.*]] = select <4 x i1> %mask, <4 x ptr> %from, <4 x ptr>
; CHECK: [[READ:%.*]] = call {{.*}}gather{{.*}}[[AT]], <4 x i1> splat (i1 true)
; CHECK: select <4 x i1> %mask, <4 x i32> [[READ]], <4 x i32> %otherwise
; NOWHERE: br i1
define <4 x i32> @few_lanes(<4 x ptr> %from, <4 x i1> %mask, <4 x i32> %otherwise) "cpu"="x86-64" {
  %read = call <4 x i32> @llvm.masked.gather(<4 x ptr> align 4 %from, <4 x i1> %mask, <4 x i32> %otherwise)
  ret <4 x i32> %read
}

; Many lanes take a loop over the active ones.
; CHECK: bitcast <32 x i1> %mask to i32
; CHECK: [[LANE:%.*]] = call i32 @llvm.cttz
; CHECK: [[AT:%.*]] = getelementptr i8, ptr %to, i32 [[LANE]]
; CHECK: store i8 {{.*}}, ptr [[AT]], align 1
; NOWHERE: masked.store
define void @many_lanes(ptr %to, <32 x i1> %mask, <32 x i8> %bytes) "cpu"="x86-64-v3" {
  call void @llvm.masked.store(<32 x i8> %bytes, ptr align 32 %to, <32 x i1> %mask)
  ret void
}

; AVX-512 has the instruction.
; UNCHANGED
define void @native(ptr %to, <32 x i1> %mask, <32 x i8> %bytes) {
  call void @llvm.masked.store(<32 x i8> %bytes, ptr align 32 %to, <32 x i1> %mask)
  ret void
}

; LLVM needs no branches for a constant mask.
; UNCHANGED
define void @constant_mask(ptr %to, <4 x i8> %bytes) "cpu"="x86-64" {
  call void @llvm.masked.store(<4 x i8> %bytes, ptr align 1 %to, <4 x i1> <i1 true, i1 false, i1 true, i1 false>)
  ret void
}

; A lone lane is stored as a scalar.
; CHECK: extractelement <2 x i8> %bytes, i64 1
; CHECK: store i8
define void @lone_lane(ptr %to, <2 x i8> %bytes) "cpu"="x86-64-v4" {
  call void @llvm.masked.store(<2 x i8> %bytes, ptr align 1 %to, <2 x i1> <i1 false, i1 true>)
  ret void
}
