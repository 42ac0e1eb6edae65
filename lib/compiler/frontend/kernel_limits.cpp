#include "compiler/frontend/kernel_limits.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/program.hpp"
#include "compiler/passes/calls.hpp"
#include "compiler/prepare.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr uint64_t large_builtin = 1024;  // instructions
constexpr uint64_t max_private_bytes = uint64_t{1} << 30;
constexpr uint64_t max_private_bytes_side_by_side = uint64_t{64} << 20;

// With all calls inlined, and every builtin taken to be large.
uint64_t most_instructions(const Function& function, DenseMap<const Function*, uint64_t>& known) {
  if (function.isDeclaration()) return function.isIntrinsic() ? 0 : large_builtin;
  if (const auto found = known.find(&function); found != known.end()) return found->second;
  uint64_t size = 0;
  for (const Instruction& each : instructions(function)) {
    const auto* call = dyn_cast<CallInst>(&each);
    size = SaturatingAdd(size, uint64_t{1}, call ? most_instructions(*call->getCalledFunction(), known) : 0);
  }
  return known[&function] = size;
}

uint64_t planned_instructions(LLVMContext& context, const tandem::Module& program, const std::string& name) {
  const auto prepared = prepare_kernel(context, program, name, /*keep_lines=*/false);
  return plan_inlining(*prepared->getFunction(name), !has_flag(*prepared, flag_debug)).instructions;
}

// All work-items of a group, or of a sub-group, then hold their private memory at once.
bool has_items_side_by_side(Function& kernel) {
  return any_of(reachable_from({&kernel}), [](const GlobalValue* global) {
    return global->isDeclaration() &&
           any_of(ArrayRef<StringRef>{"barrier", "work_group_", "sub_group_", "wait_group_"},
                  [&](StringRef part) { return global->getName().contains(part); });
  });
}

}  // namespace

std::string limit_errors(llvm::Module& executable, const tandem::Module& program) {
  DenseMap<const Function*, uint64_t> sizes;
  std::string errors;
  for (const KernelInfo& info : program.kernels) {
    Function& kernel = *executable.getFunction(info.name);
    const auto report = [&](const std::string& problem) {
      if (const DISubprogram* place = kernel.getSubprogram())
        errors += place->getFilename().str() + ":" + std::to_string(place->getLine()) + ": ";
      errors += "error: kernel '" + info.name + "' " + problem + "\n";
    };
    if (most_instructions(kernel, sizes) > max_kernel_instructions &&
        planned_instructions(executable.getContext(), program, info.name) > max_kernel_instructions)
      report("has more than 4 million instructions after inlining: use loops, or split it");
    if (info.private_bytes <= max_private_bytes_side_by_side) continue;
    const uint64_t limit =
        has_items_side_by_side(kernel) ? max_private_bytes_side_by_side : max_private_bytes;
    if (info.private_bytes > limit) {
      report("needs " + std::to_string(info.private_bytes) +
             " bytes of private memory for each work-item, and may have " + std::to_string(limit >> 20) +
             " MiB: move its arrays to a buffer");
    }
  }
  return errors;
}

}  // namespace tandem::compiler
