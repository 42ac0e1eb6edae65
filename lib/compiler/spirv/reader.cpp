#include "compiler/spirv/reader.hpp"

#include <llvm/IR/Module.h>

#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

constexpr unsigned max_deferred_depth = 1024;
constexpr unsigned max_address_constants = 1 << 16;  // each may be made of the last
constexpr uint64_t max_alignment = 1 << 16;

llvm::Value* checked(const Operation& operation, size_t index, bool condition, const char* expected) {
  if (!condition) refuse(spelled(operation.word(index)) + " is not " + expected);
  return operation.value(index);
}

}  // namespace

llvm::Type* Type::value_type() const {
  if (!in_register) refuse("values of the type " + spelled(declaration.result) + " are not supported");
  return in_register;
}

llvm::Type* Type::memory_type() const {
  if (!in_memory) refuse("the type " + spelled(declaration.result) + " has no size");
  return in_memory;
}

Type::Member Type::part(uint64_t index) const {
  if (index >= count)
    refuse("the type " + spelled(declaration.result) + " has no part " + std::to_string(index));
  return element ? Member{element, static_cast<unsigned>(index)} : members[index];
}

Reader::Reader(llvm::Module& module)
    : module(module),
      context(module.getContext()),
      builder(context),
      size_type(module.getDataLayout().getIntPtrType(context)) {}

const Type& Reader::type(Id id) const {
  const auto found = types.find(id);
  if (found == types.end()) refuse(spelled(id) + " is not a type");
  return found->second;
}

const Type& Reader::pointee(const Type& pointer) const {
  if (!pointer.is(spv::OpTypePointer)) refuse(spelled(pointer.declaration.result) + " is not a pointer type");
  return type(pointer.declaration.word(1));
}

const Definition& Reader::definition(Id id) {
  if (const auto found = locals_.find(id); found != locals_.end()) return found->second;
  if (const auto found = globals_.find(id); found != globals_.end()) return found->second;
  if (const auto found = deferred_.find(id); found != deferred_.end()) return compute_deferred(found->second);
  refuse(spelled(id) + " is not a value that has been defined");
}

const Definition& Reader::compute_deferred(const Instruction& instruction) {
  require(++deferred_depth_ <= max_deferred_depth, "constant expressions are nested more than 1024 deep");
  const Builder::InsertPointGuard place(builder);
  const Builder::FastMathFlagGuard flags(builder);
  builder.SetInsertPoint(prologue_);
  const Definition computed = evaluate_global(*this, instruction);
  --deferred_depth_;
  return locals_[instruction.result] = computed;
}

uint64_t Reader::constant(Id id) {
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(definition(id).value);
  if (!number) refuse(spelled(id) + " is not an integer constant");
  return number->getZExtValue();
}

llvm::Align Reader::alignment(Id id, const Type& type) {
  const Notes& notes = annotations.about(id);
  const uint64_t asked = notes.alignment_id ? constant(notes.alignment_id) : notes.alignment;
  require(asked == 0 || (llvm::isPowerOf2_64(asked) && asked <= max_alignment),
          "the alignment is not a power of two up to 65536");
  return std::max(type.alignment, llvm::MaybeAlign(asked).valueOrOne());
}

void Reader::define_global(const Instruction& instruction) {
  const Id id = instruction.result;
  require(!globals_.contains(id) && !deferred_.contains(id), "the id is defined twice");
  const Definition computed = evaluate_global(*this, instruction);
  address_constants_ += llvm::isa<llvm::ConstantExpr>(computed.value);
  require(address_constants_ <= max_address_constants,
          "more than 65536 constants are computed from addresses");
  if (llvm::isa<llvm::Constant>(computed.value)) {
    globals_[id] = computed;
  } else {
    deferred_[id] = instruction;
    locals_[id] = computed;
  }
}

void Reader::define_local(Id id, const Definition& definition) {
  require(!globals_.contains(id) && !deferred_.contains(id) && locals_.emplace(id, definition).second,
          "the id is defined twice");
}

void Reader::enter(llvm::BasicBlock* prologue) {
  locals_ = decltype(locals_)();  // clear() would go through the buckets of the largest function every time
  prologue_ = prologue;
  builder.SetInsertPoint(prologue);
}

llvm::AllocaInst* Reader::allocate(llvm::Type* type, llvm::Align alignment) {
  llvm::AllocaInst* slot = Builder(prologue_, prologue_->begin()).CreateAlloca(type);
  slot->setAlignment(alignment);
  return slot;
}

llvm::BasicBlock* Reader::new_block() {
  return llvm::BasicBlock::Create(context, "", prologue_->getParent());
}

Operation Operation::without(size_t operands, spv::Op code) const {
  return {reader, {code, instruction.type, instruction.result, instruction.words_from(operands)}};
}

llvm::Value* Operation::value(size_t index, llvm::Type* type) const {
  return checked(*this, index, value(index)->getType() == type, "of the type that the instruction needs");
}

llvm::Value* Operation::pointer(size_t index) const {
  return checked(*this, index, operand(index).type->is(spv::OpTypePointer), "a pointer");
}

llvm::Value* Operation::integer(size_t index) const {
  return checked(*this, index, value(index)->getType()->isIntOrIntVectorTy(), "an integer");
}

llvm::Value* Operation::floating(size_t index) const {
  return checked(*this, index, value(index)->getType()->isFPOrFPVectorTy(), "a floating-point value");
}

llvm::Value* Operation::boolean(size_t index) const {
  return checked(*this, index, value(index)->getType()->isIntOrIntVectorTy(1), "a Boolean");
}

llvm::Value* Operation::resized(size_t index, llvm::Type* type, bool is_signed) const {
  const bool fits = type->isIntOrIntVectorTy() && width_of(integer(index)->getType()) == width_of(type);
  return builder.CreateIntCast(checked(*this, index, fits, "of the type that the instruction needs"), type,
                               is_signed);
}

unsigned width_of(llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

llvm::Value* to_memory(Builder& builder, llvm::Value* value, const Type& type) {
  require(value->getType() == type.value_type(), "a value does not have the type of its place");
  return builder.CreateZExt(value, type.memory_type());
}

llvm::Value* from_memory(Builder& builder, llvm::Value* value, const Type& type) {
  return value->getType() == type.value_type() ? value : builder.CreateIsNotNull(value);
}

}  // namespace tandem::spirv
