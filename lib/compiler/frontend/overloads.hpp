// Clang declares a builtin only when a name is unknown, so a program's own `fabs` would hide all of them.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace tandem::compiler {

// Shows each function's body the builtins that share a name with the program's functions.
std::unique_ptr<clang::ASTConsumer> make_builtin_revealer();

}  // namespace tandem::compiler
