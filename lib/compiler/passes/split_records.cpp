#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

class Fields {
 public:
  Value* of(Value* record, unsigned index) {
    if (auto* constant = dyn_cast<Constant>(record)) return constant->getAggregateElement(index);
    if (Value* known = fields_.lookup({record, index})) return known;
    auto* source = dyn_cast<Instruction>(record);
    if (!source)
      return IRBuilder<>(&cast<Argument>(record)->getParent()->front().front())
          .CreateExtractValue(record, index);
    if (auto* insert = dyn_cast<InsertValueInst>(source); insert && insert->getNumIndices() == 1)
      return insert->getIndices()[0] == index ? insert->getInsertedValueOperand()
                                              : of(insert->getAggregateOperand(), index);
    IRBuilder<> builder(source);
    if (auto* phi = dyn_cast<PHINode>(source)) {
      PHINode* field = builder.CreatePHI(ExtractValueInst::getIndexedType(phi->getType(), index), 2);
      fields_[{record, index}] = field;
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        field->addIncoming(of(value, index), block);
      return field;
    }
    builder.SetInsertPoint(source->getNextNode());
    auto* choice = dyn_cast<SelectInst>(source);
    Value* field = choice ? builder.CreateSelect(choice->getCondition(), of(choice->getTrueValue(), index),
                                                 of(choice->getFalseValue(), index))
                          : builder.CreateExtractValue(record, index);
    return fields_[{record, index}] = field;
  }

 private:
  DenseMap<std::pair<Value*, unsigned>, Value*> fields_;
};

void rebuild_result(Function& function) {
  normalize_flow(function);
  for (BasicBlock& block : function) {
    auto* end = dyn_cast<ReturnInst>(block.getTerminator());
    if (!end) continue;
    IRBuilder<> builder(end);
    Value* result = PoisonValue::get(function.getReturnType());
    for (unsigned index = 0; index < function.getReturnType()->getStructNumElements(); ++index)
      result =
          builder.CreateInsertValue(result, builder.CreateExtractValue(end->getReturnValue(), index), index);
    end->setOperand(0, result);
  }
}

}  // namespace

void split_records(Function& function) {
  if (function.getReturnType()->isStructTy()) rebuild_result(function);
  SmallVector<ExtractValueInst*> reads;
  for (Instruction& instruction : instructions(function))
    if (auto* read = dyn_cast<ExtractValueInst>(&instruction); read && read->getNumIndices() == 1)
      reads.push_back(read);
  if (reads.empty()) return;
  Fields fields;
  for (ExtractValueInst* read : reads)
    read->replaceAllUsesWith(fields.of(read->getAggregateOperand(), read->getIndices()[0]));
  run_llvm_passes(function, "adce");
}

}  // namespace tandem::compiler
