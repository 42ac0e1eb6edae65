// LLVM's side-effect-free operations on one lane, as graph nodes. Each gives none for what logic lacks.
#pragma once

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>

#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

Bits lower_arithmetic(unsigned opcode, unsigned width, llvm::ArrayRef<Bits> operands);
Bits lower_comparison(llvm::CmpInst::Predicate test, Bits a, Bits b);
Bits lower_intrinsic(llvm::Intrinsic::ID intrinsic, unsigned width, llvm::ArrayRef<Bits> operands);

// The integer of `width` bits that is nearest to `a`.
Bits saturate(Bits a, bool from_signed, unsigned width, bool to_signed);

// The exact result of a sum, difference or product, in twice the width.
Bits exact_result(unsigned opcode, bool is_signed, Bits a, Bits b);

}  // namespace tandem::rtl
