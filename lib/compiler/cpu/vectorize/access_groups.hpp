// Gathers the loads or stores of neighbouring fields into groups, and picks how each is widened.
#pragma once

#include <deque>

#include "compiler/analysis/address.hpp"
#include "compiler/analysis/lane_pattern.hpp"
#include "compiler/analysis/shapes.hpp"

namespace tandem::compiler {

enum class AccessKind : uint8_t {
  uniform,      // one element for all lanes
  consecutive,  // forwards or backwards
  shuffled,     // likely a few neighbours in a fixed pattern: one load and a shuffle
  interleaved,  // short records side by side: wide accesses and shuffles
  transposed,  // a run of fields, or a whole vector, somewhere for each lane: one access a lane, and shuffles
  scattered,   // a gather or a scatter for each field
};

struct Field {
  llvm::Instruction* access;
  int64_t offset;  // from the group's base, in bytes
  unsigned row = 0;
};

struct AccessGroup {
  Address address;  // of the first access; only what leads to its base counts
  llvm::Type* element = nullptr;
  int64_t element_bytes = 0;
  bool stores = false;
  llvm::SmallVector<Field, 4> fields;   // by offset
  llvm::Instruction* anchor = nullptr;  // where all of them happen: the first load or the last store

  Stride stride;                   // of the base along the lanes, if it has a kind of its own
  bool is_likely = false;          // the stride needs a check, and irregular_kind() is the fallback
  bool spans_rows = false;         // the fields are one access in each row of the tile
  bool in_splitting_loop = false;  // one that lanes leave at different times

  LanePattern pattern{};  // of the index, if the kind is `shuffled`; it needs a check too

  // How far ahead later tiles will go on, in bytes, if that is worth a prefetch. One is sound at any address.
  int64_t prefetch_lead = 0;

  // Counts the gaps too.
  unsigned length() const { return (fields.back().offset - fields.front().offset) / element_bytes + 1; }
  AccessKind kind() const;
  AccessKind irregular_kind() const;
};

// Sound because the accesses of a group share a block, and none moves past an access that it may overlap, an
// atomic, a fence or a call that touches memory. A likely stride is checked for each vector.
class AccessGroups {
 public:
  AccessGroups(const Flow& flow, const Shapes& shapes, const Tile& tile, llvm::ArrayRef<Stride> parameters);

  // Null for anything but a plain load or store.
  const AccessGroup* group_of(const llvm::Instruction& access) const { return group_of_.lookup(&access); }

  // The rows of memory that it runs along outside loops, if they are more than the processor can follow.
  size_t crowded_streams() const { return crowded_streams_; }

 private:
  void add_block(llvm::BasicBlock& block, const Shapes& shapes, const Shapes& likely);

  std::deque<AccessGroup> groups_;
  size_t crowded_streams_ = 0;
  llvm::DenseMap<const llvm::Instruction*, AccessGroup*> group_of_;
};

}  // namespace tandem::compiler
