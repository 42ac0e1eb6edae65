#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <stdexcept>

#include "binary/bound_abi.hpp"
#include "compiler/cpu/pipeline.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/dump.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

#ifdef NDEBUG
constexpr bool has_assertions = false;
#else
constexpr bool has_assertions = true;
#endif

bool applies(When when, const Compilation& compilation) {
  switch (when) {
    case When::optimised: return !compilation.code.has_debug_info;
    case When::debugged: return compilation.code.has_debug_info;
    case When::checked: return compilation.code.assumes.checked;
    case When::with_calls: return compilation.functions().size() > 1;
    default: return true;
  }
}

void verify(const Pass& pass, unsigned forms, const Compilation& compilation) {
  std::string problems;
  raw_string_ostream stream(problems);
  bool has_stray_lines = false;  // regions have lines and no subprogram
  verifyModule(compilation.module, &stream, &has_stray_lines);
  if (!verifyModule(compilation.module, nullptr, &has_stray_lines)) problems.clear();
  for (Function* function : compilation.functions())
    if (problems.empty() && (forms & normal_flow) != 0 && !has_normal_flow(*function))
      problems = "the flow is not normal";
  if (!problems.empty())
    throw std::runtime_error("after the pass " + std::string(pass.name) + ": " + problems);
}

}  // namespace

Compilation::Compilation(Function& kernel, const KernelInfo& info, const cpu::Target& target,
                         const cpu::Variant& variant, bool vectorize, Tactics tactics)
    : module(*kernel.getParent()),
      info(info),
      tactics(std::move(tactics)),
      machine(target, this->tactics),
      code{.assumes = variant,
           .flushes_denormals = has_flag(module, flag_denormals_are_zero),
           .has_debug_info = has_flag(module, flag_debug) && kernel.getSubprogram() != nullptr},
      vectorizes(vectorize && !variant.checked && !code.has_debug_info),
      kernel(&kernel) {}

SmallVector<Function*> Compilation::functions() const {
  SmallVector<Function*> found;
  for (Function& function : module)
    if (!function.isDeclaration() && function.getName() != cpu::bound_symbol) found.push_back(&function);
  return found;
}

void run_passes(std::span<const Pass> passes, Compilation& compilation, const std::string& dump_folder) {
  const Dump dump(dump_folder, compilation.info.name, compilation.module);
  unsigned forms = 0;
  for (auto [number, pass] : enumerate(passes)) {
    if (!applies(pass.when, compilation)) continue;
    pass.run(compilation);
    forms = (forms & ~pass.spoils) | pass.makes;
    dump.after(number + 1, pass.name);
    if (has_assertions) verify(pass, forms, compilation);
  }
}

}  // namespace tandem::compiler
