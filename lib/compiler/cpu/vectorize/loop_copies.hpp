// Which loops get a second copy without masks, which runs for as long as all lanes are in the loop.
#pragma once

#include "compiler/cpu/vectorize/widen.hpp"

namespace tandem::compiler {

// Whether a work-item passes the node on each way to the loop's next round.
bool is_on_every_round(const Scope& loop, unsigned node);

// Sound because each exit is on every round, and either ends the round or comes before its first effect, so
// that the general copy can run the round again.
bool deserves_unmasked_copy(const Scope& loop, const TileAnalysis& analysis, const Tile& tile,
                            const VectorUnit& unit);

}  // namespace tandem::compiler
