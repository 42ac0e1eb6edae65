// What an executable must not contain, though Clang lets it pass.
#pragma once

#include <string>

#include "compiler/ir/program.hpp"

namespace tandem::compiler {

// Undefined names, recursion, and calls or arguments that no device can make. One error a line; empty if
// none.
std::string link_errors(const Globals& used);

}  // namespace tandem::compiler
