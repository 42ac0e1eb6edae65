// Counts a design's cells with Yosys.
#pragma once

#include <filesystem>

#include "bitstream/design.hpp"

namespace tandem::bitstream {

// Synthesises `folder`/rtl and enters the counts in `design`. Does nothing where Yosys is not installed.
// Throws a std::runtime_error if Yosys fails.
void synthesise(Design& design, const std::filesystem::path& folder);

}  // namespace tandem::bitstream
