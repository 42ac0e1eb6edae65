#include "compiler/rtl/source_hash.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/InterleavedRange.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace tandem::rtl {
namespace {

bool is_hint(const Instruction& instruction) { return isa<LifetimeIntrinsic>(instruction); }

// Spells everything in words, since LLVM's numbers change between its versions.
class Speller {
 public:
  std::string spell(const Function& kernel, const KernelInfo& info) {
    for (const ArgumentInfo& argument : info.arguments) {
      out_ << "argument " << (argument.kind == ArgumentKind::value ? argument.size : 0) << ' ';
    }
    for (const uint32_t size : info.required_group_size) out_ << size << ' ';
    globals_.insert(&kernel);
    for (size_t next = 0; next < globals_.size(); ++next) define(*globals_[next]);
    return text_;
  }

 private:
  void define(const GlobalValue& global) {
    out_ << "\ndefine ";
    type(global.getType());
    type(global.getValueType());
    if (global.isDeclaration()) {
      out_ << global.getName();
    } else if (const auto* variable = dyn_cast<GlobalVariable>(&global)) {
      value(variable->getInitializer());
    } else if (const auto* function = dyn_cast<Function>(&global)) {
      body(*function);
    }
  }

  void body(const Function& function) {
    numbers_.clear();
    for (const Argument& argument : function.args()) {
      numbers_.try_emplace(&argument, numbers_.size());
      if (argument.hasByValAttr()) type(argument.getParamByValType());
    }
    for (const BasicBlock& block : function) {
      numbers_.try_emplace(&block, numbers_.size());
      for (const Instruction& each : block) {
        if (!is_hint(each)) numbers_.try_emplace(&each, numbers_.size());
      }
    }
    for (const Instruction& each : instructions(function)) {
      if (!is_hint(each)) operation(cast<Operator>(each));
    }
  }

  void operation(const Operator& each) {
    out_ << '(' << Instruction::getOpcodeName(each.getOpcode()) << ' ';
    type(each.getType());
    for (const Value* operand : each.operand_values()) value(operand);
    const auto list = [&](const auto& items) { out_ << interleaved(items, " ") << ' '; };
    if (const auto* step = dyn_cast<GEPOperator>(&each)) type(step->getSourceElementType());
    if (const auto* variable = dyn_cast<AllocaInst>(&each)) type(variable->getAllocatedType());
    if (const auto* test = dyn_cast<CmpInst>(&each)) out_ << CmpInst::getPredicateName(test->getPredicate());
    if (const auto* update = dyn_cast<AtomicRMWInst>(&each))
      out_ << AtomicRMWInst::getOperationName(update->getOperation());
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&each)) list(shuffle->getShuffleMask());
    if (const auto* part = dyn_cast<ExtractValueInst>(&each)) list(part->getIndices());
    if (const auto* part = dyn_cast<InsertValueInst>(&each)) list(part->getIndices());
    if (const auto* phi = dyn_cast<PHINode>(&each)) {
      for (const BasicBlock* from : phi->blocks()) value(from);
    }
    if (const auto* choice = dyn_cast<SwitchInst>(&each)) {
      for (const auto& option : choice->cases()) value(option.getCaseValue());
    }
    if (const auto* instruction = dyn_cast<Instruction>(&each)) {
      out_ << (instruction->isVolatile() ? "volatile" : "") << (instruction->isAtomic() ? "atomic" : "");
    }
    out_ << ") ";
  }

  void value(const Value* each) {
    if (const auto known = numbers_.find(each); known != numbers_.end()) {
      out_ << '%' << known->second << ' ';
    } else if (const auto* global = dyn_cast<GlobalValue>(each)) {
      globals_.insert(global);
      out_ << '@' << find(globals_, global) - globals_.begin() << ' ';
    } else if (const auto* constant = dyn_cast<Constant>(each)) {
      type(constant->getType());
      literal(*constant);
    }
  }

  void literal(const Constant& constant) {
    if (isa<ConstantExpr>(constant)) return operation(cast<Operator>(constant));
    if (constant.isNullValue() || isa<UndefValue>(constant)) {
      out_ << "0 ";
    } else if (!constant.getType()->isVectorTy() && !constant.getType()->isAggregateType()) {
      const auto* real = dyn_cast<ConstantFP>(&constant);
      out_ << toString(real ? real->getValue().bitcastToAPInt() : constant.getUniqueInteger(), 10, false)
           << ' ';
    } else {
      for (unsigned i = 0; const Constant* element = constant.getAggregateElement(i); ++i) value(element);
    }
  }

  void type(const Type* each) {
    if (each->isPointerTy()) out_ << "pointer" << each->getPointerAddressSpace();
    if (each->isArrayTy()) out_ << "array" << each->getArrayNumElements();
    if (const auto* vector = dyn_cast<FixedVectorType>(each)) out_ << "vector" << vector->getNumElements();
    if (const auto* record = dyn_cast<StructType>(each)) out_ << (record->isPacked() ? "packed" : "struct");
    if (each->isIntegerTy() || each->isFloatingPointTy())
      out_ << (each->isIntegerTy() ? 'i' : 'f') << each->getScalarSizeInBits();
    out_ << '<';
    for (const Type* part : each->subtypes()) type(part);
    out_ << "> ";
  }

  std::string text_;
  raw_string_ostream out_{text_};
  SetVector<const GlobalValue*> globals_;
  DenseMap<const Value*, unsigned> numbers_;
};

}  // namespace

std::string source_hash(const Function& kernel, const KernelInfo& info) {
  const XXH128_hash_t hash = xxh3_128bits(arrayRefFromStringRef(Speller().spell(kernel, info)));
  return "2:" + utohexstr(hash.high64, true, 16) + utohexstr(hash.low64, true, 16);
}

}  // namespace tandem::rtl
