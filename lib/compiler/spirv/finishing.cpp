#include "compiler/spirv/finishing.hpp"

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

llvm::Instruction* lone_product(llvm::Value* operand, const llvm::Instruction& sum, bool is_permitted) {
  auto* product = llvm::dyn_cast<llvm::Instruction>(operand);
  const bool fits = product && product->getOpcode() == llvm::Instruction::FMul && product->hasOneUse() &&
                    product->getParent() == sum.getParent();
  return fits && (is_permitted || (sum.hasAllowContract() && product->hasAllowContract())) ? product
                                                                                           : nullptr;
}

void contract_sum(llvm::Instruction& sum, bool is_permitted) {
  const unsigned side = lone_product(sum.getOperand(0), sum, is_permitted) ? 0 : 1;
  llvm::Instruction* product = lone_product(sum.getOperand(side), sum, is_permitted);
  if (!product) return;
  Builder builder(&sum);
  builder.setFastMathFlags(sum.getFastMathFlags() & product->getFastMathFlags());
  llvm::Value* operands[] = {product->getOperand(0), product->getOperand(1), sum.getOperand(1 - side)};
  if (sum.getOpcode() == llvm::Instruction::FSub) {
    llvm::Value*& subtracted = operands[side == 0 ? 2 : 0];
    subtracted = builder.CreateFNeg(subtracted);
  }
  sum.replaceAllUsesWith(builder.CreateIntrinsic(sum.getType(), llvm::Intrinsic::fmuladd, operands));
  sum.eraseFromParent();
  product->eraseFromParent();
}

void contract_function(llvm::Function& function, bool is_permitted) {
  std::vector<llvm::Instruction*> sums;
  for (llvm::Instruction& each : llvm::instructions(function)) {
    if (each.getOpcode() == llvm::Instruction::FAdd || each.getOpcode() == llvm::Instruction::FSub)
      sums.push_back(&each);
  }
  for (llvm::Instruction* sum : sums) contract_sum(*sum, is_permitted);
  // Left to the code generator, the choice could differ between the variants of a kernel.
  for (llvm::Instruction& each : llvm::instructions(function)) {
    if (llvm::isa<llvm::FPMathOperator>(each) && !each.hasAllowReassoc()) each.setHasAllowContract(false);
  }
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
    contract_function(function, permitted.contains(&function) && !forbidden.contains(&function));
}

}  // namespace tandem::spirv
