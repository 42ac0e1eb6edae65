#include "compiler/builtins/import.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

#include <stdexcept>

#include "compiler/builtins/c_math.hpp"
#include "compiler/builtins/families.hpp"
#include "compiler/builtins/intel.hpp"
#include "compiler/builtins/library.hpp"
#include "compiler/builtins/shortcuts.hpp"

namespace tandem::compiler {
namespace {

using namespace builtins;

constexpr std::string_view primitives[] = {
    "_Z12get_work_dimv",   "_Z15get_global_sizej", "_Z13get_global_idj",
    "_Z14get_local_sizej", "_Z12get_local_idj",    "_Z23get_enqueued_local_sizej",
    "_Z14get_num_groupsj", "_Z12get_group_idj",    "_Z17get_global_offsetj"};

Body find_body(const Signature& signature) {
  for (auto family : {conversion, vector_load, vector_store, async_copy, atomic, relation, selection,
                      sub_group, intel_sub_group, bfloat16_conversion, vector_form, half_form}) {
    if (Body body = family(signature)) return body;
  }
  return {};
}

bool has_parameters(Builder& builder, const llvm::Function& function, const Signature& signature) {
  return llvm::equal(function.getFunctionType()->params(), signature.parameters,
                     [&](llvm::Type* type, const Parameter& parameter) {
                       if (parameter.is_pointer) return type->isPointerTy();
                       return !parameter.is_number() ||
                              type == type_of(builder, *parameter.scalar, parameter.width);
                     });
}

// Leaves `function` declared if no family has it.
void generate(llvm::Function& function) {
  const std::optional<Signature> signature = parse_signature(function.getName());
  const Body body = signature ? find_body(*signature) : Body{};
  if (!body) return;
  auto require = [&](bool condition) {
    if (!condition)
      throw std::runtime_error("the builtin " + signature->name + " is declared with a wrong type");
  };

  Builder builder(function.getContext());
  require(has_parameters(builder, function, *signature));
  builder.SetInsertPoint(llvm::BasicBlock::Create(function.getContext(), "", &function));
  llvm::SmallVector<llvm::Value*> arguments;
  for (llvm::Argument& argument : function.args()) arguments.push_back(&argument);
  llvm::Value* result = body(builder, arguments);
  require(function.getReturnType() == (result != nullptr ? result->getType() : builder.getVoidTy()));
  builder.Insert(llvm::ReturnInst::Create(function.getContext(), result));
  function.setSubprogram(nullptr);
  function.setLinkage(llvm::GlobalValue::InternalLinkage);
}

}  // namespace

bool is_builtin(std::string_view name) {
  if (llvm::is_contained(primitives, name) || library_has(name)) return true;
  const std::optional<Signature> signature = parse_signature(name);
  return signature && find_body(*signature);
}

void import_builtins(llvm::Module& module) {
  replace_c_math(module);
  take_shortcuts(module);
  contract_halves_in_float(module);

  // Importing erases declarations and adds new ones, so work goes by name until none is new.
  llvm::StringSet<> seen;
  for (std::vector<std::string> wanted;; wanted.clear()) {
    for (const llvm::Function& function : module) {
      if (function.isDeclaration() && !function.isIntrinsic() && seen.insert(function.getName()).second) {
        wanted.push_back(function.getName().str());
      }
    }
    if (wanted.empty()) break;
    for (const std::string& symbol : wanted) {
      if (load_from_library(module, symbol) == nullptr) generate(*module.getFunction(symbol));
    }
  }
}

}  // namespace tandem::compiler
