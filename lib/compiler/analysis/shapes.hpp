// How each value changes from one work-item to the next.
#pragma once

#include <optional>

#include "compiler/analysis/divergence.hpp"
#include "compiler/analysis/speculation.hpp"
#include "compiler/analysis/tile.hpp"

namespace tandem::compiler {

// The constant difference between neighbours, modulo the type's range; bytes for a pointer.
// Zero means uniform, and no value means that nothing is known.
using Stride = std::optional<int64_t>;

struct Shape {
  Stride lane = 0;
  Stride row = 0;

  bool is_uniform() const { return lane == 0 && row == 0; }
  bool is_vector() const { return !lane; }  // otherwise its first lane stands for all
  bool operator==(const Shape&) const = default;
};

class Shapes {
 public:
  // Within a tile. If that is not partial, the result rests on the checks that is_speculated() names.
  // A callee's parameters have the strides given, or else vary. Its tile is partial and has one row.
  static Shapes of_tile(const Flow& flow, const Tile& tile, llvm::ArrayRef<Stride> parameters = {}) {
    return {flow, tile, Mode::tile, parameters};
  }

  // What holds for most vectors of the tile. Never act on it without a check.
  static Shapes likely(const Flow& flow, const Tile& tile, llvm::ArrayRef<Stride> parameters = {}) {
    return {flow, tile, Mode::likely, parameters};
  }

  // Within a whole work-group, where only is_uniform() has a meaning.
  static Shapes of_group(const Flow& flow) { return {flow, {}, Mode::group, {}}; }

  Shape operator[](const llvm::Value* value) const { return shapes_.lookup(value); }
  const Divergence& divergence() const { return divergence_; }

  // Its shape holds only if check_speculation() passes. A branch gives up if any lane takes its rare side.
  bool is_speculated(const llvm::Instruction* instruction) const { return speculated_.contains(instruction); }
  bool speculates() const { return !speculated_.empty(); }

  // A tile gives up before it gets there.
  bool is_skipped(const llvm::BasicBlock* block) const { return skipped_.contains(block); }

 private:
  enum class Mode : uint8_t { tile, likely, group };
  using Axis = Stride Shape::*;

  Shapes(const Flow& flow, const Tile& tile, Mode mode, llvm::ArrayRef<Stride> parameters);

  bool update(const llvm::Instruction& instruction);
  bool update_branch(const llvm::BranchInst& branch);
  bool may_give_up_at(const llvm::Instruction& instruction) const;
  Shape shape_of_phi(const llvm::PHINode& phi) const;
  Stride stride_of(const llvm::Instruction& instruction, Axis axis) const;
  Stride stride_of_id(const llvm::Instruction& id, Axis axis) const;
  Stride linear_stride(const llvm::Instruction& instruction, Axis axis) const;
  Stride likely_stride(const llvm::Instruction& instruction) const;
  Stride piecewise_stride(const llvm::Instruction& instruction) const;
  bool compares_in_step(const llvm::Instruction& comparison) const;
  bool speculate(const llvm::Instruction& instruction, Shape& shape) const;

  Tile tile_;
  Mode mode_;
  Divergence divergence_;
  std::optional<SpeculationSites> sites_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  llvm::SmallPtrSet<const llvm::Instruction*, 8> speculated_;
  BlockSet skipped_;
};

// Each work-item must run it for itself, even with the same operands: atomics and calls to the host.
bool is_per_item(const llvm::Instruction& instruction);

// A load or a store whose width is no power of two. Vectors of such are packed, unlike arrays of them.
bool accesses_odd_width(const llvm::Instruction& instruction);

}  // namespace tandem::compiler
