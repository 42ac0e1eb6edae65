; PASSES: tandem-add-checks

; An access outside its buffer is reported, and does not happen.
; CHECK: call void @__tandem_fault
; CHECK-NEXT: ret void
; CHECK: store i32 1
define void @bounds(ptr addrspace(1) %a, i64 %i) {
  %at = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %at
  ret void
}

; A barrier counts its arrivals.
; CHECK: atomicrmw add ptr addrspace(3) @arrivals
; CHECK: call void @__tandem_fault
define void @barrier() {
  call void @__tandem_barrier()
  ret void
}

; Arithmetic needs no check.
; PASSES: tandem-..add-checks
; CHECK: @kernel
; NOWHERE: __tandem_fault
define i32 @pure(i32 %n) "checked" {
  %r = add i32 %n, 1
  ret i32 %r
}

; A variable of the source moves into the item's record in the arena.
; PASSES: tandem-describe-variables
; CHECK: @tandem.arena()
; CHECK: store i32 1
; NOWHERE: %v = alloca
define void @debugged() !dbg !1 {
  %v = alloca i32
  #dbg_declare(ptr %v, !3, !DIExpression(), !DILocation(line: 1, scope: !1))
  store i32 1, ptr %v
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!1 = distinct !DISubprogram(name: "debugged", file: !2, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!2 = !DIFile(filename: "case.cl", directory: "")
!3 = !DILocalVariable(name: "v", scope: !1, type: !DIBasicType(name: "int", size: 32))
!4 = !{i32 2, !"Debug Info Version", i32 3}
