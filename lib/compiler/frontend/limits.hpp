// How much OpenCL C a build takes on. Past these limits Clang would run out of stack, memory or patience.
#pragma once

#include <cstddef>

namespace clang {
class Preprocessor;
}

namespace tandem::compiler {

// Of the source, and of each file that it includes.
inline constexpr size_t max_source_bytes = size_t{64} << 20;

// From now on the first excess ends the translation, and leaves its place and reason in the session.
void enforce_limits(clang::Preprocessor& preprocessor);

}  // namespace tandem::compiler
