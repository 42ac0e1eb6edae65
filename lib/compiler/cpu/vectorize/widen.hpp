// Turns the code of one work-item into the code of a tile of them.
#pragma once

#include "compiler/cpu/vectorize/access_groups.hpp"
#include "compiler/cpu/vectorize/callees.hpp"

namespace tandem::compiler {

// What is known about a region or a callee when it runs as one tile.
struct TileAnalysis {
  TileAnalysis(const Flow& flow, const Tile& tile, llvm::ArrayRef<Stride> parameters = {})
      : flow(flow),
        shapes(Shapes::of_tile(flow, tile, parameters)),
        accesses(flow, shapes, tile, parameters) {}

  const Flow& flow;
  Shapes shapes;
  AccessGroups accesses;
};

// A new function with the region's parameters, which returns false if it gave up.
// A tile of several rows must have no divergence and no calls.
// Sound because no work-item may count on another between barriers, unless it waits (obstacles.hpp), and
// because an inactive lane has no effect.
llvm::Function* widen(const Flow& flow, const Tile& tile, const VectorUnit& unit, Callees& callees);

}  // namespace tandem::compiler
