// Widens the instructions that do not touch memory.
#pragma once

#include "compiler/cpu/vectorize/values.hpp"
#include "compiler/cpu/vectorize/vector_unit.hpp"

namespace tandem::compiler {

// For an instruction that is not a vector: one scalar copy for each row that needs its own.
void copy_for_first_lane(llvm::Instruction& instruction, TileValues& values);

// Whether the shape of a speculated instruction, already copied, holds in this tile.
llvm::Value* check_speculation(llvm::Instruction& instruction, TileValues& values);

bool has_vector_form(const llvm::Instruction& instruction, const Shapes& shapes);
void widen_arithmetic(llvm::Instruction& instruction, const Mask& mask, const VectorUnit& unit,
                      TileValues& values);

}  // namespace tandem::compiler
