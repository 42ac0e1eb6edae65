#include "compiler/passes/defined_behaviour.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr StringLiteral cover_name = "tandem.cover";

AttributeList without_claims(AttributeList attributes, unsigned parameters, LLVMContext& context) {
  AttributeMask claims = AttributeFuncs::getUBImplyingAttributes();
  claims.addAttribute(Attribute::NoFPClass).addAttribute(Attribute::Range).addAttribute(Attribute::NonNull);
  for (unsigned index = 0; index < parameters; ++index)
    attributes = attributes.removeParamAttributes(context, index, claims);
  return attributes.removeRetAttributes(context, claims);
}

void keep_below(Use& operand, unsigned limit) {
  auto* user = cast<Instruction>(operand.getUser());
  if (computeKnownBits(operand, user->getDataLayout()).getMaxValue().ult(limit)) return;
  operand.set(IRBuilder<>(user).CreateURem(operand, ConstantInt::get(operand->getType(), limit)));
}

void freeze(Instruction& instruction) {
  if (all_of(instruction.users(), IsaPred<FreezeInst>)) return;
  Value* frozen = IRBuilder<>(instruction.getNextNode()).CreateFreeze(&instruction);
  instruction.replaceUsesWithIf(frozen, [&](const Use& use) { return use.getUser() != frozen; });
}

void define(Instruction& instruction) {
  instruction.dropPoisonGeneratingAnnotations();
  instruction.setMetadata(LLVMContext::MD_noundef, nullptr);
  if (instruction.isShift())
    keep_below(instruction.getOperandUse(1), instruction.getType()->getScalarSizeInBits());
  if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
    keep_below(instruction.getOperandUse(instruction.getNumOperands() - 1),
               cast<FixedVectorType>(instruction.getOperand(0)->getType())->getNumElements());
  }
  if (isa<FPToSIInst, FPToUIInst>(instruction)) freeze(instruction);
  auto* call = dyn_cast<CallInst>(&instruction);
  if (!call) return;
  call->setAttributes(without_claims(call->getAttributes(), call->arg_size(), call->getContext()));
  // Their second argument asks for poison at zero, or at the lowest integer.
  if (is_contained({Intrinsic::ctlz, Intrinsic::cttz, Intrinsic::abs}, call->getIntrinsicID()))
    call->setArgOperand(1, ConstantInt::getFalse(call->getContext()));
  const bool is_hint =
      is_contained({Intrinsic::expect, Intrinsic::expect_with_probability}, call->getIntrinsicID());
  if (is_hint) call->replaceAllUsesWith(call->getArgOperand(0));
  // Outside its scope, a variable would be undefined again.
  if (is_hint || isa<LifetimeIntrinsic>(call)) call->eraseFromParent();
}

Constant* zeroed(Constant* constant) {
  if (isa<UndefValue>(constant)) return Constant::getNullValue(constant->getType());
  if (!isa<ConstantAggregate>(constant)) return constant;
  const auto parts =
      map_to_vector(constant->operand_values(), [](Value* part) { return zeroed(cast<Constant>(part)); });
  if (auto* record = dyn_cast<StructType>(constant->getType())) return ConstantStruct::get(record, parts);
  if (auto* array = dyn_cast<ArrayType>(constant->getType())) return ConstantArray::get(array, parts);
  return ConstantVector::get(parts);
}

// Vectors are built from poison that no result contains.
bool is_placeholder(const Use& operand) {
  if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(operand.getUser())) {
    const unsigned count = cast<FixedVectorType>(operand->getType())->getNumElements();
    return none_of(shuffle->getShuffleMask(),
                   [&](int pick) { return pick / count == operand.getOperandNo(); });
  }
  return isa<InsertElementInst>(operand.getUser()) && operand.getOperandNo() == 0 &&
         isa<PoisonValue>(operand);
}

// LLVM replaces one that is only a copy of a constant by that constant, which a cover would prevent.
bool is_written_whole(const AllocaInst& variable) {
  const std::optional<TypeSize> size = variable.getAllocationSize(variable.getDataLayout());
  return size && any_of(variable.users(), [&](const User* user) {
           const auto* fill = dyn_cast<MemIntrinsic>(user);
           return fill && fill->getRawDest() == &variable && fill->getLengthInBytes() &&
                  fill->getLengthInBytes()->uge(*size);
         });
}

Function* declare_cover(Module& module) {
  if (Function* known = module.getFunction(cover_name)) return known;
  LLVMContext& context = module.getContext();
  Function* cover =
      Function::Create(FunctionType::get(Type::getVoidTy(context), PointerType::get(context, 0), false),
                       Function::ExternalLinkage, cover_name, module);
  cover->setMemoryEffects(MemoryEffects::argMemOnly(ModRefInfo::Mod));
  cover->addParamAttr(0, Attribute::getWithCaptureInfo(context, CaptureInfo::none()));
  cover->setDoesNotThrow();
  cover->setWillReturn();
  return cover;
}

}  // namespace

void define_behaviour(Module& module) {
  for (GlobalVariable& variable : module.globals())
    if (variable.isConstant() && variable.hasInitializer())
      variable.setInitializer(zeroed(variable.getInitializer()));
  for (Function& function : module) {
    if (function.isIntrinsic()) continue;
    function.setAttributes(
        without_claims(function.getAttributes(), function.arg_size(), module.getContext()));
    zero_undefined_operands(function);
    for (Instruction& instruction : make_early_inc_range(instructions(function))) define(instruction);
  }
}

void zero_undefined_operands(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction))
      shuffle->setShuffleMask(
          map_to_vector<16>(shuffle->getShuffleMask(), [](int pick) { return std::max(pick, 0); }));
    for (Use& operand : instruction.operands())
      if (isa<UndefValue, ConstantAggregate>(operand) && !is_placeholder(operand))
        operand.set(zeroed(cast<Constant>(operand)));
  }
}

void cover_variables(Function& function) {
  for (Instruction& instruction : function.getEntryBlock())
    if (auto* variable = dyn_cast<AllocaInst>(&instruction); variable && !is_written_whole(*variable))
      IRBuilder<>(variable->getNextNode()).CreateCall(declare_cover(*function.getParent()), variable);
}

void uncover_variables(Function& function) {
  Function* cover = function.getParent()->getFunction(cover_name);
  if (!cover) return;
  for (User* call : make_early_inc_range(cover->users()))
    if (cast<Instruction>(call)->getFunction() == &function) cast<Instruction>(call)->eraseFromParent();
}

}  // namespace tandem::compiler
