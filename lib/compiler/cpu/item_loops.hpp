// The loops that run a region for all work-items of a group, and the entry point that calls them.
#pragma once

#include "binary/cpu_abi.hpp"
#include "compiler/passes/cut_barriers.hpp"
#include "compiler/vectorize/plan.hpp"

namespace tandem::compiler {

// Where the kernel's local variables lie in local memory.
struct LocalLayout {
  explicit LocalLayout(llvm::Module& module);

  llvm::DenseMap<llvm::Value*, uint64_t> offsets;
  uint64_t bytes = 0;
};

struct GroupContext {
  const KernelInfo& kernel;
  const cpu::Variant& variant;
  const VectorUnit& unit;
  const LocalLayout& locals;
};

// A function (arguments, group, frame) with no primitive left. Consumes the region.
llvm::Function* build_item_loops(const Region& region, const Flow& flow, const Plan& plan,
                                 const GroupContext& context);

// Defines cpu::entry_symbol, which runs such functions one after the other, as the frame directs.
llvm::Function* build_entry(llvm::ArrayRef<llvm::Function*> regions, uint64_t frame_bytes);

}  // namespace tandem::compiler
