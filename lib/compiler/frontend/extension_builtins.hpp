// The builtins of the extensions that Clang's own table lacks.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace tandem::compiler {

// Like Clang's, they are declared when a program names them, so that others do not pay for parsing them.
std::unique_ptr<clang::ASTConsumer> make_extension_declarer();

}  // namespace tandem::compiler
