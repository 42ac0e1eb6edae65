; PASSES: tandem-hold-collectives

; A collective before a `break` gets an edge back into its loop.
; CHECK: leave:
; CHECK: ballot(i1 true)
; CHECK: ballot(i1 false)
; CHECK: br i1 {{.*}}, label %loop
define void @before_break(i1 %c) "tandem.source-order"="loop-ends" {
  br label %loop
loop:
  br i1 %c, label %leave, label %latch
leave:
  call i64 @__tandem_sub_group_ballot(i1 true)
  br label %done
latch:
  br label %loop
done:
  ret void
}

; One that follows the loop in the source stays outside.
; UNCHANGED
define void @after_loop(i1 %c) "tandem.source-order"="loop-ends" {
  br label %loop
loop:
  br i1 %c, label %done, label %latch
latch:
  br label %loop
done:
  call i64 @__tandem_sub_group_ballot(i1 true)
  ret void
}

; One that leads back into its loop needs no edge.
; UNCHANGED
define void @in_loop(i1 %c) "tandem.source-order"="loop-ends" {
  br label %loop
loop:
  call i64 @__tandem_sub_group_ballot(i1 true)
  br i1 %c, label %done, label %loop
done:
  ret void
}

; The order of blocks that are not Clang's tells nothing.
; UNCHANGED
define void @any_order(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %leave, label %latch
leave:
  call i64 @__tandem_sub_group_ballot(i1 true)
  br label %done
latch:
  br label %loop
done:
  ret void
}
