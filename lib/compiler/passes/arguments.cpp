#include "compiler/passes/arguments.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/address.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/passes/calls.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

bool points_into_block(const ArgumentInfo& argument, const Type* type) {
  return type->isPointerTy() &&
         (argument.kind == ArgumentKind::image || argument.kind == ArgumentKind::value);
}

}  // namespace

void describe_parameters(Function& kernel, const KernelInfo& info, const cpu::Variant& variant) {
  const AttributeList declared = kernel.getAttributes();
  kernel.setAttributes({});
  const std::vector<size_t> offsets = cpu::argument_offsets(info.arguments);
  LLVMContext& context = kernel.getContext();
  for (auto [index, parameter, argument] : enumerate(kernel.args(), info.arguments)) {
    parameter.addAttr(Attribute::NoUndef);
    if (!parameter.getType()->isPointerTy()) continue;
    parameter.addAttr(Attribute::get(context, argument_attribute));
    const bool is_local = argument.kind == ArgumentKind::local_pointer;
    const bool is_in_block = points_into_block(argument, parameter.getType());
    if (is_in_block || is_local || variant.compact || variant.knows(cpu::small_argument(index)))
      parameter.addAttr(Attribute::get(context, small_attribute));
    if (is_in_block || is_local || variant.disjoint || variant.knows(cpu::distinct_argument(index)))
      parameter.addAttr(Attribute::get(context, distinct_attribute));
    if (!is_in_block) continue;
    parameter.addAttr(Attribute::NoAlias);
    parameter.addAttr(Attribute::ReadOnly);
    parameter.addAttr(Attribute::getWithDereferenceableBytes(context, offsets[index + 1] - offsets[index]));
    if (Type* type = declared.getParamByValType(index)) {
      const Align align = declared.getParamAlignment(index).valueOrOne();
      copy_by_value(parameter, type, align);
      // With that, InstCombine removes the copy again if the kernel only reads it.
      parameter.addAttr(Attribute::getWithAlignment(context, align));
    }
  }
}

void for_each_argument_integer(Function& kernel, const KernelInfo& info,
                               function_ref<void(Value&, size_t, ArgumentKind)> visit) {
  const std::vector<size_t> offsets = cpu::argument_offsets(info.arguments);
  const auto offer = [&](Value& value, const Argument& parameter, uint64_t at) {
    const ArgumentInfo& argument = info.arguments[parameter.getArgNo()];
    const uint64_t bytes = value.getType()->isIntegerTy() ? value.getType()->getIntegerBitWidth() / 8 : 0;
    const bool is_inside =
        argument.kind != ArgumentKind::value || (at < argument.size && bytes <= argument.size - at);
    if ((bytes == 4 || bytes == 8) && is_inside)
      visit(value, offsets[parameter.getArgNo()] + at, argument.kind);
  };
  for (Argument& parameter : kernel.args()) offer(parameter, parameter, 0);
  for (Instruction& instruction : instructions(kernel)) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (!load) continue;
    const Address address = decompose(load->getPointerOperand(), kernel.getDataLayout());
    const auto* parameter = dyn_cast<Argument>(address.base);
    if (parameter && points_into_block(info.arguments[parameter->getArgNo()], parameter->getType()))
      offer(*load, *parameter, address.displacement);
  }
}

void fold_known_words(Function& kernel, const KernelInfo& info, const cpu::Variant& variant) {
  if (variant.known_words.empty()) return;
  for_each_argument_integer(kernel, info, [&](Value& integer, size_t offset, ArgumentKind) {
    uint64_t value = 0;
    for (unsigned bit = 0; bit < integer.getType()->getIntegerBitWidth(); bit += 32) {
      const auto word = std::ranges::find(variant.known_words, offset + bit / 8, &cpu::KnownWord::offset);
      if (word == variant.known_words.end()) return;
      value |= uint64_t{word->value} << bit;
    }
    integer.replaceAllUsesWith(ConstantInt::get(integer.getType(), value));
  });
}

SmallVector<Value*> load_arguments(IRBuilder<>& builder, Value* block, Value* local_memory,
                                   const Function& region, const KernelInfo& info) {
  const std::vector<size_t> offsets = cpu::argument_offsets(info.arguments);
  SmallVector<Value*> values;
  for (auto [argument, parameter, offset] : zip(info.arguments, region.args(), offsets)) {
    Type* type = parameter.getType();
    Value* address = displaced(builder, block, offset);
    if (points_into_block(argument, type))
      values.push_back(builder.CreateAddrSpaceCast(address, type));
    else if (argument.kind == ArgumentKind::local_pointer)
      values.push_back(builder.CreatePtrAdd(local_memory, builder.CreateLoad(word_type(builder), address)));
    else
      values.push_back(builder.CreateAlignedLoad(type, address, Align(8)));
  }
  return values;
}

}  // namespace tandem::compiler
