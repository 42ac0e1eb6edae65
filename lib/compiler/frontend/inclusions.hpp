// Which files a source asks for, by the names that it gives them.
#pragma once

#include <vector>

#include "binary/module.hpp"

namespace clang {
class Preprocessor;
}

namespace tandem::compiler {

// The list must outlive the preprocessor's work.
void record_inclusions(clang::Preprocessor& preprocessor, std::vector<Inclusion>& inclusions);

}  // namespace tandem::compiler
