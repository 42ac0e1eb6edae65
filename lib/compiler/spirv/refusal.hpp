// How the reader turns a module down.
#pragma once

#include <stdexcept>
#include <string>

#include "binary/spirv.hpp"

namespace tandem::spirv {

[[noreturn]] inline void refuse(const std::string& reason) { throw std::runtime_error(reason); }

inline void require(bool condition, const char* reason) {
  if (!condition) refuse(reason);
}

// As a disassembly spells it.
inline std::string spelled(Id id) { return "%" + std::to_string(id); }

}  // namespace tandem::spirv
