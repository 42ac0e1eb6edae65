; PASSES: tandem-ptx

; CHECK: sad.s32
; NOWHERE: abs.s32
define void @magnitude(ptr addrspace(1) %a, i32 %number) {
  %magnitude = call i32 @llvm.abs.i32(i32 %number, i1 false)
  store i32 %magnitude, ptr addrspace(1) %a
  ret void
}

; A function chooses between the values of its parameters, not between their addresses.
; CHECK: .func
; CHECK: selp.b32
; CHECK: .entry
; NOWHERE: selp.b64
define void @choosing(ptr addrspace(1) %a, i32 %x, i32 %y, i32 %z) {
  %first = call i32 @choose(i32 %x, i32 %y, i32 %z)
  %second = call i32 @choose(i32 %first, i32 %z, i32 %x)
  store i32 %second, ptr addrspace(1) %a
  ret void
}
define private i32 @choose(i32 noundef %which, i32 noundef %x, i32 noundef %y) noinline {
  %is_first = icmp eq i32 %which, 0
  %chosen = select i1 %is_first, i32 %x, i32 %y
  ret i32 %chosen
}

; A vector of three takes the room of four.
; CHECK: [8] = {1, 2, 3, 0, 4, 5, 6};
@table = private addrspace(2) constant [2 x <3 x i8>]
    [<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>]
define void @padded(ptr addrspace(1) %a, i32 %i) {
  %at = getelementptr i8, ptr addrspace(2) @table, i32 %i
  %byte = load i8, ptr addrspace(2) %at
  store i8 %byte, ptr addrspace(1) %a
  ret void
}

; Pairs of short integers are added one by one, even without optimisation.
; CHECK: add.s16
; NOWHERE: s16x2
define void @pairs(ptr addrspace(1) %a) {
  %pair = load <2 x i16>, ptr addrspace(1) %a
  %sum = add <2 x i16> %pair, <i16 2, i16 0>
  store <2 x i16> %sum, ptr addrspace(1) %a
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"tandem.debug", i32 1}

; A variable with a larger alignment than the loader's has a copy at each place where that might be.
; CHECK: .global .align 256 {{.*}}[1024]
@table = private addrspace(2) constant [2 x i8] c"ab", align 1024
define void @aligned(ptr addrspace(1) %a) {
  store ptr addrspace(2) @table, ptr addrspace(1) %a
  ret void
}

; A division of small numbers takes whole words.
; CHECK: div.u32
; NOWHERE: div.u16
define void @small_quotient(ptr addrspace(1) %a, i16 %x, i16 %y) {
  %quotient = udiv i16 %x, %y
  store i16 %quotient, ptr addrspace(1) %a
  ret void
}
