#include "compiler/cpu/vectorize/masks.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/program.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

bool is_mask(const Value* value) {
  return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1);
}

bool is_logic(const Instruction& mask) {
  return mask.isBitwiseLogicOp() || isa<FreezeInst, SelectInst, ShuffleVectorInst>(mask);
}

class Carrier {
 public:
  Carrier(Function& function, const VectorUnit& unit)
      : function_(function), unit_(unit), builder_(function.getContext()) {}

  void run() {
    for (BasicBlock* block : ReversePostOrderTraversal(&function_))
      for (Instruction& each : make_early_inc_range(*block))
        if (is_mask(&each)) visit(each);
    for (Instruction* mask : replaced_) {
      if (auto* phi = dyn_cast<PHINode>(mask))
        for (auto [value, from] : zip(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(carriers_[phi])->addIncoming(carrier_of(value), from);
    }
    for (const auto& [mask, carrier] : carriers_) read_from_carrier(*mask, carrier);
    for (Instruction* mask : replaced_) mask->replaceAllUsesWith(PoisonValue::get(mask->getType()));
    for (Instruction* mask : replaced_) mask->eraseFromParent();
  }

 private:
  Type* carrier_type(const Value* mask) const {
    const unsigned bits = unit_.register_bits / PowerOf2Ceil(component_count(mask->getType()));
    return mask->getType()->getWithNewBitWidth(std::clamp(bits, 8U, 64U));
  }

  Value* carrier_of(Value* mask) {
    if (Value* known = carriers_.lookup(mask)) return known;
    const IRBuilderBase::InsertPointGuard guard(builder_);
    auto* instruction = dyn_cast<Instruction>(mask);
    builder_.SetInsertPoint(instruction ? *instruction->getInsertionPointAfterDef()
                                        : function_.getEntryBlock().getFirstInsertionPt());
    Value* carrier = builder_.CreateSExt(mask, carrier_type(mask));
    return instruction ? carriers_[mask] = carrier : carrier;
  }

  void visit(Instruction& mask) {
    const bool leaves = mask.isUsedOutsideOfBlock(mask.getParent()) || any_of(mask.users(), IsaPred<PHINode>);
    const bool has_carried_operand =
        any_of(mask.operand_values(), [&](Value* each) { return carriers_.contains(each); });
    builder_.SetInsertPoint(&mask);
    Value* carrier = nullptr;
    if (isa<PHINode>(mask)) carrier = builder_.CreatePHI(carrier_type(&mask), mask.getNumOperands());
    if (is_logic(mask) && (leaves || has_carried_operand)) carrier = repeat_logic(mask);
    if (carrier) {
      carriers_[&mask] = carrier;
      replaced_.insert(&mask);
    } else if (leaves) {
      carrier_of(&mask);
    }
  }

  Value* repeat_logic(Instruction& mask) {
    const auto operand = [&](unsigned index) { return carrier_of(mask.getOperand(index)); };
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&mask)) {
      const auto resized = [&](unsigned index) {
        return builder_.CreateSExtOrTrunc(operand(index), mask.getOperand(index)->getType()->getWithNewType(
                                                              carrier_type(&mask)->getScalarType()));
      };
      return builder_.CreateShuffleVector(resized(0), resized(1), shuffle->getShuffleMask());
    }
    if (isa<SelectInst>(mask) && !match(&mask, m_LogicalOp())) {
      Value* condition = is_mask(mask.getOperand(0)) ? builder_.CreateIsNeg(operand(0)) : mask.getOperand(0);
      return builder_.CreateSelect(condition, operand(1), operand(2));
    }
    Value* first = operand(0);
    if (isa<FreezeInst>(mask)) return builder_.CreateFreeze(first);
    if (const auto* plain = dyn_cast<BinaryOperator>(&mask))
      return builder_.CreateBinOp(plain->getOpcode(), first, operand(1));
    // Its second operand may be poison where the first decides.
    const bool is_and = match(&mask, m_LogicalAnd());
    return builder_.CreateBinOp(is_and ? Instruction::And : Instruction::Or, first,
                                builder_.CreateFreeze(operand(is_and ? 1 : 2)));
  }

  void read_from_carrier(Value& mask, Value* carrier) {
    auto& source = cast<Instruction>(mask);
    for (Use& use : make_early_inc_range(mask.uses())) {
      auto* user = cast<Instruction>(use.getUser());
      const bool has_it_at_hand = !replaced_.contains(&source) && user->getParent() == source.getParent();
      if (has_it_at_hand || replaced_.contains(user) || isa<PHINode>(user)) continue;
      builder_.SetInsertPoint(user);
      use.set(builder_.CreateIsNeg(carrier));
    }
  }

  Function& function_;
  const VectorUnit& unit_;
  IRBuilder<> builder_;
  MapVector<Value*, Value*> carriers_;
  SmallSetVector<Instruction*, 16> replaced_;
};

}  // namespace

void carry_masks(Function& function, const VectorUnit& unit) {
  if (unit.has_mask_registers()) return;
  EliminateUnreachableBlocks(function);
  Carrier(function, unit).run();
}

}  // namespace tandem::compiler
