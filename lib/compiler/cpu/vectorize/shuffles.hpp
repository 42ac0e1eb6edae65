// Moves between records side by side, as in memory, and one vector for each field.
#pragma once

#include "compiler/cpu/vectorize/values.hpp"
#include "compiler/cpu/vectorize/vector_unit.hpp"

namespace tandem::compiler {

// Both take n vectors of one type and give n. In memory order, they hold records of n fields.
Pieces split_into_fields(llvm::IRBuilder<>& builder, const Pieces& memory, const VectorUnit& unit);
Pieces join_into_records(llvm::IRBuilder<>& builder, const Pieces& fields, const VectorUnit& unit);

// Cuts a vector into `count` equal ones.
Pieces cut(llvm::IRBuilder<>& builder, llvm::Value* vector, unsigned count);

// Takes n vectors as a row of squares of n by n elements, and transposes each. With 16 bytes in a side, no
// element leaves its half of a register, which x86 does at twice the speed of other shuffles. n is 2 or 4.
Pieces transpose_squares(llvm::IRBuilder<>& builder, const Pieces& rows);

}  // namespace tandem::compiler
