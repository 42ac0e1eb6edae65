; PASSES: tandem-cut-barriers,adce
declare i32 @tandem.local_id(i32) memory(none) nounwind willreturn
declare void @tandem.barrier()

; What is loaded per item goes to the arena, what is uniform to the frame, and ids are computed again.
; CHECK-LABEL: define internal void @region(ptr %0)
; CHECK-DAG: call ptr @tandem.arena()
; CHECK-DAG: store i32 %own
; CHECK-DAG: store i32 %shared
; CHECK: store i32 1
; CHECK-LABEL: define internal void @region.{{.*}}(ptr %0, i32 %1)
; CHECK-DAG: call i32 @tandem.local_id(i32 0)
; CHECK-DAG: [[OWN:%.*]] = load i32
; CHECK: add i32 [[OWN]], %1
define void @kernel(ptr %data) {
  %i = call i32 @tandem.local_id(i32 0)
  %address = getelementptr i32, ptr %data, i32 %i
  %own = load i32, ptr %address
  %shared = load i32, ptr %data
  call void @tandem.barrier()
  %sum = add i32 %own, %shared
  store i32 %sum, ptr %address
  ret void
}
