// Privatization of histograms: a thread sums its additions to a buffer in a table of its own, and adds that
// once. Sound if the kernel does nothing else with the buffer, and neither releases nor waits: nobody can
// then tell when the additions happen.
#pragma once

#include <llvm/IR/Function.h>

#include <optional>

#include "binary/kernel_info.hpp"

namespace tandem::compiler {

// The table is all of the local memory of a kernel that ignores groups.
inline constexpr unsigned histogram_entries = 8192;
inline constexpr uint64_t histogram_bytes = 4 * (uint64_t{histogram_entries} + 1);

// Sends the additions to the start of one such buffer to the table, and gives its argument's number.
// Needs narrowed addresses.
std::optional<unsigned> divert_additions(llvm::Function& kernel);

// Makes a function of the item loops clear the table first, and add it to the buffer last.
void merge_additions(llvm::Function& items, const KernelInfo& kernel, unsigned argument);

}  // namespace tandem::compiler
