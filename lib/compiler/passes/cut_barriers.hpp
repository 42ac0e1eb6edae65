// Cuts a kernel into the regions between its barriers and other stops.
#pragma once

#include <vector>

#include "compiler/passes/private_memory.hpp"

namespace tandem::compiler {

// What one work-item does from the start or from a barrier, up to the next barrier or the end.
// At a barrier it sets the following region's flag in the frame.
struct Region {
  llvm::Function* function;
  std::vector<uint64_t> frame_inputs;  // it takes the kernel's parameters, then the values at these offsets
  bool follows_barrier = false;        // otherwise it need not wait for the rest of the group
  unsigned lowest_successor = UINT_MAX;
};

// They are in the order of the flow. Where work-items wait at different barriers, running the earliest region
// first lets them catch up with the rest.
struct Regions {
  std::vector<Region> list;  // the first starts the kernel
  uint64_t frame_bytes = 0;
};

// Needs normalized flow, and consumes the kernel.
Regions cut_barriers(llvm::Function& kernel, ItemMemory& memory);

}  // namespace tandem::compiler
