// The parts of a pointer, and whether two pointers can meet.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace tandem::compiler {

// pointer = base + constant. For a narrowed one, also base = root + offset(index) * scale.
struct Address {
  llvm::Value* base = nullptr;
  int64_t constant = 0;
  llvm::Value* root = nullptr;   // the base, if there is no index
  llvm::Value* index = nullptr;  // 32 bits
  uint64_t scale = 1;
};

Address decompose(llvm::Value* pointer, const llvm::DataLayout& layout);

// root + offset(index) * scale
llvm::Value* indexed(llvm::IRBuilderBase& builder, llvm::Value* root, llvm::Value* index, uint64_t scale);

// pointer + bytes, for one pointer or a vector of them.
llvm::Value* displaced(llvm::IRBuilderBase& builder, llvm::Value* pointer, int64_t bytes);

// Attributes of pointer arguments. LLVM's `noalias` cannot stand for the first: it would also promise
// that a barrier leaves the memory alone.
inline constexpr const char* distinct_attribute = "tandem-distinct";  // overlaps no other argument
inline constexpr const char* small_attribute = "tandem-small";        // within cpu::compact_limit

bool are_distinct_objects(const llvm::Value* a, const llvm::Value* b);

}  // namespace tandem::compiler
