; PASSES: tandem-fence-bit-selects

; A choice between a value and a mixture of its bits with others is kept apart from the mixing. A masked addition
; stays one instruction.
; CHECK: @llvm.arithmetic.fence
; CHECK: %r = select
; CHECK: select <16 x i1> %m, <16 x i32> %sum, <16 x i32> %r
define <16 x i32> @mixed(<16 x i1> %m, <16 x i32> %x, <16 x i32> %y) {
  %low = and <16 x i32> %x, splat (i32 255)
  %high = and <16 x i32> %y, splat (i32 -256)
  %both = or <16 x i32> %low, %high
  %r = select <16 x i1> %m, <16 x i32> %both, <16 x i32> %x
  %sum = add <16 x i32> %r, %y
  %s = select <16 x i1> %m, <16 x i32> %sum, <16 x i32> %r
  ret <16 x i32> %s
}
