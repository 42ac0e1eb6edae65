// The passes that decide which calls stay calls, and make those fit to be widened as functions.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Function.h>

namespace tandem::compiler {

inline constexpr uint64_t max_kernel_instructions = 4'000'000;

struct InliningPlan {
  llvm::SmallPtrSet<const llvm::Function*, 8> kept;  // all others are inlined
  uint64_t instructions = 0;                         // of the kernel and those, afterwards
};

// Takes a prepared kernel, and moves the plain variables of all its functions into registers to measure them.
// A function is kept if it is marked `noinline`, or if its copies would add much code. None is kept that has
// a barrier, a sub-group or image function, or an access by which it may wait, nor a builtin.
InliningPlan plan_inlining(llvm::Function& kernel, bool may_keep_calls);

// Leaves a body only to the kernel and to the kept functions that it still reaches.
void inline_calls(llvm::Function& kernel, const InliningPlan& plan);

// Kept functions take and give only scalars, and know what all their callers agree on: a constant, the
// address space of a generic pointer, an object below 2 GiB. Sound because no call comes from outside the
// kernel.
void simplify_signatures(llvm::Function& kernel);

// Gives the function its own copy of what the parameter points to.
void copy_by_value(llvm::Argument& parameter, llvm::Type* type, llvm::Align align);

// The primitives that kept functions ask for become further parameters, which the kernel supplies.
// Sound because their values depend on the work-item alone.
void lift_primitives(llvm::Function& kernel);

}  // namespace tandem::compiler
