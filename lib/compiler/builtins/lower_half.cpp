#include "compiler/builtins/lower_half.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/builtins/soft_half.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

using namespace builtins;

constexpr uint16_t sign_mask = 0x8000;
constexpr uint16_t magnitude_mask = 0x7fff;

bool is_half(const Value* value) { return has_halves(value->getType()); }

bool only_moves(const Instruction& instruction) {
  return isa<LoadInst, StoreInst, PHINode, SelectInst, FreezeInst, BitCastInst, ExtractElementInst,
             InsertElementInst, ShuffleVectorInst>(instruction);
}

// A float has more than twice the bits of a half, so rounding twice does no harm to +, -, *, / and sqrt.
// It would to fma.
bool is_right_in_float(const Instruction& instruction) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    return is_half(call) && isTriviallyVectorizable(call->getIntrinsicID()) &&
           call->getIntrinsicID() != Intrinsic::fma;
  }
  return isa<BinaryOperator, FCmpInst, FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst>(instruction);
}

class Lowering {
 public:
  Lowering(Function& function, bool has_conversions)
      : function_(function), builder_(function.getContext()), has_conversions_(has_conversions) {}

  void run() {
    SmallVector<Instruction*> work;
    for (BasicBlock* block : ReversePostOrderTraversal(&function_)) {
      for (Instruction& each : *block)
        if (is_half(&each) || any_of(each.operand_values(), is_half)) work.push_back(&each);
    }
    // Nothing is erased while the tables refer to it.
    SmallVector<Instruction*> replaced;
    for (Instruction* instruction : work) {
      builder_.SetInsertPoint(instruction);
      if (Value* replacement = rewrite(*instruction)) {
        instruction->replaceAllUsesWith(replacement);
        replaced.push_back(instruction);
      }
    }
    for (const auto& [original, twin] : float_phis_) {
      for (const auto [value, block] : zip(original->incoming_values(), original->blocks()))
        twin->addIncoming(as_float(value), block);
    }
    for (Instruction* instruction : replaced) instruction->eraseFromParent();
  }

 private:
  // Null for what is left to LLVM.
  Value* rewrite(Instruction& instruction) {
    if (only_moves(instruction)) return move_as_integers(instruction);
    if (Value* result = change_sign(instruction)) return result;
    if (isa<FPExtInst>(instruction))
      return builder_.CreateFPExt(as_float(instruction.getOperand(0)), instruction.getType());
    if (isa<FPTruncInst>(instruction)) return to_half(narrow_for_half(builder_, instruction.getOperand(0)));
    return is_right_in_float(instruction) ? compute_in_float(instruction) : nullptr;
  }

  Value* move_as_integers(Instruction& move) {
    Instruction* copy = move.clone();
    copy->clearSubclassOptionalData();
    for (Use& operand : copy->operands())
      if (is_half(operand)) operand.set(as_bits(operand));
    if (is_half(copy)) copy->mutateType(move.getType()->getWithNewType(builder_.getInt16Ty()));
    builder_.Insert(copy);
    Value* twin = has_conversions_ ? nullptr : float_twin(move);
    if (isa<PHINode>(move)) builder_.SetInsertPoint(move.getParent()->getFirstInsertionPt());
    Value* result = builder_.CreateBitCast(copy, move.getType());
    if (twin != nullptr) floats_[result] = twin;
    return result;
  }

  // Where conversions are slow, a sum stays a float from one round of a loop to the next.
  Value* float_twin(Instruction& move) {
    auto* phi = dyn_cast<PHINode>(&move);
    if (phi == nullptr) return nullptr;
    Type* type = phi->getType()->getWithNewType(builder_.getFloatTy());
    return float_phis_.emplace_back(phi, builder_.CreatePHI(type, phi->getNumIncomingValues())).second;
  }

  Value* change_sign(Instruction& instruction) {
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    const Intrinsic::ID intrinsic = call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
    const auto operand = [&](unsigned index) { return as_bits(instruction.getOperand(index)); };
    Value* bits = nullptr;
    if (instruction.getOpcode() == Instruction::FNeg) {
      bits = builder_.CreateXor(operand(0), sign_mask);
    } else if (intrinsic == Intrinsic::fabs || intrinsic == Intrinsic::copysign) {
      bits = builder_.CreateAnd(operand(0), magnitude_mask);
      if (intrinsic == Intrinsic::copysign)
        bits = builder_.CreateOr(bits, builder_.CreateAnd(operand(1), sign_mask));
    }
    return bits != nullptr ? builder_.CreateBitCast(bits, instruction.getType()) : nullptr;
  }

  Value* compute_in_float(Instruction& instruction) {
    Type* type = instruction.getType();
    if (is_half(&instruction)) type = type->getWithNewType(builder_.getFloatTy());
    Value* result = nullptr;
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
      SmallVector<Value*> arguments;
      for (Value* argument : call->args()) arguments.push_back(as_float(argument));
      result = builder_.CreateIntrinsic(type, call->getIntrinsicID(), arguments, call);
    } else {
      Instruction* copy = instruction.clone();
      copy->mutateType(type);
      for (Use& operand : copy->operands()) operand.set(as_float(operand));
      result = builder_.Insert(copy);
    }
    return is_half(&instruction) ? to_half(result) : result;
  }

  Value* to_half(Value* single) {
    if (has_conversions_)
      return builder_.CreateFPTrunc(single, single->getType()->getWithNewType(builder_.getHalfTy()));
    Value* half = soft_float_to_half(builder_, single);
    floats_[half] = soft_round_like_half(builder_, single);
    return half;
  }

  Value* as_bits(Value* half) {
    return once(bits_, half, [&] { return bits_of(builder_, half); });
  }

  Value* as_float(Value* value) {
    if (!is_half(value)) return value;
    return once(floats_, value, [&] {
      return has_conversions_ ? half_to_float(builder_, value) : soft_half_to_float(builder_, value);
    });
  }

  // Converts a value where it is defined, and so outside the loops that only use it.
  Value* once(DenseMap<Value*, Value*>& known, Value* value, function_ref<Value*()> convert) {
    Value*& converted = known[value];
    if (converted != nullptr) return converted;
    const Builder::InsertPointGuard guard(builder_);
    if (auto* definition = dyn_cast<Instruction>(value)) {
      builder_.SetInsertPoint(isa<PHINode>(definition) ? definition->getParent()->getFirstInsertionPt()
                                                       : std::next(definition->getIterator()));
    } else {
      builder_.SetInsertPointPastAllocas(&function_);
    }
    converted = convert();
    return converted;
  }

  Function& function_;
  Builder builder_;
  bool has_conversions_;
  DenseMap<Value*, Value*> bits_;
  DenseMap<Value*, Value*> floats_;
  SmallVector<std::pair<PHINode*, PHINode*>> float_phis_;
};

}  // namespace

void lower_half_to_conversions(Function& function) { Lowering(function, true).run(); }

void lower_half(Function& function, const TargetMachine& machine) {
  const auto has = [&](StringRef feature) { return machine.getMCSubtargetInfo()->checkFeatures(feature); };
  const Triple& triple = machine.getTargetTriple();
  if (triple.isAArch64() && has("+fullfp16")) return;
  // LLVM uses ARMv7's conversions only one lane at a time.
  Lowering(function, triple.isAArch64() || (triple.isX86() && has("+f16c"))).run();
}

}  // namespace tandem::compiler
