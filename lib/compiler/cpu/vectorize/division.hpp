// Integer division and remainder, which no vector unit has.
#pragma once

#include "compiler/cpu/vectorize/values.hpp"
#include "compiler/cpu/vectorize/vector_unit.hpp"

namespace tandem::compiler {

// Sound because the quotient of two 32-bit values is exact in double. Wider ones are checked for their size.
llvm::Value* widen_division(llvm::BinaryOperator& division, Cell cell, llvm::Value* lanes,
                            const VectorUnit& unit, TileValues& values);

}  // namespace tandem::compiler
