// The loops that run a region for all work-items of a group, and the entry point that calls them.
#pragma once

#include "binary/cpu_abi.hpp"
#include "compiler/cpu/vectorize/plan.hpp"
#include "compiler/passes/cut_barriers.hpp"

namespace tandem::compiler {

struct GroupContext {
  const KernelInfo& kernel;
  const Extents& extents;
  const VectorUnit& unit;
  Callees& callees;
  bool has_debug_info;
};

// The length of the loop over a dimension. `given` fetches one of the sizes in cpu::WorkGroup.
llvm::Value* items_along(llvm::IRBuilder<>& builder, const Extents& extents, unsigned dimension,
                         llvm::function_ref<llvm::Value*(unsigned)> given);

// A function (arguments, group, frame) with no primitive left. Consumes the region.
llvm::Function* build_item_loops(const Region& region, const Flow& flow, const Plan& plan,
                                 const GroupContext& context);

// Defines cpu::entry_symbol, which runs the first region that work-items wait for, until none is left.
llvm::Function* build_entry(llvm::ArrayRef<llvm::Function*> item_loops, const Regions& regions);

}  // namespace tandem::compiler
