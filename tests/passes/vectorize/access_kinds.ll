; PASSES: tandem-widen-as-marked,adce

; A load from one address happens once.
; CHECK: load i32
; CHECK: store <4 x i32>
; NOWHERE: load
define void @uniform(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %a
  store i32 %v, ptr %at
  ret void
}

; Values that differ go to one address in the order of the lanes.
; CHECK: masked.scatter
define void @one_address(ptr %a) {
  %x = call i32 @tandem.global_id.i32(i32 0)
  store i32 %x, ptr %a
  ret void
}

; Each part has an access of its own, a vector further on.
; CHECK: load <4 x i32>
; CHECK: getelementptr i8, ptr %at, i64 16
; CHECK: load <4 x i32>
; CHECK-COUNT-2: store <4 x i32>
define void @consecutive(ptr %a) "parts"="2" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %at
  ret void
}

; Backwards, the access starts at the last lane and is reversed.
; CHECK: getelementptr i8, ptr %at, i64 -12
; CHECK: load <4 x i32>
; CHECK: <i32 3, i32 2, i32 1, i32 0>
define void @backwards(ptr %a, i64 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %j = sub i64 %n, %i
  %at = getelementptr i32, ptr %a, i64 %j
  %v = load i32, ptr %at
  store i32 %v, ptr %a
  ret void
}

; Both fields of pairs come from two loads.
; CHECK-COUNT-2: load <4 x i32>
; CHECK-DAG: <i32 0, i32 2, i32 4, i32 6>
; CHECK-DAG: <i32 1, i32 3, i32 5, i32 7>
; NOWHERE: load
define void @pairs(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i64, ptr %a, i64 %i
  %v = load i32, ptr %at
  %second = getelementptr i8, ptr %at, i64 4
  %w = load i32, ptr %second
  %r = add i32 %v, %w
  store i32 %r, ptr %a
  ret void
}

; The last load must not reach past the last record's only field in use.
; CHECK: load <4 x i32>
; CHECK: [[LAST:%.*]] = getelementptr i8, ptr %at, i64 12
; CHECK: load <4 x i32>, ptr [[LAST]]
define void @first_field(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i64, ptr %a, i64 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %a
  ret void
}

; A store must not touch the gaps.
; CHECK-COUNT-2: masked.store{{.*}}<i1 true, i1 false, i1 true, i1 false>
define void @gaps(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i64, ptr %a, i64 %i
  store i32 1, ptr %at
  ret void
}

; Records of more than 16 fields are too long for shuffles.
; CHECK: masked.gather
define void @long_records(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr [17 x i32], ptr %a, i64 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %a
  ret void
}

; Neighbouring fields anywhere are one load for each lane.
; CHECK-COUNT-4: load <2 x i32>
; NOWHERE: gather
define void @transposed(ptr %a, i64 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %j = mul i64 %i, %n
  %at = getelementptr i32, ptr %a, i64 %j
  %v = load i32, ptr %at
  %second = getelementptr i8, ptr %at, i64 4
  %w = load i32, ptr %second
  %r = add i32 %v, %w
  store i32 %r, ptr %a
  ret void
}

; And one store, but an inactive lane's goes to the stack.
; CHECK: select <4 x i1> {{%[^ ,)]+}}, <4 x ptr>
; CHECK-COUNT-4: store <2 x i32>
define void @transposed_store(ptr %a, i64 %n) "partial" {
  %i = call i64 @tandem.global_id(i32 0)
  %j = mul i64 %i, %n
  %at = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %at
  %second = getelementptr i8, ptr %at, i64 4
  store i32 2, ptr %second
  ret void
}

; Stores with a gap between them are scattered.
; CHECK-COUNT-2: masked.scatter
define void @scattered_gap(ptr %a, i64 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %j = mul i64 %i, %n
  %at = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %at
  %third = getelementptr i8, ptr %at, i64 8
  store i32 2, ptr %third
  ret void
}

; A loaded index needs a gather, which keeps it in 32 bits.
; CHECK: load <4 x i32>
; CHECK: sext <4 x i32>
; CHECK: masked.gather
define void @indirect(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %j = call i64 @tandem.offset(i32 %v)
  %from = getelementptr i32, ptr %a, i64 %j
  %w = load i32, ptr %from
  store i32 %w, ptr %at
  ret void
}

; Whole vectors lie side by side.
; CHECK: load <8 x float>
; CHECK: store <8 x float>
define void @vectors(ptr %a) {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr <2 x float>, ptr %a, i64 %i
  %v = load <2 x float>, ptr %at
  store <2 x float> %v, ptr %at
  ret void
}

