// Why a design is not made.
#pragma once

#include <stdexcept>

namespace tandem::bitstream {

// Its text is complete diagnostics, each on a line that starts with "file:line: error:".
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace tandem::bitstream
