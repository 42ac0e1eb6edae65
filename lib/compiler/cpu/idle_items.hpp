// Guards such as `if (get_local_id(0) < stride)` become the ends of the loops over work-items.
#pragma once

#include <llvm/IR/Function.h>

#include "binary/cpu_abi.hpp"

namespace tandem::compiler {

// Calls Primitive::idle_from before each guard of a region that all work-items past some id fail. Needs
// normal flow. Sound if those that fail it do nothing but save what is the same in the whole group, as the
// first item does too.
void mark_idle_items(llvm::Function& region, const cpu::Variant& variant);

}  // namespace tandem::compiler