; A likely stride is checked for each vector.
; CHECK: icmp ne <4 x ptr>
; CHECK-DAG: store <4 x i32>
; CHECK-DAG: masked.scatter
define void @checked(ptr %a, i64 %n) {
  %i = call i64 @tandem.global_id(i32 0)
  %j = xor i64 %i, %n
  %at = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %at
  ret void
}

; So is an address that is likely the same for all lanes.
; CHECK-DAG: load i32
; CHECK-DAG: masked.gather
define void @likely_uniform(ptr %a) "partial" {
  %i = call i64 @tandem.global_id(i32 0)
  %j = lshr i64 %i, 4
  %at = getelementptr i32, ptr %a, i64 %j
  %v = load i32, ptr %at
  store i32 %v, ptr %a
  ret void
}

; Without masks in hardware, a vector whose lanes are all on takes the plain way.
; CHECK: icmp eq i4 {{%[^ ,)]+}}, -1
; CHECK-DAG: store <4 x i32>
; CHECK-DAG: masked.store
define void @no_masks(ptr %a) "partial" "triple"="armv7a-linux-gnueabihf" "cpu"="cortex-a9" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  ret void
}

; AVX2 masks words, but not bytes.
; CHECK: masked.store.v4i32
; CHECK: store <4 x i8>
; NOWHERE: store <4 x i32>
define void @bytes(ptr %a) "partial" "cpu"="haswell" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  %byte = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %byte
  ret void
}

; Two rows share the load that does not depend on the row.
; CHECK: load <4 x i32>
; CHECK-COUNT-2: store <4 x i32>
; NOWHERE: load
define void @rows(ptr %a) "rows"="2" {
  %i = call i64 @tandem.global_id(i32 0)
  %y = call i64 @tandem.global_id(i32 1)
  %at = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %at
  %to = getelementptr [100 x i32], ptr %a, i64 %y, i64 %i
  store i32 %v, ptr %to
  ret void
}

; A transposing store writes a run along the rows for each lane.
; CHECK-COUNT-4: store <2 x i32>
; NOWHERE: scatter
define void @transpose(ptr %a) "rows"="2" {
  %i = call i64 @tandem.global_id(i32 0)
  %y = call i64 @tandem.global_id(i32 1)
  %to = getelementptr [100 x i32], ptr %a, i64 %i, i64 %y
  store i32 1, ptr %to
  ret void
}

; Where masked stores are slow, a full vector goes without.
; CHECK: icmp eq i4
; CHECK: store <4 x i32>
define void @tested(ptr %a) "partial" "cpu"="znver3" {
  %i = call i64 @tandem.global_id(i32 0)
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  ret void
}

; Three bytes of four in local memory are one word.
; CHECK: load <4 x i32>
; CHECK: lshr <4 x i32> {{.*}} splat (i32 16)
; NOWHERE: load <4 x i8>
define void @pixel(ptr addrspace(3) %a, ptr %out) "cpu"="haswell" {
  %i = call i64 @tandem.global_id(i32 0)
  %red = getelementptr i32, ptr addrspace(3) %a, i64 %i
  %blue = getelementptr i8, ptr addrspace(3) %red, i64 2
  %r = load i8, ptr addrspace(3) %red
  %b = load i8, ptr addrspace(3) %blue
  %sum = add i8 %r, %b
  %to = getelementptr i8, ptr %out, i64 %i
  store i8 %sum, ptr %to
  ret void
}

; A loop that lanes leave one by one first runs without masks.
; CHECK-DAG: load <4 x i32>
; CHECK-DAG: masked.load
define void @unmasked_copy(ptr %a, i64 %pitch) "cpu"="haswell" {
start:
  %i = call i64 @tandem.global_id(i32 0)
  br label %loop
loop:
  %row = phi i64 [ 0, %start ], [ %next, %loop ]
  %index = add i64 %row, %i
  %at = getelementptr i32, ptr %a, i64 %index
  %v = load i32, ptr %at
  %next = add i64 %row, %pitch
  %ends = icmp eq i32 %v, 0
  br i1 %ends, label %end, label %loop
end:
  ret void
}

; Pairs of lanes likely share an element.
; CHECK: <i32 0, i32 0, i32 1, i32 1>
; CHECK-DAG: load <2 x i32>
; CHECK-DAG: masked.gather
define void @halved(ptr %a) {
  %x = call i32 @tandem.global_id.i32(i32 0)
  %half = lshr i32 %x, 1
  %i = call i64 @tandem.offset(i32 %half)
  %at = getelementptr [4 x i8], ptr %a, i64 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %a
  ret void
}
