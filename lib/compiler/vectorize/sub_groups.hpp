// A region that uses sub-groups runs one of them a step, so their functions are operations across one vector.
#pragma once

#include "compiler/vectorize/values.hpp"

namespace tandem::compiler {

// Whether the lanes of a tile that is one sub-group all get the same result.
bool has_common_result(const llvm::CallInst& collective, const Shapes& shapes, const Tile& tile);

void widen_collective(llvm::CallInst& collective, const Mask& mask, TileValues& values);

}  // namespace tandem::compiler
