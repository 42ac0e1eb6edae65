// Moves the private variables that are not in registers to the arena.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace tandem::compiler {

// The arena is a sequence of arrays with one element for each slot. A work-item has a slot
// for as long as its private memory lives: for one tile, or across barriers for the whole group.
class ItemMemory {
 public:
  // Gives the array's start, in bytes for each slot.
  uint64_t reserve(uint64_t element_bytes, llvm::Align align);
  uint64_t bytes_per_slot() const { return bytes_; }

 private:
  uint64_t bytes_ = 0;
};

// The work-item's element of the array at `start`.
llvm::Value* slot_address(llvm::IRBuilderBase& builder, uint64_t start, uint64_t element_bytes,
                          llvm::Align align = {});

// The driver's memory has only cpu::memory_alignment, so what needs more is moved up by less than `align`.
llvm::Value* aligned_up(llvm::IRBuilderBase& builder, llvm::Value* start, llvm::Align align);

// For the kernel and the functions that it calls, which never run twice at once. Needs narrowed addresses.
// The items' copies of an array are interleaved. Sound if all its uses are seen, and each is an access that
// is proved to lie within one granule; any other array stays in one piece.
void place_private_memory(llvm::Function& kernel, ItemMemory& memory);

}  // namespace tandem::compiler
