// How compiled CPU kernels tell in which other ways they could be made. docs/compiler.md lists the moves.
#pragma once

#include <string_view>

namespace tandem::cpu {

// A C string of moves, the most promising first, with a space after each. A move is KEY=VALUE, and a
// request's tactics are such moves. Code made with any of them gives the same bits. An object that lacks it
// has none.
inline constexpr const char* moves_symbol = "tandem.moves";

// Followed by an offset in the argument block: that word is worth knowing. It goes into the variant, not into
// the tactics.
inline constexpr std::string_view value_move = "value=";

// Defined if the code only runs along rows of memory, so that narrow strips of its range are unlikely to pay.
inline constexpr const char* streams_symbol = "tandem.streams";

}  // namespace tandem::cpu
