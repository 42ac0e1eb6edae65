#include "compiler/builtins/shortcuts.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include <optional>

#include "compiler/builtins/families.hpp"
#include "compiler/ir/program.hpp"

namespace tandem::compiler::builtins {
namespace {

// The starts of mangled names: a function, and the one that serves under -cl-fast-relaxed-math.
using RelaxedForm = std::pair<llvm::StringRef, llvm::StringRef>;
constexpr RelaxedForm relaxed_forms[] = {
    {"_Z3sin", "_Z10native_sin"},
    {"_Z3cos", "_Z10native_cos"},
    {"_Z3pow", "_Z20__tandem_relaxed_pow"},
};
constexpr RelaxedForm further_forms_on_gpus[] = {
    {"_Z3exp", "_Z20__tandem_relaxed_exp"},
    {"_Z3log", "_Z20__tandem_relaxed_log"},
    {"_Z4log2", "_Z21__tandem_relaxed_log2"},
};

// x^n by n - 1 roundings stays within half of what pow is allowed. Halves are multiplied as floats.
constexpr int largest_multiplied_exponent = 8;

std::optional<int> small_exponent(llvm::Value* exponent) {
  using namespace llvm::PatternMatch;
  for (int n = 1; n <= largest_multiplied_exponent; ++n) {
    if (match(exponent, m_CombineOr(m_SpecificInt(n), m_SpecificFP(n)))) return n;
  }
  return std::nullopt;
}

llvm::Value* multiply_out(llvm::IRBuilder<>& builder, llvm::Value* x, int n) {
  if (n == 1) return x;
  llvm::Value* root = multiply_out(builder, x, n / 2);
  llvm::Value* square = builder.CreateFMul(root, root);
  return n % 2 == 0 ? square : builder.CreateFMul(square, x);
}

bool multiply_small_power(llvm::CallInst& call, llvm::StringRef symbol) {
  if (!symbol.starts_with("_Z3pow") && !symbol.starts_with("_Z4pown")) return false;
  if (call.arg_size() != 2 || call.getArgOperand(0)->getType() != call.getType()) return false;
  const std::optional<int> n = small_exponent(call.getArgOperand(1));
  if (!n) return false;
  llvm::IRBuilder<> builder(&call);
  llvm::Value* power = multiply_out(builder, half_to_float(builder, call.getArgOperand(0)), *n);
  call.replaceAllUsesWith(builder.CreateFPTrunc(power, call.getType()));
  call.eraseFromParent();
  return true;
}

void relax(llvm::CallInst& call, llvm::StringRef symbol) {
  if (!call.getType()->getScalarType()->isFloatTy() || !call.hasApproxFunc()) return;
  llvm::SmallVector<RelaxedForm, 8> forms(std::begin(relaxed_forms), std::end(relaxed_forms));
  if (has_flag(*call.getModule(), flag_gpu_library)) llvm::append_range(forms, further_forms_on_gpus);
  for (const auto& [precise, relaxed] : forms) {
    if (!symbol.consume_front(precise)) continue;
    call.setCalledFunction(
        call.getModule()->getOrInsertFunction((relaxed + symbol).str(), call.getFunctionType()));
    return;
  }
}

}  // namespace

void take_shortcuts(llvm::Module& module) {
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (!function.isDeclaration() || !function.getReturnType()->isFPOrFPVectorTy()) continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (call == nullptr || call->getCalledFunction() != &function) continue;
      if (!multiply_small_power(*call, function.getName())) relax(*call, function.getName());
    }
    if (function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace tandem::compiler::builtins
