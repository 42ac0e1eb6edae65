#include "compiler/ir/primitives.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "binary/cpu_abi.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr StringLiteral prefix = "tandem.";
constexpr StringLiteral names[] = {
    "",     "local_id",       "global_id",         "group_word", "local_memory", "arena",   "frame",
    "slot", "slot_count",     "active_lanes",      "offset",     "idle_from",    "barrier", "yield",
    "meet", "sub_group_lane", "sub_group_barrier", "ballot",     "shuffle",      "reduce",  "scan"};

void set_attributes(Function& declaration, Primitive primitive) {
  declaration.setDoesNotThrow();
  declaration.setWillReturn();
  if (is_stop(primitive)) {
    // All items of a group must meet at the same call, so no pass may copy one.
    declaration.setConvergent();
    declaration.setCannotDuplicate();
    return;
  }
  if (is_collective(primitive)) {
    // The result depends on who else is there, so no pass may move, merge or drop a call.
    declaration.setConvergent();
    declaration.addFnAttr(Attribute::NoMerge);
    if (primitive != Primitive::sub_group_barrier) declaration.setOnlyAccessesInaccessibleMemory();
    return;
  }
  declaration.setDoesNotAccessMemory();
  // Two calls merged into one would choose the dimension or the word at run time.
  if (primitive <= Primitive::group_word) declaration.addFnAttr(Attribute::NoMerge);
  declaration.setSpeculatable();
  if (primitive != Primitive::offset) declaration.addRetAttr(Attribute::NoUndef);
}

}  // namespace

Primitive primitive_of(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || callee->isIntrinsic()) return Primitive::none;
  StringRef name = callee->getName();
  if (!name.consume_front(prefix)) return Primitive::none;
  const auto* found = find(names, name.split('.').first);
  return found == std::end(names) ? Primitive::none : static_cast<Primitive>(found - names);
}

unsigned primitive_argument(const Value* call) {
  return cast<ConstantInt>(cast<CallInst>(call)->getArgOperand(0))->getZExtValue();
}

CallInst* call_primitive(IRBuilderBase& builder, Primitive primitive, Type* result,
                         ArrayRef<Value*> arguments) {
  Module& module = *builder.GetInsertBlock()->getModule();
  std::string name = (prefix + names[static_cast<size_t>(primitive)]).str();
  if (primitive >= Primitive::shuffle) raw_string_ostream(name) << '.' << *result;
  Function* callee = module.getFunction(name);
  if (!callee) {
    SmallVector<Type*> parameters;
    for (Value* argument : arguments) parameters.push_back(argument->getType());
    callee = Function::Create(FunctionType::get(result, parameters, false), Function::ExternalLinkage, name,
                              module);
    set_attributes(*callee, primitive);
  }
  return builder.CreateCall(callee, arguments);
}

void add_stop_before(Instruction& instruction, Primitive stop) {
  const Instruction* previous = instruction.getPrevNode();
  if (primitive_of(&instruction) == stop || (previous && primitive_of(previous) == stop)) return;
  IRBuilder<> builder(&instruction);
  call_primitive(builder, stop, builder.getVoidTy());
}

CallInst* group_word(IRBuilderBase& builder, size_t field, unsigned dimension) {
  return call_primitive(builder, Primitive::group_word, word_type(builder),
                        builder.getInt32(field / sizeof(size_t) + dimension));
}

bool names_the_group(const Instruction& instruction) {
  if (primitive_of(&instruction) != Primitive::group_word) return false;
  constexpr size_t first = offsetof(cpu::WorkGroup, id) / sizeof(size_t);
  return primitive_argument(&instruction) >= first && primitive_argument(&instruction) < first + 3;
}

Value* load_group_field(IRBuilderBase& builder, Value* group, Type* type, size_t field, unsigned dimension) {
  return builder.CreateLoad(
      type, builder.CreateConstGEP1_64(word_type(builder), group, field / sizeof(size_t) + dimension));
}

SmallVector<CallInst*> calls_of(Function& function, Primitive primitive) {
  return calls_where(function, [&](Primitive each) { return each == primitive; });
}

SmallVector<CallInst*> calls_where(Function& function, function_ref<bool(Primitive)> is_wanted) {
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function))
    if (is_wanted(primitive_of(&instruction))) calls.push_back(cast<CallInst>(&instruction));
  return calls;
}

SmallVector<unsigned, 3> dimensions_used(Function& function) {
  SmallVector<unsigned, 3> dimensions;
  for (Primitive id : {Primitive::local_id, Primitive::global_id})
    for (const CallInst* call : calls_of(function, id)) dimensions.push_back(primitive_argument(call));
  if (!calls_of(function, Primitive::sub_group_lane).empty()) dimensions.push_back(0);
  sort(dimensions);
  dimensions.erase(unique(dimensions), dimensions.end());
  return dimensions;
}

Value* indexed(IRBuilderBase& builder, Value* root, Value* index, uint64_t scale) {
  Value* step = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), scale), root,
                                  call_primitive(builder, Primitive::offset, word_type(builder), index));
  cast<Instruction>(step)->setMetadata(narrowed_metadata, MDNode::get(builder.getContext(), {}));
  return step;
}

Value* displaced(IRBuilderBase& builder, Value* pointer, int64_t bytes) {
  if (bytes == 0) return pointer;
  return builder.CreatePtrAdd(pointer, ConstantInt::getSigned(word_type(builder), bytes, true));
}

IntegerType* word_type(const IRBuilderBase& builder) {
  return builder.GetInsertBlock()->getDataLayout().getIntPtrType(builder.getContext());
}

}  // namespace tandem::compiler
