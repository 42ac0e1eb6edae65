// A program as LLVM IR: what it carries beside its code, reading it, writing it, and finding the part of it
// that is used.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SetVector.h>

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalValue;
class LLVMContext;
class Module;
class Type;
}  // namespace llvm

namespace tandem::compiler {

// SPIR's numbers.
enum AddressSpace : unsigned { private_space, global_space, constant_space, local_space, generic_space };

// Module flags, for build options that leave no mark on the instructions.
inline constexpr const char* flag_denormals_are_zero = "tandem.denormals-are-zero";
inline constexpr const char* flag_optimisation_off = "tandem.optimisation-off";
// Float division and sqrt need not be correctly rounded.
inline constexpr const char* flag_inexact_division = "tandem.inexact-division";
inline constexpr const char* flag_debug = "tandem.debug";

// A module flag: builtins come from kernel-lib/gpu where that has them.
inline constexpr const char* flag_gpu_library = "tandem.gpu-library";

// For a function that is as Clang wrote it, with its blocks in the order of the source. With this value, each
// loop ends in a block that leads to its start, even if nothing reaches that block. Stored programs may lack
// it.
inline constexpr const char* source_order_attribute = "tandem.source-order";
inline constexpr const char* loop_ends_marked = "loop-ends";

bool needs_lines_for_loops(const llvm::Function& function);

// For a region between barriers that lies in a loop.
inline constexpr const char* repeats_attribute = "tandem.repeats";

bool has_flag(const llvm::Module& module, const char* flag);

// One for a scalar.
unsigned component_count(const llvm::Type* type);

// Function bodies are read when needed, so `bitcode` must outlive the module. Throws std::runtime_error.
std::unique_ptr<llvm::Module> open_bitcode(llvm::LLVMContext& context, const std::string& bitcode);
std::string write_bitcode(const llvm::Module& module);

using Globals = llvm::SetVector<llvm::GlobalValue*>;

// The roots, and every function and variable that they refer to, directly or not.
Globals reachable_from(llvm::ArrayRef<llvm::GlobalValue*> roots);

// `kept` refers to nothing outside itself. Afterwards the module no longer needs its bitcode.
void keep_only(llvm::Module& module, const Globals& kept);

inline constexpr const char* shared_attribute = "tandem.shared";

// The program-scope variables that exist once for all kernels: those that can change, or have that attribute.
std::vector<llvm::GlobalValue*> shared_variables(llvm::Module& module);

// A table that a driver looks up in the object.
void define_bytes(llvm::Module& module, const char* symbol, llvm::ArrayRef<uint8_t> bytes);

}  // namespace tandem::compiler
