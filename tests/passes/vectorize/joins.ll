; PASSES: tandem-widen-as-marked,adce

; Stores of all fields become plain ones, even of different types.
; CHECK-COUNT-2: store <4 x
; NOWHERE: masked
define void @stores(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i64, ptr %a, i64 %i
  store i32 1, ptr %at
  %second = getelementptr i8, ptr %at, i64 4
  store float 2.0, ptr %second
  ret void
}

; A load must not move above a store that may write its field.
; CHECK: load <4 x i32>
; CHECK: store i32 0
; CHECK: load <4 x i32>
define void @store_between(ptr %a, ptr %b) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i64, ptr %a, i64 %i
  %v = load i32, ptr %at
  store i32 0, ptr %b
  %second = getelementptr i8, ptr %at, i64 4
  %w = load i32, ptr %second
  %r = add i32 %v, %w
  store i32 %r, ptr %a
  ret void
}

; It may pass one to a distinct buffer.
; CHECK-COUNT-2: load <4 x i32>
; CHECK: store i32 0
; NOWHERE: masked.load
define void @distinct(ptr "tandem-distinct" %a, ptr "tandem-distinct" %b) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i64, ptr %a, i64 %i
  %v = load i32, ptr %at
  store i32 0, ptr %b
  %second = getelementptr i8, ptr %at, i64 4
  %w = load i32, ptr %second
  %r = add i32 %v, %w
  store i32 %r, ptr %a
  ret void
}

; A store must not move below a load that may read it.
; CHECK: masked.store
; CHECK: load i32
; CHECK: masked.store
define void @load_between(ptr %a, ptr %b) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i64, ptr %a, i64 %i
  store i32 1, ptr %at
  %v = load i32, ptr %b
  %second = getelementptr i8, ptr %at, i64 4
  store i32 %v, ptr %second
  ret void
}

; Nothing passes a fence.
; CHECK: masked.store
; CHECK: fence
; CHECK: masked.store
define void @fence_between(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i64, ptr %a, i64 %i
  store i32 1, ptr %at
  fence release
  %second = getelementptr i8, ptr %at, i64 4
  store i32 2, ptr %second
  ret void
}

; Fields of different sizes stay apart.
; CHECK-DAG: masked.store.v4i32
; CHECK-DAG: masked.store.v4i16
define void @sizes(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i64, ptr %a, i64 %i
  store i32 1, ptr %at
  %second = getelementptr i8, ptr %at, i64 4
  store i16 2, ptr %second
  ret void
}

; A field of the next record is none of this one.
; CHECK-COUNT-4: masked.store
define void @next_record(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i64, ptr %a, i64 %i
  store i32 1, ptr %at
  %next = getelementptr i8, ptr %at, i64 12
  store i32 2, ptr %next
  ret void
}

; A load stays behind a store to its field that has moved down to join a later one.
; CHECK: load <4 x i32>
; CHECK: masked.store
; CHECK: load <4 x i32>
define void @behind_a_joined_store(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %first = getelementptr [3 x i32], ptr %a, i64 %i
  %second = getelementptr i8, ptr %first, i64 4
  store i32 7, ptr %second
  %x = load i32, ptr %first
  %more = add i32 %x, 1
  store i32 %more, ptr %first
  %y = load i32, ptr %second
  store i32 %y, ptr %second
  ret void
}
