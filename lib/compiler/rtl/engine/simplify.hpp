// Takes a prepared kernel to the form that an engine is made from.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>

#include "binary/kernel_info.hpp"

namespace tandem::rtl {

// Throws Obstacles for what no logic can do.
void refuse_obstacles(const llvm::Module& module, const llvm::Module& source, const KernelInfo& kernel);

// The copies of its body that `#pragma unroll N` or `nounroll` asks for; zero without either.
unsigned copies_by_pragma(const llvm::Loop& loop);
bool keeps_loops_by_pragma(llvm::Module& module);

// Afterwards it is one function in normal flow, with primitives for its ids. Only builtins that logic has its
// own form of are still called. Short loops are gone, and so are the arrays that they alone kept in memory.
void simplify_for_engine(llvm::Function& kernel, const KernelInfo& info);

// Says what the kernel needed of its work-groups before its ids were lowered, as a compiler::GroupUse.
inline constexpr const char* group_use_attribute = "tandem.group-use";
// Likewise LogicEngine::lane_dimension.
inline constexpr const char* lane_dimension_attribute = "tandem.lane-dimension";

}  // namespace tandem::rtl
