// A target's data layout may align vectors less than OpenCL C does, which would move the fields of structs.
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/passes/legalise.hpp"

namespace tandem::compiler {
namespace {

// Scalars, vectors and arrays of them have the same size everywhere.
bool has_fixed_layout(llvm::Type* type) {
  if (!type->isAggregateType()) return true;
  while (type->isArrayTy()) type = type->getArrayElementType();
  return !type->isStructTy() && !type->isTargetExtTy();
}

class LayoutRewriter {
 public:
  explicit LayoutRewriter(llvm::Module& module)
      : layout_(module.getDataLayout()), context_(module.getContext()) {}

  void rewrite(llvm::GlobalVariable& variable) {
    llvm::Type* type = variable.getValueType();
    if (!type->isSized()) return;
    if (!variable.getAlign()) variable.setAlignment(layout_.getABITypeAlign(type));
    const bool defined = variable.hasInitializer();
    variable.replaceInitializer(
        rewritten(defined ? variable.getInitializer() : llvm::PoisonValue::get(type)));
    if (!defined) variable.setInitializer(nullptr);
  }

  void rewrite(llvm::Function& function) {
    function.setAttributes(rewritten(function.getAttributes(), function.arg_size()));
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
      for (llvm::Use& operand : instruction.operands()) {
        if (llvm::isa<llvm::ConstantExpr, llvm::ConstantVector>(operand)) {
          operand.set(rewritten(llvm::cast<llvm::Constant>(operand)));
        }
      }
      if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
        use_byte_offset(*address);
      } else if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        if (!has_fixed_layout(slot->getAllocatedType()))
          slot->setAllocatedType(bytes_of(slot->getAllocatedType()));
      } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        call->setAttributes(rewritten(call->getAttributes(), call->arg_size()));
      }
    }
  }

 private:
  llvm::Type* bytes(uint64_t count) { return llvm::ArrayType::get(llvm::Type::getInt8Ty(context_), count); }
  llvm::Type* bytes_of(llvm::Type* type) { return bytes(layout_.getTypeAllocSize(type)); }

  void use_byte_offset(llvm::GetElementPtrInst& address) {
    if (address.getSourceElementType()->isIntegerTy(8)) return;
    llvm::IRBuilder<> builder(&address);
    llvm::Value* offset = llvm::emitGEPOffset(&builder, layout_, &address);
    address.replaceAllUsesWith(
        builder.CreatePtrAdd(address.getPointerOperand(), offset, "", address.getNoWrapFlags()));
    address.eraseFromParent();
  }

  llvm::AttributeList rewritten(llvm::AttributeList attributes, unsigned parameters) {
    for (unsigned index = 0; index < parameters; ++index) {
      for (const auto kind : {llvm::Attribute::ByVal, llvm::Attribute::StructRet}) {
        if (!attributes.hasParamAttr(index, kind)) continue;
        llvm::Type* type = attributes.getParamAttr(index, kind).getValueAsType();
        llvm::AttrBuilder changes(context_);
        changes.addTypeAttr(kind, bytes_of(type));
        changes.addAlignmentAttr(attributes.getParamAlignment(index).value_or(layout_.getABITypeAlign(type)));
        attributes = attributes.addParamAttributes(context_, index, changes);
      }
    }
    return attributes;
  }

  uint64_t padding_after(llvm::StructType* type, unsigned field) const {
    const llvm::StructLayout& fields = *layout_.getStructLayout(type);
    const uint64_t next =
        field + 1 < type->getNumElements() ? fields.getElementOffset(field + 1) : fields.getSizeInBytes();
    return next - fields.getElementOffset(field) - layout_.getTypeAllocSize(type->getElementType(field));
  }

  // With packed structs that hold their padding.
  llvm::Type* rewritten(llvm::Type* type) {
    if (type->isArrayTy()) {
      return llvm::ArrayType::get(rewritten(type->getArrayElementType()), type->getArrayNumElements());
    }
    auto* record = llvm::dyn_cast<llvm::StructType>(type);
    if (!record) return type;
    llvm::SmallVector<llvm::Type*> fields;
    for (unsigned index = 0; index < record->getNumElements(); ++index) {
      fields.push_back(rewritten(record->getElementType(index)));
      if (const uint64_t padding = padding_after(record, index)) fields.push_back(bytes(padding));
    }
    return llvm::StructType::get(context_, fields, /*isPacked=*/true);
  }

  llvm::Constant* rewritten(llvm::Constant* constant) {
    if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(constant))
      return rewritten_expression(expression);
    llvm::Type* type = rewritten(constant->getType());
    if (!llvm::isa<llvm::ConstantAggregate>(constant)) {
      if (type == constant->getType()) return constant;
      return constant->isNullValue() ? llvm::Constant::getNullValue(type) : llvm::UndefValue::get(type);
    }
    auto* record = llvm::dyn_cast<llvm::StructType>(constant->getType());
    llvm::SmallVector<llvm::Constant*> elements;
    for (unsigned index = 0; index < constant->getNumOperands(); ++index) {
      elements.push_back(rewritten(constant->getAggregateElement(index)));
      const uint64_t padding = record ? padding_after(record, index) : 0;
      if (padding) elements.push_back(llvm::Constant::getNullValue(bytes(padding)));
    }
    if (record) return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type), elements);
    if (type->isArrayTy()) return llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(type), elements);
    return llvm::ConstantVector::get(elements);
  }

  llvm::Constant* rewritten_expression(llvm::ConstantExpr* expression) {
    llvm::SmallVector<llvm::Constant*> operands;
    for (llvm::Value* operand : expression->operand_values()) {
      operands.push_back(rewritten(llvm::cast<llvm::Constant>(operand)));
    }
    if (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(expression)) {
      llvm::APInt offset(layout_.getIndexTypeSizeInBits(address->getType()), 0);
      if (address->accumulateConstantOffset(layout_, offset)) {
        return llvm::ConstantExpr::getGetElementPtr(llvm::Type::getInt8Ty(context_), operands[0],
                                                    llvm::ConstantInt::get(context_, offset),
                                                    address->getNoWrapFlags());
      }
    }
    // Null is zero in every address space, which LLVM does not assume.
    if (expression->getOpcode() == llvm::Instruction::AddrSpaceCast && operands[0]->isNullValue()) {
      return llvm::Constant::getNullValue(expression->getType());
    }
    return expression->getWithOperands(operands);
  }

  const llvm::DataLayout& layout_;
  llvm::LLVMContext& context_;
};

}  // namespace

void make_layout_explicit(llvm::Module& module) {
  LayoutRewriter rewriter(module);
  for (llvm::GlobalVariable& variable : module.globals()) rewriter.rewrite(variable);
  for (llvm::Function& function : module) rewriter.rewrite(function);
}

}  // namespace tandem::compiler
