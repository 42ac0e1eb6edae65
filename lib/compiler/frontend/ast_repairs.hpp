// Mends valid OpenCL C that Clang's code generator would drop, blur or crash on.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace tandem::compiler {

// Must see each declaration before the code generator does.
std::unique_ptr<clang::ASTConsumer> make_ast_repairer();

}  // namespace tandem::compiler
