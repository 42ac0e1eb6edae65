#include "compiler/frontend/link_checks.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <stdexcept>

#include "compiler/builtins/import.hpp"

namespace tandem::compiler {
namespace {

// Whatever follows calls does so by recursion.
constexpr unsigned max_call_depth = 1024;

std::string quoted_name(const llvm::GlobalValue& global) {
  llvm::StringRef name = global.getName();
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&global); function && function->getSubprogram()) {
    name = function->getSubprogram()->getName();
  }
  // Clang keeps a kernel's body in a function of this name.
  name.consume_front("__clang_ocl_kern_imp_");
  return "'" + llvm::demangle(name) + "'";
}

// For others, LLVM calls libraries that a kernel does not have, or reaches into the thread that runs it.
bool runs_in_kernels(llvm::Intrinsic::ID id) {
  namespace intrinsic = llvm::Intrinsic;
  if (id == intrinsic::not_intrinsic || intrinsic::isTargetIntrinsic(id)) return false;
  if (llvm::isTriviallyVectorizable(id)) return id != intrinsic::sincospi;
  const llvm::StringRef name = intrinsic::getBaseName(id).split('.').second;
  constexpr llvm::StringRef families[] = {"annotation",     "arithmetic.fence", "assume",   "dbg.",
                                          "debugtrap",      "expect",           "frexp",    "is.constant",
                                          "lifetime.",      "memcpy",           "memmove",  "memset",
                                          "modf",           "objectsize",       "prefetch", "ptr.annotation",
                                          "ptrmask",        "readcyclecounter", "sincos",   "trap",
                                          "var.annotation", "vector.reduce."};
  return name.ends_with(".with.overflow") ||
         llvm::any_of(families, [&](llvm::StringRef family) { return name.starts_with(family); });
}

// Empty if every back end knows the type.
std::string foreign_type(const llvm::Value* value) {
  const llvm::Type* type = value->getType()->getScalarType();
  if (!type->isFloatingPointTy() || type->isHalfTy() || type->isFloatTy() || type->isDoubleTy()) return {};
  return type->isBFloatTy() ? "__bf16" : "floating point of more than 64 bits";
}

bool is_provided(const llvm::Function& function) {
  const llvm::FunctionType* type = function.getFunctionType();
  if (function.getName() == "printf") {
    return type->getReturnType()->isIntegerTy() && type->getNumParams() > 0 &&
           type->getParamType(0)->isPointerTy();
  }
  if (function.getName() == "__translate_sampler_initializer") {
    return type->getReturnType()->isTargetExtTy() && type->getNumParams() == 1 &&
           type->getParamType(0)->isIntegerTy(32);
  }
  return function.getName().starts_with("__tandem_host_") || is_builtin(function.getName());
}

class Checker {
 public:
  std::string errors;

  void check(const llvm::GlobalValue& global) {
    const auto* function = llvm::dyn_cast<llvm::Function>(&global);
    if (!function && global.isDeclaration()) report({}, "undefined variable " + quoted_name(global));
    if (!function) return;
    if (function->getCallingConv() == llvm::CallingConv::SPIR_KERNEL) check_arguments(*function);
    if (!depths_.contains(function)) visit(*function, {}, 1);
  }

 private:
  static constexpr unsigned under_way = 0;

  static void check_depth(unsigned depth) {
    if (depth > max_call_depth) throw std::runtime_error("calls are nested more than 1024 deep");
  }

  void report(const llvm::DebugLoc& at, const std::string& message) {
    if (at)
      errors += at->getFilename().str() + ":" + std::to_string(at.getLine()) + ":" +
                std::to_string(at.getCol()) + ": ";
    errors += "error: " + message + "\n";
  }

  void check_arguments(const llvm::Function& kernel) {
    for (const llvm::Argument& argument : kernel.args()) {
      const auto* opaque = llvm::dyn_cast<llvm::TargetExtType>(argument.getType());
      if (opaque && !llvm::is_contained({"spirv.Image", "spirv.Sampler", "spirv.Pipe", "spirv.Queue"},
                                        opaque->getName()))
        report({}, "kernel " + quoted_name(kernel) +
                       " takes an event or a reservation, which the host cannot pass");
    }
  }

  void visit(const llvm::Function& function, const llvm::DebugLoc& called_at, unsigned level) {
    check_depth(level);
    depths_[&function] = under_way;
    unsigned deepest = 0;
    if (function.isIntrinsic()) {
      if (!runs_in_kernels(function.getIntrinsicID()))
        report(called_at,
               "the __builtin function that stands for " + quoted_name(function) + " is not supported");
    } else if (function.isDeclaration() && !is_provided(function)) {
      report(called_at, "undefined function " + quoted_name(function));
    }
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      check_operation(instruction);
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        check_call(*call, level);
        deepest = std::max(deepest, depths_.lookup(call->getCalledFunction()));
      }
    }
    check_depth(depths_[&function] = deepest + 1);
  }

  void check_operation(const llvm::Instruction& instruction) {
    const llvm::DebugLoc& at = instruction.getDebugLoc();
    if (llvm::isa<llvm::IndirectBrInst>(instruction))
      report(at, "a computed goto is not supported: use a switch");
    const auto is_wide = [](const llvm::Value* value) {
      return value->getType()->getScalarSizeInBits() > 64;
    };
    if (instruction.isAtomic() && (is_wide(&instruction) || llvm::any_of(instruction.operands(), is_wide)))
      report(at, "atomics of more than 64 bits are not supported");
    std::string type = foreign_type(&instruction);
    if (type.empty() && llvm::isa<llvm::CastInst, llvm::CmpInst>(instruction))
      type = foreign_type(instruction.getOperand(0));
    if (!type.empty() && refused_types_.insert(type).second) report(at, type + " is not supported");
  }

  void check_call(const llvm::CallBase& call, unsigned level) {
    const llvm::DebugLoc& at = call.getDebugLoc();
    const auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
    if (call.isInlineAsm()) return report(at, "inline assembly is not supported, unless it is empty");
    if (!callee) return report(at, "calls through a pointer or an alias are not supported");
    if (call.getFunctionType() != callee->getFunctionType()) {
      report(at, "the declaration of " + quoted_name(*callee) + " does not match its definition");
    }
    const auto known = depths_.find(callee);
    if (known == depths_.end()) {
      visit(*callee, at, level + 1);
    } else if (known->second == under_way) {
      report(at,
             "recursive call to " + quoted_name(*callee) +
                 ", which OpenCL C does not allow: only a tail call of a function to itself becomes a loop");
    }
  }

  llvm::DenseMap<const llvm::Function*, unsigned> depths_;  // of the longest chain of calls from each
  llvm::StringSet<> refused_types_;
};

}  // namespace

std::string link_errors(const Globals& used) {
  Checker checker;
  for (const llvm::GlobalValue* global : used) checker.check(*global);
  return std::move(checker.errors);
}

}  // namespace tandem::compiler
