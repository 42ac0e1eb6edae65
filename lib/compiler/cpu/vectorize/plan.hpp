// Chooses the tiles for a region, by an estimate of their cost.
#pragma once

#include <array>

#include "compiler/cpu/vectorize/estimate.hpp"
#include "compiler/cpu/vectorize/obstacles.hpp"

namespace tandem::compiler {

// Full tiles run wherever they fit and do not give up, and partial ones run the rest.
// With neither, the region runs one work-item at a time.
struct Plan {
  std::optional<Tile> full;
  std::optional<Tile> partial;
  unsigned fewest_lanes = 1;  // with shorter rows, it runs one work-item at a time after all
  std::optional<Obstacle> obstacle;

  bool may_run_singly() const { return fewest_lanes > 1 || (!full && !partial); }
};

// What is asked of a region's plan. As much of it is granted as can be.
struct Wishes {
  static constexpr unsigned no_lanes = 3;

  std::optional<unsigned> lanes;  // their dimension
  std::optional<unsigned> parts;
  std::optional<unsigned> rows;

  Wishes with(const Wishes& more) const {
    return {more.lanes ? more.lanes : lanes, more.parts ? more.parts : parts, more.rows ? more.rows : rows};
  }
};

// A further wish, which leads to a plan that the estimate cannot rule out.
struct Alternative {
  Wishes change;
  double promise;  // the share of the region's time that it might save
};

struct Choice {
  Plan plan;
  double cycles = 0;          // for each work-item, by the estimate
  bool only_streams = false;  // each work-item loads and stores next to its neighbours, and has no loop
  std::vector<Alternative> alternatives{};
};

struct Extents {
  std::array<uint32_t, 3> group_size{};       // zeros if unknown
  llvm::SmallVector<unsigned, 3> dimensions;  // along which a tile may lie
  SubGroups sub_groups;
};

// Without `vectorize`, only a region whose sub-groups work together gets tiles.
// Any plan is sound: the estimate decides only the speed.
Choice plan_region(const Flow& flow, const Extents& extents, Planning& planning, bool vectorize,
                   const Wishes& wishes);

// A few lines for the kernel's author.
std::string describe(const Flow& flow, const Plan& plan);

}  // namespace tandem::compiler
