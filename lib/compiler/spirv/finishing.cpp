#include "compiler/spirv/finishing.hpp"

#include "compiler/ir/contraction.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/program.hpp"

namespace tandem::spirv {
namespace {

// No other module and no builtin can have such a name.
void name_internal(llvm::GlobalValue& global, std::string_view name) {
  global.setName(llvm::Twine(name.starts_with("llvm.") ? "." : "") + name + ".internal");
  if (!global.isDeclaration()) global.setLinkage(llvm::GlobalValue::InternalLinkage);
}

void name_export(llvm::GlobalValue& global, const Notes& notes) {
  const llvm::Module& module = *global.getParent();
  std::string name(notes.link_name);
  // Source that calls a kernel calls this twin.
  const llvm::Function* same = module.getFunction(name);
  if (same && same->getCallingConv() == llvm::CallingConv::SPIR_KERNEL)
    name.insert(0, "__clang_ocl_kern_imp_");
  // C++ libraries define a `sin(float)` of their own, in terms of the builtin with that very name.
  if (name.empty() || name.starts_with("llvm.") || module.getNamedValue(name))
    return name_internal(global, name);
  global.setName(name);
  // LLVM's linker would drop a linkonce function that only a later module uses.
  if (notes.linkage == spv::LinkageTypeLinkOnceODR) global.setLinkage(llvm::GlobalValue::WeakODRLinkage);
}

void name_import(llvm::GlobalValue& global, std::string_view name) {
  if (name.empty() || name.starts_with("llvm.")) return name_internal(global, name);
  llvm::GlobalValue* same = global.getParent()->getNamedValue(name);
  if (!same) return global.setName(name);
  if (same->getValueID() != global.getValueID() || same->getType() != global.getType())
    refuse("'" + std::string(name) + "' is declared twice, with different types");
  global.replaceAllUsesWith(same);
  global.eraseFromParent();
}

llvm::MDNode* loop_id(llvm::LLVMContext& context, const char* wish) {
  llvm::MDNode* id = llvm::MDNode::getDistinct(
      context, {nullptr, llvm::MDNode::get(context, llvm::MDString::get(context, wish))});
  id->replaceOperandWith(0, id);
  return id;
}

}  // namespace

void name_symbols(Reader& reader) {
  std::vector<std::pair<llvm::GlobalValue*, std::string_view>> imports;
  for (const auto& [id, global] : std::exchange(reader.symbols, {})) {
    const Notes& notes = reader.annotations.about(id);
    if (!notes.linkage) {
      name_internal(*global, notes.name.empty() ? spelled(id) : notes.name);
    } else if (global->isDeclaration()) {
      imports.emplace_back(global, notes.link_name);
    } else {
      name_export(*global, notes);
    }
  }
  for (const auto& [global, name] : imports) name_import(*global, name);
}

void apply_loop_hints(std::span<const LoopHint> hints) {
  const llvm::Function* analysed = nullptr;
  llvm::LoopInfo loops;
  for (const auto& [block, control] : hints) {
    const char* wish = control & spv::LoopControlDontUnrollMask ? "llvm.loop.unroll.disable"
                       : control & spv::LoopControlUnrollMask   ? "llvm.loop.unroll.enable"
                                                                : nullptr;
    if (!wish) continue;
    if (std::exchange(analysed, block->getParent()) != block->getParent())
      loops = llvm::LoopInfo(llvm::DominatorTree(*block->getParent()));
    if (llvm::Loop* loop = loops.getLoopFor(block)) loop->setLoopID(loop_id(block->getContext(), wish));
  }
}

void contract(llvm::Module& module, llvm::ArrayRef<llvm::GlobalValue*> permitting,
              llvm::ArrayRef<llvm::GlobalValue*> forbidding) {
  const compiler::Globals permitted = compiler::reachable_from(permitting);
  const compiler::Globals forbidden = compiler::reachable_from(forbidding);
  for (llvm::Function& function : module)
    compiler::contract_sums(function, permitted.contains(&function) && !forbidden.contains(&function));
}

}  // namespace tandem::spirv
