// What is known of a pointer: the sum that it is made of, how it moves in a loop, and what it can meet.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>

#include <optional>

namespace tandem::compiler {

// pointer = root + the sum of term * factor + constant, in bytes and modulo the range of addresses.
// A term narrower than an address is sign-extended.
struct Address {
  llvm::Value* root = nullptr;
  llvm::SmallMapVector<llvm::Value*, int64_t, 2> terms;  // the outermost first
  int64_t constant = 0;
  llvm::Value* base = nullptr;  // the pointer without the constant steps at its end
  int64_t displacement = 0;     // those steps

  // A narrowed address has one term at most: a 32-bit index, behind Primitive::offset. Null for any other.
  llvm::Value* index() const;
  int64_t scale() const { return terms.front().second; }

  // Whether the distance from the root is surely a multiple of `bytes`.
  bool is_multiple_of(uint64_t bytes, const llvm::DataLayout& layout) const;
};

// A narrowed address is taken apart only as far as its index, so its root may be another address.
Address decompose(llvm::Value* pointer, const llvm::DataLayout& layout);

// What an index or a pointer gains in each iteration. It ignores wrap-around, so it may only guide a choice.
struct Advance {
  int64_t constant = 0;
  bool adds_run_time_distance = false;
};

// Empty if it moves in any other way. Needs the loop in simplified form.
std::optional<Advance> advance_in(const llvm::Loop& loop, llvm::Value* value);

// Whether vectors could lie along the loop: it walks consecutive memory, and no round needs the one before.
// Likewise only a guide. Needs narrowed addresses.
bool has_vectors_of_its_own(const llvm::Loop& loop);

// Attributes of pointer parameters. LLVM's `noalias` cannot stand for the second: it would also claim
// that a barrier leaves the memory alone.
inline constexpr const char* argument_attribute = "tandem-argument";  // is one of the kernel's own
inline constexpr const char* distinct_attribute = "tandem-distinct";  // overlaps no other argument
inline constexpr const char* small_attribute = "tandem-small";        // within cpu::compact_limit

bool are_distinct_objects(const llvm::Value* a, const llvm::Value* b);
// Of two loads or stores by one work-item.
bool may_overlap(llvm::Instruction& a, llvm::Instruction& b);
// Metadata on an access to the place where a value waits at a stop. Different places never overlap.
inline constexpr const char* home_metadata = "tandem.home";

bool is_in_small_object(const llvm::Value* pointer, const llvm::DataLayout& layout);

}  // namespace tandem::compiler
