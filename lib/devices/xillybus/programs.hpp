// Finds a program's kernels in the logic.
#pragma once

#include "devices/xillybus/board.hpp"

namespace tandem::xillybus {

// Refuses a binary that only the absent compiler could match.
void require_hashes(const Module& module);

// Matches kernels by what they compute. The reason of a failure is a build log.
std::shared_ptr<Executable> match_module(const Board& board, const Module& module);
std::shared_ptr<Executable> match_names(const Board& board, std::span<const std::string> names);

}  // namespace tandem::xillybus
