// The calls through which kernel IR refers to its place in a launch, until the item loops bind them.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace tandem::compiler {

enum class Primitive : uint8_t {
  none,
  local_id,      // (dimension); in a widened tile, the id of its first work-item
  global_id,     // (dimension); likewise
  group_word,    // (index of a word in cpu::WorkGroup)
  local_memory,  // ()
  arena,         // ()
  frame,         // (); what a whole group keeps across barriers
  slot,          // (); numbers the work-items whose private memory is alive at the same time
  slot_count,    // ()
  active_lanes,  // (); how many work-items a partial tile runs
  offset,        // (i32); sign-extends an index that is known to stay far from wrapping
  idle_from,     // (dimension, word); work-items with this local id or a higher one need not run the region
  // The stops, at which a kernel is cut into regions.
  barrier,         // ()
  yield,           // (); lets the group's other work-items run
  meet,            // (); holds a work-item until none of its sub-group is at an earlier stop
  sub_group_lane,  // (); in a widened tile, that of its first work-item
  // The collectives, which the active work-items of a sub-group run together.
  sub_group_barrier,  // ()
  ballot,             // (i1); a bit for each lane
  shuffle,            // (value, lane)
  reduce,             // (value, the ID of a vector.reduce intrinsic, cluster size)
  scan,               // (value, likewise, whether it is exclusive)
};

Primitive primitive_of(const llvm::Value* value);

inline bool is_stop(Primitive primitive) {
  return primitive >= Primitive::barrier && primitive <= Primitive::meet;
}
inline bool is_collective(Primitive primitive) { return primitive >= Primitive::sub_group_barrier; }

// The dimension or the word index.
unsigned primitive_argument(const llvm::Value* call);

llvm::CallInst* call_primitive(llvm::IRBuilderBase& builder, Primitive primitive, llvm::Type* result,
                               llvm::ArrayRef<llvm::Value*> arguments = {});

// Unless such a stop is already there.
void add_stop_before(llvm::Instruction& instruction, Primitive stop);

// `field` is the offset of a member of cpu::WorkGroup.
llvm::CallInst* group_word(llvm::IRBuilderBase& builder, size_t field, unsigned dimension = 0);

// Whether it is the group_word() of a group id.
bool names_the_group(const llvm::Instruction& instruction);

// What group_word() stands for, given a pointer to the cpu::WorkGroup.
llvm::Value* load_group_field(llvm::IRBuilderBase& builder, llvm::Value* group, llvm::Type* type,
                              size_t field, unsigned dimension = 0);

llvm::SmallVector<llvm::CallInst*> calls_of(llvm::Function& function, Primitive primitive);
llvm::SmallVector<llvm::CallInst*> calls_where(llvm::Function& function,
                                               llvm::function_ref<bool(Primitive)> is_wanted);

// Those whose ids the function asks for, in ascending order.
llvm::SmallVector<unsigned, 3> dimensions_used(llvm::Function& function);

// root + offset(index) * scale
llvm::Value* indexed(llvm::IRBuilderBase& builder, llvm::Value* root, llvm::Value* index, uint64_t scale);

// pointer + bytes, for one pointer or a vector of them.
llvm::Value* displaced(llvm::IRBuilderBase& builder, llvm::Value* pointer, int64_t bytes);

// The target's size_t.
llvm::IntegerType* word_type(const llvm::IRBuilderBase& builder);

// On what indexed() makes. It outlasts the primitive.
inline constexpr const char* narrowed_metadata = "tandem.narrowed";

}  // namespace tandem::compiler
