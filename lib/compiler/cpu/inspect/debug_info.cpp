#include "compiler/cpu/inspect/debug_info.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/address.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

DILocation* location_in(Function& kernel, const DIScope* scope) {
  for (const Instruction& instruction : instructions(kernel))
    for (DILocation* at = instruction.getDebugLoc(); at; at = at->getInlinedAt())
      if (at->getScope()->getSubprogram() == scope) return at;
  return nullptr;
}

// Clang's descriptions of addresses name SPIR's address spaces, which a debugger does not know.
SmallVector<DIGlobalVariable*, 1> describe_plainly(GlobalVariable& variable) {
  SmallVector<DIGlobalVariableExpression*, 1> expressions;
  variable.getDebugInfo(expressions);
  for (DIGlobalVariableExpression* each : expressions)
    each->replaceOperandWith(1, DIExpression::get(variable.getContext(), {}));
  return map_to_vector<1>(expressions, std::mem_fn(&DIGlobalVariableExpression::getVariable));
}

}  // namespace

DebugInfo::DebugInfo(Function& kernel, ItemMemory& memory) : unit_(kernel.getSubprogram()->getUnit()) {
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  SmallVector<std::pair<AllocaInst*, uint64_t>> fields;
  const auto add_field = [&](AllocaInst* variable) {
    const uint64_t offset = alignTo(record_bytes_, variable->getAlign());
    record_bytes_ = offset + *variable->getAllocationSize(kernel.getDataLayout());
    record_align_ = std::max(record_align_, variable->getAlign());
    return fields.emplace_back(variable, offset).second;
  };
  for (Instruction& instruction : kernel.getEntryBlock()) {
    auto* variable = dyn_cast<AllocaInst>(&instruction);
    if (!variable || findDVRDeclares(variable).empty()) continue;
    const uint64_t offset = add_field(variable);
    for (const DbgVariableRecord* declared : findDVRDeclares(variable))
      variables_.push_back({declared->getVariable(), declared->getDebugLoc(), offset, false});
  }
  // A local variable has no fixed address, so it is described as the kernel's own.
  DIBuilder describer(*kernel.getParent());
  for (GlobalVariable& shared : kernel.getParent()->globals()) {
    for (const DIGlobalVariable* given : describe_plainly(shared)) {
      DILocation* at =
          shared.getAddressSpace() == local_space ? location_in(kernel, given->getScope()) : nullptr;
      if (!at) continue;
      AllocaInst* address = builder.CreateAlloca(shared.getType());
      builder.CreateStore(&shared, address);
      variables_.push_back(
          {describer.createAutoVariable(given->getScope(), given->getName(), given->getFile(),
                                        given->getLine(), given->getType()),
           at, add_field(address), true});
    }
  }

  record_bytes_ = alignTo(record_bytes_, record_align_);
  record_start_ = memory.reserve(record_bytes_, record_align_);
  for (Instruction& instruction : instructions(kernel)) instruction.dropDbgRecords();
  for (const auto& [variable, offset] : fields) {
    builder.SetInsertPoint(variable);
    variable->replaceAllUsesWith(
        displaced(builder, slot_address(builder, record_start_, record_bytes_, record_align_), offset));
    variable->eraseFromParent();
  }
}

AllocaInst* DebugInfo::note_item(Function& region) const {
  IRBuilder<> builder(&*region.getEntryBlock().begin());
  builder.SetCurrentDebugLocation({});
  AllocaInst* item = builder.CreateAlloca(builder.getPtrTy());
  builder.CreateStore(slot_address(builder, record_start_, record_bytes_, record_align_), item,
                      /*isVolatile=*/true);
  return item;
}

void DebugInfo::describe(Function& item_loops, AllocaInst* item) const {
  LLVMContext& context = item_loops.getContext();
  DIBuilder describer(*item_loops.getParent(), true, unit_);
  DISubprogram* outer = describer.createFunction(
      unit_->getFile(), "work_items", "", unit_->getFile(), 0,
      describer.createSubroutineType(describer.getOrCreateTypeArray({nullptr})), 0, DINode::FlagArtificial,
      DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit);
  describer.finalizeSubprogram(outer);
  item_loops.setSubprogram(outer);
  item_loops.addFnAttr(Attribute::NoInline);
  // Only variables need it, and in that mode LLVM's code generator can loop for ever on wide vectors.
  if (item) item_loops.addFnAttr(Attribute::OptimizeNone);

  DILocation* nowhere = DILocation::get(context, 0, 0, outer);
  DenseMap<const MDNode*, MDNode*> cache;
  const auto inlined = [&](DILocation* at) {
    return DILocation::get(context, at->getLine(), at->getColumn(), at->getScope(),
                           DebugLoc::appendInlinedAt(at, nowhere, context, cache));
  };
  for (Instruction& instruction : instructions(item_loops)) {
    instruction.setMetadata(LLVMContext::MD_loop, nullptr);
    instruction.setDebugLoc(instruction.getDebugLoc() ? inlined(instruction.getDebugLoc()) : nowhere);
  }
  if (!item) return;
  for (const Variable& variable : variables_) {
    SmallVector<uint64_t> steps{dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, variable.offset};
    if (variable.is_indirect) steps.push_back(dwarf::DW_OP_deref);
    describer.insertDeclare(item, variable.description, describer.createExpression(steps),
                            inlined(variable.scope), std::next(item->getIterator()));
  }
}

}  // namespace tandem::compiler
