#include "compiler/frontend/kernel_limits.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/builtins/import.hpp"
#include "compiler/passes/scalar.hpp"
#include "compiler/program_ir.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr uint64_t large_builtin = 1024;  // instructions
constexpr uint64_t max_private_bytes = uint64_t{1} << 30;
constexpr uint64_t max_private_bytes_side_by_side = uint64_t{64} << 20;

// With all calls inlined.
class Sizes {
 public:
  explicit Sizes(uint64_t of_declaration) : of_declaration_(of_declaration) {}

  uint64_t of(const Function& function) {
    if (function.isDeclaration()) return function.isIntrinsic() ? 0 : of_declaration_;
    if (const auto known = sizes_.find(&function); known != sizes_.end()) return known->second;
    uint64_t size = 0;
    for (const Instruction& each : instructions(function)) {
      // Variables go into registers.
      if (isa<AllocaInst, LifetimeIntrinsic>(each) ||
          isa_and_nonnull<AllocaInst>(getLoadStorePointerOperand(&each)))
        continue;
      const auto* call = dyn_cast<CallInst>(&each);
      size = SaturatingAdd(size, uint64_t{1}, call ? of(*call->getCalledFunction()) : 0);
    }
    return sizes_[&function] = size;
  }

 private:
  uint64_t of_declaration_;
  DenseMap<const Function*, uint64_t> sizes_;
};

// All work-items of a group, or of a sub-group, then hold their private memory at once.
bool has_items_side_by_side(Function& kernel) {
  return any_of(reachable_from({&kernel}), [](const GlobalValue* global) {
    return global->isDeclaration() &&
           any_of(ArrayRef<StringRef>{"barrier", "work_group_", "sub_group_", "wait_group_"},
                  [&](StringRef part) { return global->getName().contains(part); });
  });
}

}  // namespace

std::string limit_errors(Module& executable, const std::vector<KernelInfo>& kernels) {
  // Builtins are imported to be measured only where their sizes may matter.
  Sizes rough(large_builtin);
  Sizes exact(0);
  std::unique_ptr<Module> with_builtins;
  const auto is_too_long = [&](const Function& kernel) {
    if (rough.of(kernel) <= max_kernel_instructions) return false;
    if (!with_builtins) import_builtins(*(with_builtins = CloneModule(executable)));
    return exact.of(*with_builtins->getFunction(kernel.getName())) > max_kernel_instructions;
  };

  std::string errors;
  for (const KernelInfo& info : kernels) {
    Function& kernel = *executable.getFunction(info.name);
    const auto report = [&](const std::string& problem) {
      if (const DISubprogram* place = kernel.getSubprogram())
        errors += place->getFilename().str() + ":" + std::to_string(place->getLine()) + ": ";
      errors += "error: kernel '" + info.name + "' " + problem + "\n";
    };
    if (is_too_long(kernel))
      report("has more than 4 million instructions with its calls inlined: use loops, or split it");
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
