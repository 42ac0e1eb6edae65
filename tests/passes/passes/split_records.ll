; PASSES: tandem-split-records

; A field passes a phi alone.
; CHECK: phi i32
; NOWHERE: phi {
define i32 @joined(ptr %p, i1 %c) {
entry:
  br i1 %c, label %swap, label %end
swap:
  %pair = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  br label %end
end:
  %either = phi { i32, i1 } [ %pair, %swap ], [ zeroinitializer, %entry ]
  %v = extractvalue { i32, i1 } %either, 0
  ret i32 %v
}

; And a select.
; CHECK: select i1 %c, i32
define i32 @chosen({ i32, i1 } %a, { i32, i1 } %b, i1 %c) {
  %either = select i1 %c, { i32, i1 } %a, { i32, i1 } %b
  %v = extractvalue { i32, i1 } %either, 0
  ret i32 %v
}

; A field that was just put in is taken directly.
; CHECK: ret i32 %n
define i32 @inserted(i32 %n) {
  %pair = insertvalue { i32, i1 } poison, i32 %n, 0
  %v = extractvalue { i32, i1 } %pair, 0
  ret i32 %v
}
