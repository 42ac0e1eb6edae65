// What each scalar value has become in the widened function.
#pragma once

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/shapes.hpp"

namespace tandem::compiler {

// One vector of a tile.
struct Cell {
  unsigned row = 0;
  unsigned part = 0;
};

// The lanes that run, for each part. Tiles with several rows never have a lane off.
using Mask = llvm::SmallVector<llvm::Value*, 4>;

// A value is kept in as few pieces as its shape allows: a vector for each cell, or one scalar for
// the first lane of each row, and in both cases one row only if that determines the others.
using Pieces = llvm::SmallVector<llvm::Value*, 4>;

class TileValues {
 public:
  TileValues(const Shapes& shapes, const Tile& tile, llvm::IRBuilder<>& builder)
      : shapes_(shapes), tile_(tile), builder_(builder) {}

  const Shapes& shapes() const { return shapes_; }
  const Tile& tile() const { return tile_; }
  llvm::IRBuilder<>& builder() const { return builder_; }

  llvm::SmallVector<Cell> cells(Shape shape) const;  // one for each piece
  llvm::SmallVector<Cell> all_cells() const { return cells({std::nullopt, std::nullopt}); }
  llvm::Type* widened(llvm::Type* type) const;  // a vector type's components stay side by side

  void define(const llvm::Value* value, Pieces pieces) { pieces_[value] = std::move(pieces); }
  llvm::Value* first_lane(llvm::Value* value, unsigned row);  // of a value that is not a vector
  llvm::Value* vector(llvm::Value* value, Cell cell);

  llvm::Value* broadcast(llvm::Value* value) const;

  // Repeats each lane once for each component of the type.
  llvm::Value* for_components(llvm::Value* lanes, const llvm::Type* type) const;

  // {first, first + step, ...}
  llvm::Constant* ramp(llvm::Type* type, int64_t first, int64_t step) const;

  Mask full_mask() const;
  llvm::Value* any(const Mask& mask) const;
  llvm::Value* any(llvm::Value* lanes) const;
  llvm::Value* all(llvm::Value* lanes) const;

  // A stack slot that is reused each time that the code runs.
  llvm::AllocaInst* scratch(llvm::Type* type) const;

 private:
  llvm::Value* derive(llvm::Value* value, Cell cell, bool as_vector);

  const Shapes& shapes_;
  const Tile& tile_;
  llvm::IRBuilder<>& builder_;
  llvm::DenseMap<const llvm::Value*, Pieces> pieces_;
  // Also by the piece, since each copy of a loop defines its values anew.
  llvm::DenseMap<std::tuple<llvm::Value*, llvm::Value*, unsigned, unsigned>, llvm::Value*> derived_;
};

bool is_full(const llvm::Value* lanes);

}  // namespace tandem::compiler
