// The checks of SPIRV-Tools, which come before our reader.
#pragma once

#include <string>

#include "binary/spirv.hpp"

namespace tandem::spirv {

// Throws std::runtime_error with the validator's complaint, unless that is about a rule that common
// compilers break and the reader does not depend on.
void validate(const Stream& stream);

// "OpIAdd"
std::string opcode_name(spv::Op code);

}  // namespace tandem::spirv
