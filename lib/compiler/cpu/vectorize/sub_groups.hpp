// A region that uses sub-groups runs one of them a step, so their functions are operations across one vector.
#pragma once

#include "compiler/cpu/vectorize/values.hpp"

namespace tandem::compiler {

void widen_collective(llvm::CallInst& collective, const Mask& mask, TileValues& values);

}  // namespace tandem::compiler
