; A case gets those of these that it calls.

; The primitives of lib/compiler/ir/primitives.hpp.
declare i32 @tandem.local_id(i32) memory(none) nounwind willreturn speculatable
declare i64 @tandem.global_id(i32) memory(none) nounwind willreturn speculatable
declare i32 @tandem.global_id.i32(i32) memory(none) nounwind willreturn speculatable
declare i64 @tandem.group_word(i32) memory(none) nounwind willreturn speculatable
declare i64 @tandem.offset(i32) memory(none) nounwind willreturn speculatable
declare i32 @tandem.sub_group_lane() memory(none) nounwind willreturn speculatable
declare void @tandem.barrier() nounwind willreturn convergent noduplicate
declare void @tandem.sub_group_barrier() nounwind willreturn convergent nomerge
declare i64 @tandem.ballot(i1) memory(inaccessiblemem: readwrite) nounwind willreturn convergent nomerge
declare i32 @tandem.shuffle.i32(i32, i32) memory(inaccessiblemem: readwrite) nounwind willreturn convergent nomerge

; What a prepared kernel leaves to the back end.
declare i64 @_Z13get_global_idj(i32) memory(none) nounwind willreturn
declare i64 @_Z12get_local_idj(i32) memory(none) nounwind willreturn
declare i64 @_Z14get_local_sizej(i32) memory(none) nounwind willreturn
declare i64 @_Z12get_group_idj(i32) memory(none) nounwind willreturn
declare i64 @_Z15get_global_sizej(i32) memory(none) nounwind willreturn
declare void @__tandem_barrier() convergent
declare i64 @__tandem_sub_group_ballot(i1) convergent
declare i32 @__tandem_sub_group_lane()
declare i32 @__tandem_has_fma()

; Any function of the host.
declare i32 @host(i32)
