// Turns the code of one work-item into the code of a tile of them.
#pragma once

#include "compiler/vectorize/access_groups.hpp"

namespace tandem::compiler {

// What is known about a region when it runs as one tile.
struct TileAnalysis {
  TileAnalysis(const Flow& flow, const Tile& tile)
      : flow(flow), shapes(Shapes::of_tile(flow, tile)), accesses(flow, shapes, tile) {}

  const Flow& flow;
  Shapes shapes;
  AccessGroups accesses;
};

// A new function with the region's parameters, which returns false if it gave up.
// A tile of several rows must have no divergence.
llvm::Function* widen(const Flow& flow, const Tile& tile, const VectorUnit& unit);

}  // namespace tandem::compiler
