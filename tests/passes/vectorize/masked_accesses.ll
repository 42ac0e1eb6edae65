; PASSES: tandem-expand-masked-accesses

; Of a few lanes, the inactive ones read from the stack.
; CHECK: [[AT:%.*]] = select <4 x i1> %mask, <4 x ptr> %from, <4 x ptr>
; CHECK: store <4 x ptr> [[AT]]
; CHECK-COUNT-4: insertelement <4 x i32>
; CHECK: select <4 x i1> %mask, <4 x i32> {{.*}}, <4 x i32> %otherwise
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

; Indices from a common base stay narrow, on a processor that could gather too if a tactic says so.
; CHECK: store <8 x i32> %at
; CHECK-COUNT-8: load float
define <8 x float> @by_index(ptr %table, <8 x i32> %at) "tactics"="gathers=loads" {
  %wide = sext <8 x i32> %at to <8 x i64>
  %from = getelementptr float, ptr %table, <8 x i64> %wide
  %read = call <8 x float> @llvm.masked.gather(<8 x ptr> align 4 %from, <8 x i1> splat (i1 true), <8 x float> poison)
  ret <8 x float> %read
}

; A mask that leaves its block fills a register.
; PASSES: tandem-carry-masks
; CHECK: sext <8 x i1> %less to <8 x i32>
; CHECK: phi <8 x i32>
; CHECK: and <8 x i32>
; CHECK: icmp slt <8 x i32>
; NOWHERE: phi <8 x i1>
define <8 x i32> @carried(<8 x i32> %a, <8 x i32> %b, i1 %skips) "cpu"="haswell" {
start:
  %less = icmp ult <8 x i32> %a, %b
  br i1 %skips, label %end, label %other
other:
  br label %end
end:
  %mask = phi <8 x i1> [ %less, %start ], [ zeroinitializer, %other ]
  %zero = icmp eq <8 x i32> %a, zeroinitializer
  %both = select <8 x i1> %mask, <8 x i1> %zero, <8 x i1> zeroinitializer
  %result = select <8 x i1> %both, <8 x i32> %a, <8 x i32> %b
  ret <8 x i32> %result
}

; Beside an active lane, the rest of its page can be read.
; PASSES: tandem-expand-masked-accesses
; CHECK: icmp ule i64 {{.*}}, 4064
; CHECK: vector.reduce.or
; CHECK: load <32 x i8>, ptr %from
; CHECK: llvm.cttz
define <32 x i8> @in_one_page(ptr %from, <32 x i1> %mask) "cpu"="x86-64-v3" {
  %read = call <32 x i8> @llvm.masked.load(ptr align 1 %from, <32 x i1> %mask, <32 x i8> zeroinitializer)
  ret <32 x i8> %read
}
