// All that the CPU's passes hand on to each other, on the way from a prepared kernel to an object.
#pragma once

#include "compiler/cpu/inspect/debug_info.hpp"
#include "compiler/cpu/machine.hpp"
#include "compiler/cpu/tactics.hpp"
#include "compiler/passes/cut_barriers.hpp"

namespace tandem::compiler {

struct Compilation {
  Compilation(llvm::Function& kernel, const KernelInfo& info, const cpu::Target& target,
              const cpu::Variant& variant, bool vectorize, Tactics tactics);

  // Those with a body that hold the kernel's code.
  llvm::SmallVector<llvm::Function*> functions() const;

  llvm::Module& module;
  const KernelInfo& info;
  const Tactics tactics;
  const Machine machine;
  cpu::KernelCode code;
  bool vectorizes;
  Moves moves;

  llvm::Function* kernel;  // until it is cut into regions
  std::optional<DebugInfo> debug_info;
  SubGroups sub_groups;
  llvm::SmallPtrSet<const llvm::Function*, 4> with_split_vectors;
  ItemMemory memory;
  Extents extents;
  Regions regions;
  llvm::SmallVector<llvm::Function*> item_loops;  // one for each region
  bool has_own_loops = false;
  llvm::SmallPtrSet<const llvm::Function*, 4> with_scalar_loops;
};

}  // namespace tandem::compiler
