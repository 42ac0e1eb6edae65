// From a built program to the prepared form that the back ends take (docs/drivers.md). Back ends outside the
// tree take it too, so a change that they would notice raises prepared::version.
#pragma once

#include <memory>
#include <string_view>

#include "binary/module.hpp"

namespace llvm {
class Function;
class LLVMContext;
class Module;
}  // namespace llvm

namespace tandem::compiler {

// One kernel of an executable, legalised, with the builtins that it uses. With `keep_lines`, instructions
// carry their source lines as debug locations. A by-value struct argument is a `byval([N x i8])` pointer; the
// module flags below tell the build options. Throws std::runtime_error with a reason.
std::unique_ptr<llvm::Module> prepare_kernel(llvm::LLVMContext& context, const Module& program,
                                             std::string_view kernel, bool keep_lines = true);

// The shared_variables() of an executable, and the constants that they point to.
std::unique_ptr<llvm::Module> prepare_data(llvm::LLVMContext& context, const Module& program);

// Module flags, for build options that leave no mark on the instructions.
inline constexpr const char* flag_denormals_are_zero = "tandem.denormals-are-zero";
inline constexpr const char* flag_optimisation_off = "tandem.optimisation-off";
inline constexpr const char* flag_debug = "tandem.debug";

// For a function that is as Clang wrote it, with its blocks in the order of the source. With this value, each
// loop ends in a block that leads to its start, even if nothing reaches that block. Stored programs may lack
// it.
inline constexpr const char* source_order_attribute = "tandem.source-order";
inline constexpr const char* loop_ends_marked = "loop-ends";

bool needs_lines_for_loops(const llvm::Function& function);

bool has_flag(const llvm::Module& module, const char* flag);

}  // namespace tandem::compiler
