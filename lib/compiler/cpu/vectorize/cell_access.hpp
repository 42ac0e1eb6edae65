// The ways in which widen_accesses() can make a group's accesses.
#pragma once

#include "compiler/cpu/vectorize/memory.hpp"

namespace tandem::compiler {

constexpr int64_t line_bytes = 64;

// The accesses of one group in one cell. `data` is what a store writes, a vector for each field;
// the functions return what a load reads, likewise.
class CellAccess {
 public:
  CellAccess(const AccessGroup& group, Cell cell, llvm::Value* lanes, Pieces data, const VectorUnit& unit,
             TileValues& values);

  Pieces emit();

 private:
  // memory.cpp: picks the way, or turns the access into a simpler one.
  Pieces access();
  unsigned position(const Field& field) const;
  unsigned bytes_of_word() const;
  Pieces as_words(unsigned bytes);
  bool may_drop_mask() const;
  llvm::Value* lies_in_local_memory();
  Pieces without_mask();
  Pieces checked();
  Pieces checked_pattern();

  // regular_access.cpp: the lanes' records lie side by side.
  Pieces shuffled(llvm::Value* base);
  Pieces regular(llvm::Value* base);
  void prefetch(llvm::Value* address);
  llvm::Value* consecutive(llvm::Value* address, llvm::Value* lanes, llvm::Value* value);
  Pieces backwards(llvm::Value* first, llvm::Value* lanes);
  Pieces record_masks(llvm::Value* lanes, unsigned count);
  Pieces to_memory_order(unsigned count);
  Pieces from_memory_order(const Pieces& memory);
  llvm::MDNode* streaming_mark() const;
  Pieces stream(const Pieces& memory, llvm::Value* first, llvm::MDNode* mark);
  Pieces load_all_records(llvm::Value* first, unsigned count);
  Pieces records(llvm::Value* first, llvm::Value* lanes);

  // irregular_access.cpp: each lane has an address of its own.
  llvm::Value* keys();
  llvm::Value* address_for(llvm::Value* key, int64_t offset);
  llvm::Value* element_of(llvm::Value* root, llvm::Value* key, int64_t offset);
  Pieces irregular();
  Pieces scattered();
  llvm::Value* gather(const Field& field);
  Pieces at_known_distances();
  Pieces known_addresses(int64_t offset);
  Pieces lane_addresses(llvm::Type* run);
  Pieces whole_vectors();
  Pieces transposed();
  unsigned square_side() const;
  bool has_squares(unsigned length) const;
  Pieces by_squares(const Pieces& addresses);
  Pieces regroup(const Pieces& vectors, unsigned count);

  const AccessGroup& group_;
  Cell cell_;
  llvm::Value* lanes_;
  Pieces data_;
  const VectorUnit& unit_;
  TileValues& values_;
  llvm::IRBuilder<>& builder_;
  int64_t width_;
  llvm::Type* type_;
  llvm::Align align_;
  bool has_narrow_index_;
};

}  // namespace tandem::compiler
