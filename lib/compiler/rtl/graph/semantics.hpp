// What each operation means.
#pragma once

#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

// The value of `node`, which is no input, when its operands have these values.
llvm::APInt evaluate(const Node& node, llvm::ArrayRef<llvm::APInt> operands);

// Bounds on the value of `node`, from those of its operands.
llvm::ConstantRange range_of(const Node& node);

}  // namespace tandem::rtl
