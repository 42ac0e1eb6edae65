// From a built program to the prepared form that the back ends take (docs/drivers.md). Back ends outside the
// tree take it too, so a change that they would notice raises prepared::version.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "binary/module.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace tandem::compiler {

// The passes that make the prepared form, in their order.
struct Legalisation {
  const char* name;
  void (*run)(llvm::Module&);
};
std::span<const Legalisation> legalisations();

// Some builtins have a second form, for GPUs.
enum class Library : uint8_t { portable, gpu };

// One kernel of an executable, legalised, with the builtins that it uses. With `keep_lines`, instructions
// carry their source lines as debug locations. A by-value struct argument is a `byval([N x i8])` pointer; the
// module flags of ir/program.hpp tell the build options. Throws std::runtime_error with a reason.
std::unique_ptr<llvm::Module> prepare_kernel(llvm::LLVMContext& context, const Module& program,
                                             std::string_view kernel, bool keep_lines = true,
                                             Library library = Library::portable);

// The shared_variables() of an executable, and the constants that they point to.
std::unique_ptr<llvm::Module> prepare_data(llvm::LLVMContext& context, const Module& program);

}  // namespace tandem::compiler
