// Compiling and linking, as far as the bitcode that a program keeps.
#pragma once

#include "binary/compiler.hpp"
#include "compiler/frontend/options.hpp"
#include "compiler/session.hpp"

namespace tandem::compiler {

// Both throw InvalidOptions.
BuildResult compile_source(Session& session, const CompileJob& job);
BuildResult link_modules(Session& session, std::span<const Module* const> modules,
                         const std::string& options);

}  // namespace tandem::compiler
