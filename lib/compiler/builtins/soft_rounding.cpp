#include "compiler/builtins/soft_rounding.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/builtins/families.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

using builtins::bits_of;
using builtins::Builder;

bool rounds_to_integer(const IntrinsicInst& call) {
  const Type* element = call.getType()->getScalarType();
  return (element->isFloatTy() || element->isDoubleTy()) &&
         is_contained({Intrinsic::floor, Intrinsic::ceil, Intrinsic::trunc, Intrinsic::rint,
                       Intrinsic::nearbyint, Intrinsic::roundeven},
                      call.getIntrinsicID());
}

Value* rounded(Builder& builder, Intrinsic::ID kind, Value* x) {
  Type* type = x->getType();
  const bool is_float = type->getScalarType()->isFloatTy();
  // Of magnitudes. NEON would take a subnormal float for zero.
  const auto is_less = [&](Value* a, Value* b) {
    return is_float ? builder.CreateICmpSLT(bits_of(builder, a), bits_of(builder, b))
                    : builder.CreateFCmpOLT(a, b);
  };
  const auto one_if = [&](Value* condition) {
    return builder.CreateSelect(condition, ConstantFP::get(type, 1), ConstantFP::get(type, 0));
  };

  // From here on every number is an integer, so a sum with this has lost its fraction.
  Value* all_whole = ConstantFP::get(type, is_float ? 0x1p23 : 0x1p52);
  Value* magnitude = builder.CreateUnaryIntrinsic(Intrinsic::fabs, x);
  Value* whole = builder.CreateFSub(builder.CreateFAdd(magnitude, all_whole), all_whole);
  if (kind == Intrinsic::floor || kind == Intrinsic::ceil || kind == Intrinsic::trunc) {
    whole = builder.CreateFSub(whole, one_if(is_less(magnitude, whole)));
  }
  if (kind == Intrinsic::floor || kind == Intrinsic::ceil) {
    Value* is_negative = builtins::sign_bit(builder, x);
    Value* grows = kind == Intrinsic::floor ? is_negative : builder.CreateNot(is_negative);
    whole = builder.CreateFAdd(whole, one_if(builder.CreateAnd(grows, is_less(whole, magnitude))));
  }
  return builder.CreateSelect(is_less(magnitude, all_whole), builder.CreateCopySign(whole, x), x);
}

}  // namespace

void expand_rounding(Function& function, const TargetMachine& machine) {
  const Triple& triple = machine.getTargetTriple();
  if (triple.isAArch64() || (triple.isX86() && machine.getMCSubtargetInfo()->checkFeatures("+sse4.1")))
    return;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !rounds_to_integer(*call)) continue;
    Builder builder(call);
    call->replaceAllUsesWith(rounded(builder, call->getIntrinsicID(), call->getArgOperand(0)));
    call->eraseFromParent();
  }
}

}  // namespace tandem::compiler
