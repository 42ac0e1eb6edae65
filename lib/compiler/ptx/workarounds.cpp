// Forms of IR from which LLVM's code generator or NVIDIA's assembler would make wrong code.
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/program.hpp"
#include "compiler/ptx/steps.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler::gpu {
namespace {

// The assembler takes the result of `abs` for positive, even that of the smallest number.
void avoid_abs(Function& function) {
  constexpr std::pair<unsigned, Intrinsic::ID> distances[] = {
      {16, Intrinsic::nvvm_sad_s}, {32, Intrinsic::nvvm_sad_i}, {64, Intrinsic::nvvm_sad_ll}};
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    Value* number = nullptr;
    if (!match(&instruction, m_Intrinsic<Intrinsic::abs>(m_Value(number), m_Zero()))) continue;
    const auto* distance = std::ranges::find(distances, number->getType()->getScalarSizeInBits(),
                                             [](auto each) { return each.first; });
    if (distance == std::end(distances)) continue;
    IRBuilder<> builder(&instruction);
    Value* zero = Constant::getNullValue(number->getType());
    instruction.replaceAllUsesWith(for_each_component(builder, distance->second, {number, zero, zero}));
    instruction.eraseFromParent();
  }
}

// LLVM turns a choice between two parameters into a load from a chosen address, which only a kernel's have.
void freeze_parameters(Function& function) {
  if (function.getCallingConv() == CallingConv::PTX_Kernel) return;
  IRBuilder<> builder(&function.front(), function.front().getFirstNonPHIOrDbgOrAlloca());
  for (Argument& parameter : function.args()) {
    if (parameter.hasByValAttr()) continue;
    function.removeParamAttrs(parameter.getArgNo(), AttributeFuncs::getUBImplyingAttributes());
    Value* frozen = builder.CreateFreeze(&parameter);
    parameter.replaceUsesWithIf(frozen, [&](const Use& use) { return use.getUser() != frozen; });
  }
}

bool has_padded_vector(Type* type, const DataLayout& layout) {
  if (type->isVectorTy()) return layout.getTypeStoreSize(type) != layout.getTypeAllocSize(type);
  return any_of(type->subtypes(), [&](Type* part) { return has_padded_vector(part, layout); });
}

// LLVM leaves out the padding of a vector of three, so that all after it moves.
Constant* with_padding(Constant* value, const DataLayout& layout) {
  Type* type = value->getType();
  if (!has_padded_vector(type, layout)) return value;
  SmallVector<Constant*> parts;
  uint64_t end = 0;
  const auto pad_to = [&](uint64_t offset) {
    if (offset > end)
      parts.push_back(
          Constant::getNullValue(ArrayType::get(Type::getInt8Ty(type->getContext()), offset - end)));
  };
  auto* record = dyn_cast<StructType>(type);
  for (unsigned index = 0; !value->isNullValue() && value->getAggregateElement(index); ++index) {
    Constant* part = value->getAggregateElement(index);
    const uint64_t offset = record ? layout.getStructLayout(record)->getElementOffset(index) : end;
    pad_to(offset);
    parts.push_back(with_padding(part, layout));
    end = offset + layout.getTypeAllocSize(part->getType());
  }
  pad_to(layout.getTypeAllocSize(type));
  return ConstantStruct::getAnon(parts, /*Packed=*/true);
}

// NVIDIA's driver aligns a variable to no more than this.
constexpr uint64_t loaded_alignment = 256;

// The variable becomes a row of copies, an odd number of those units apart. Exactly one is then aligned, and
// the code uses only that.
void align_by_copies(GlobalVariable& variable, const DataLayout& layout) {
  const uint64_t copies = variable.getAlign()->value() / loaded_alignment;
  const uint64_t bytes = layout.getTypeAllocSize(variable.getValueType());
  const APInt units(64, divideCeil(bytes, loaded_alignment) | 1);
  const uint64_t stride = units.getZExtValue() * loaded_alignment;
  variable.setAlignment(Align(loaded_alignment));
  if (variable.hasInitializer()) {
    Type* gap = ArrayType::get(Type::getInt8Ty(variable.getContext()), stride - bytes);
    Constant* copy =
        ConstantStruct::getAnon({variable.getInitializer(), Constant::getNullValue(gap)}, /*Packed=*/true);
    variable.replaceInitializer(
        ConstantArray::get(ArrayType::get(copy->getType(), copies), SmallVector<Constant*>(copies, copy)));
  }
  replace_in_functions(variable, [&](IRBuilder<>& builder) {
    Value* address = builder.Insert(new PtrToIntInst(&variable, builder.getInt64Ty()));
    Value* missing = builder.CreateNeg(builder.CreateUDiv(address, builder.getInt64(loaded_alignment)));
    Value* index = builder.CreateAnd(
        builder.CreateMul(missing, builder.getInt(units.multiplicativeInverse())), copies - 1);
    return builder.CreatePtrAdd(&variable, builder.CreateMul(index, builder.getInt64(stride)));
  });
}

}  // namespace

void work_around_faults(llvm::Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    avoid_abs(function);
    freeze_parameters(function);
  }
  const DataLayout& layout = module.getDataLayout();
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != global_space) continue;
    variable.setAlignment(variable.getAlign().value_or(layout.getPreferredAlign(&variable)));
    if (variable.hasInitializer())
      variable.replaceInitializer(with_padding(variable.getInitializer(), layout));
    if (variable.getAlign()->value() > loaded_alignment) align_by_copies(variable, layout);
  }
}

}  // namespace tandem::compiler::gpu
