// The checks of SPIRV-Tools, which come before our reader.
#pragma once

#include <string>

#include "binary/spirv.hpp"

namespace tandem::spirv {

// Throws std::runtime_error with the validator's complaint. Compilers built on LLVM break many rules that the
// reader does not depend on, so their modules fail here only if they cannot be parsed.
void validate(const Stream& stream);

// "OpIAdd"
std::string opcode_name(spv::Op code);

}  // namespace tandem::spirv
