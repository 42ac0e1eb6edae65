// Instructions that have no vector form: atomics, and calls to the host.
#pragma once

#include "compiler/cpu/vectorize/values.hpp"

namespace tandem::compiler {

// A relaxed update of one address by all items, which a single atomic can make for the whole tile.
// Sound because the items could have made theirs in a row, and a relaxed update orders nothing else.
bool is_combinable(const llvm::Instruction& instruction, const Shapes& shapes);
void combine_atomic(llvm::AtomicRMWInst& atomic, const Mask& mask, TileValues& values);

// Runs the instruction once for each active lane, in the order of the work-items.
void serialize(llvm::Instruction& instruction, const Mask& mask, TileValues& values);

}  // namespace tandem::compiler
