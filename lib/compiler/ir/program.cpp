#include "compiler/ir/program.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <stdexcept>

namespace tandem::compiler {
namespace {

void check(llvm::Error error) {
  if (error) throw std::runtime_error("the program's bitcode cannot be read: " + toString(std::move(error)));
}

struct Search {
  Globals found;
  llvm::SmallPtrSet<llvm::Constant*, 32> seen;

  void visit_operands(llvm::User& user) {
    for (llvm::Value* operand : user.operand_values()) {
      auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(operand);
      if (!constant || llvm::isa<llvm::ConstantData>(constant)) continue;
      if (auto* global = llvm::dyn_cast<llvm::GlobalValue>(constant)) {
        found.insert(global);
      } else if (seen.insert(constant).second) {
        visit_operands(*constant);
      }
    }
  }
};

}  // namespace

bool needs_lines_for_loops(const llvm::Function& function) {
  const llvm::Attribute order = function.getFnAttribute(source_order_attribute);
  return order.isValid() && order.getValueAsString() != loop_ends_marked;
}

bool has_flag(const llvm::Module& module, const char* flag) {
  const auto* value = llvm::mdconst::extract_or_null<llvm::ConstantInt>(module.getModuleFlag(flag));
  return value && !value->isZero();
}

unsigned component_count(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

std::unique_ptr<llvm::Module> open_bitcode(llvm::LLVMContext& context, const std::string& bitcode) {
  auto module = llvm::getLazyBitcodeModule({bitcode, "program"}, context);
  check(module.takeError());
  return std::move(*module);
}

std::string write_bitcode(const llvm::Module& module) {
  llvm::SmallVector<char, 0> buffer;
  llvm::BitcodeWriter writer(buffer);
  writer.writeModule(module);
  writer.writeStrtab();
  return {buffer.begin(), buffer.end()};
}

Globals reachable_from(llvm::ArrayRef<llvm::GlobalValue*> roots) {
  Search search;
  search.found.insert_range(roots);
  for (size_t index = 0; index < search.found.size(); ++index) {
    llvm::GlobalValue* global = search.found[index];
    check(global->materialize());
    search.visit_operands(*global);
    if (auto* function = llvm::dyn_cast<llvm::Function>(global)) {
      for (llvm::Instruction& instruction : llvm::instructions(function)) search.visit_operands(instruction);
    }
  }
  return std::move(search.found);
}

void keep_only(llvm::Module& module, const Globals& kept) {
  for (llvm::Function& function : module) {
    if (!kept.contains(&function) && !function.isDeclaration()) function.deleteBody();
  }
  check(module.materializeAll());

  std::vector<llvm::GlobalValue*> unused;
  for (llvm::GlobalValue& global : module.global_values()) {
    // The reader replaces intrinsics of an older LLVM with declarations that `kept` has not seen.
    const bool is_called = llvm::isa<llvm::Function>(global) && global.getName().starts_with("llvm.");
    if (!kept.contains(&global) && !(is_called && !global.use_empty())) unused.push_back(&global);
  }
  for (llvm::GlobalValue* global : unused) {
    global->replaceAllUsesWith(llvm::PoisonValue::get(global->getType()));
    global->eraseFromParent();
  }
}

std::vector<llvm::GlobalValue*> shared_variables(llvm::Module& module) {
  std::vector<llvm::GlobalValue*> variables;
  for (llvm::GlobalVariable& variable : module.globals()) {
    const bool can_change = variable.getAddressSpace() == global_space && !variable.isConstant() &&
                            variable.hasInitializer() && !variable.getName().starts_with("llvm.");
    if (can_change || variable.hasAttribute(shared_attribute)) variables.push_back(&variable);
  }
  return variables;
}

void define_bytes(llvm::Module& module, const char* symbol, llvm::ArrayRef<uint8_t> bytes) {
  llvm::Constant* table = llvm::ConstantDataArray::get(module.getContext(), bytes);
  llvm::GlobalVariable* variable = module.getOrInsertGlobal(symbol, table->getType());
  variable->setInitializer(table);
  variable->setConstant(true);
}

}  // namespace tandem::compiler
