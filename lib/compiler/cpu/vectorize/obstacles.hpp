// What makes a region run one work-item at a time.
#pragma once

#include <optional>
#include <string>

#include "compiler/analysis/flow.hpp"

namespace tandem::compiler {

struct Obstacle {
  const llvm::Instruction* at;  // null if it is the region as a whole
  std::string reason;
  bool is_absolute = false;  // otherwise a region that needs its sub-group in step is widened all the same
};

std::optional<Obstacle> find_obstacle(const Flow& flow);

}  // namespace tandem::compiler
