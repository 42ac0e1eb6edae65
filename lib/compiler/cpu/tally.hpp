// Histograms in global memory. If a kernel only adds to a buffer and never looks at it, nobody can tell
// when the additions happen. So a thread sums them in a table of its own, and adds that once.
#pragma once

#include <llvm/IR/Function.h>

#include <optional>

#include "binary/kernel_info.hpp"

namespace tandem::compiler {

// The table is all of the local memory of a kernel that ignores groups.
inline constexpr unsigned tally_entries = 8192;
inline constexpr uint64_t tally_bytes = 4 * (uint64_t{tally_entries} + 1);

// Sends the additions to the start of one such buffer to the table, and gives its argument's number.
// Needs narrowed addresses.
std::optional<unsigned> divert_to_tally(llvm::Function& kernel);

// Makes a function of the item loops clear the table first, and add it to the buffer last.
void settle_tally(llvm::Function& items, const KernelInfo& kernel, unsigned argument);

}  // namespace tandem::compiler
