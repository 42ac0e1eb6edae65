// The atomic functions of OpenCL C 1.x, which are relaxed, and those modelled on C11.
// Every scope is served by the widest one.

#include "compiler/builtins/families.hpp"

namespace tandem::compiler::builtins {
namespace {

using llvm::AtomicOrdering;
using llvm::Value;
using Update = llvm::AtomicRMWInst::BinOp;

// An operation on the object that the first argument points to, with one ordering.
struct Operation {
  size_t operands = 0;  // after the pointer
  std::function<Value*(Builder&, Arguments, AtomicOrdering)> emit;
};

std::optional<Update> floating_update_named(std::string_view name) {
  if (name == "add") return Update::FAdd;
  if (name == "sub") return Update::FSub;
  if (name == "min") return Update::FMin;
  if (name == "max") return Update::FMax;
  return std::nullopt;
}

std::optional<Update> update_named(std::string_view name, const Scalar& object) {
  if (object.is_floating()) return floating_update_named(name);
  if (name == "add") return Update::Add;
  if (name == "sub") return Update::Sub;
  if (name == "and") return Update::And;
  if (name == "or") return Update::Or;
  if (name == "xor") return Update::Xor;
  if (name == "min") return object.is_signed() ? Update::Min : Update::UMin;
  if (name == "max") return object.is_signed() ? Update::Max : Update::UMax;
  return std::nullopt;
}

llvm::Align alignment(const Scalar& object) { return llvm::Align(object.bits / 8); }

Operation update(Update kind, const Scalar& object) {
  return {1, [=](Builder& builder, Arguments arguments, AtomicOrdering ordering) {
            Value* operand = kind == Update::Xchg ? bits_of(builder, arguments[1]) : arguments[1];
            Value* old = builder.CreateAtomicRMW(kind, arguments[0], operand, alignment(object), ordering);
            return builder.CreateBitCast(old, arguments[1]->getType());
          }};
}

Operation update_by_one(Update kind, const Scalar& object) {
  return {0, [=](Builder& builder, Arguments arguments, AtomicOrdering ordering) {
            return builder.CreateAtomicRMW(kind, arguments[0], builder.getIntN(object.bits, 1),
                                           alignment(object), ordering);
          }};
}

Value* compare_exchange(Builder& builder, Value* pointer, Value* expected, Value* desired,
                        const Scalar& object, AtomicOrdering ordering) {
  const AtomicOrdering on_failure = llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering);
  return builder.CreateAtomicCmpXchg(pointer, expected, bits_of(builder, desired), alignment(object),
                                     ordering, on_failure);
}

llvm::BasicBlock* new_block(Builder& builder) {
  return llvm::BasicBlock::Create(builder.getContext(), "", builder.GetInsertBlock()->getParent());
}

// On success `expected` is not written: other work-items may by then be reading it.
Operation compare_exchange_in_place(const Scalar& object) {
  return {
      2, [=](Builder& builder, Arguments arguments, AtomicOrdering ordering) {
        Value* expected =
            builder.CreateAlignedLoad(builder.getIntNTy(object.bits), arguments[1], alignment(object));
        Value* outcome = compare_exchange(builder, arguments[0], expected, arguments[2], object, ordering);
        Value* succeeded = builder.CreateExtractValue(outcome, 1);
        llvm::BasicBlock* failed = new_block(builder);
        llvm::BasicBlock* done = new_block(builder);
        builder.CreateCondBr(succeeded, done, failed);
        builder.SetInsertPoint(failed);
        builder.CreateAlignedStore(builder.CreateExtractValue(outcome, 0), arguments[1], alignment(object));
        builder.CreateBr(done);
        builder.SetInsertPoint(done);
        return succeeded;
      }};
}

Operation load(const Scalar& object) {
  return {0, [=](Builder& builder, Arguments arguments, AtomicOrdering ordering) {
            auto* load =
                builder.CreateAlignedLoad(builder.getIntNTy(object.bits), arguments[0], alignment(object));
            load->setAtomic(ordering == AtomicOrdering::AcquireRelease ? AtomicOrdering::Acquire : ordering);
            return builder.CreateBitCast(load, type_of(builder, object, 1));
          }};
}

// Without an operand it stores zero.
Operation store(const Scalar& object, size_t operands) {
  return {operands, [=](Builder& builder, Arguments arguments, AtomicOrdering ordering) -> Value* {
            Value* value = operands == 0 ? builder.getIntN(object.bits, 0) : bits_of(builder, arguments[1]);
            builder.CreateAlignedStore(value, arguments[0], alignment(object))
                ->setAtomic(ordering == AtomicOrdering::AcquireRelease ? AtomicOrdering::Release : ordering);
            return nullptr;
          }};
}

Operation relaxed_operation(std::string_view name, const Scalar& object) {
  if (name == "xchg") return update(Update::Xchg, object);
  if (name == "init") return store(object, 1);
  if (object.is_floating()) return {};
  if (const auto kind = update_named(name, object)) return update(*kind, object);
  if (name == "inc") return update_by_one(Update::Add, object);
  if (name == "dec") return update_by_one(Update::Sub, object);
  if (name != "cmpxchg") return {};
  return {2, [=](Builder& builder, Arguments arguments, AtomicOrdering ordering) {
            Value* outcome =
                compare_exchange(builder, arguments[0], arguments[1], arguments[2], object, ordering);
            return builder.CreateExtractValue(outcome, 0);
          }};
}

Operation ordered_operation(std::string_view name, const Scalar& object) {
  if (take(name, "fetch_")) {
    const auto kind = update_named(name, object);
    return kind ? update(*kind, object) : Operation{};
  }
  if (name == "load") return load(object);
  if (name == "store") return store(object, 1);
  if (name == "exchange") return update(Update::Xchg, object);
  if (name == "compare_exchange_strong" || name == "compare_exchange_weak") {
    return compare_exchange_in_place(object);
  }
  if (name == "flag_clear") return store(object, 0);
  if (name != "flag_test_and_set") return {};
  return {0, [set = update_by_one(Update::Xchg, object)](Builder& builder, Arguments arguments,
                                                         AtomicOrdering ordering) {
            return builder.CreateIsNotNull(set.emit(builder, arguments, ordering));
          }};
}

// The order is an argument, and nearly always a constant: the switch goes when the call is inlined.
Value* switch_on_order(Builder& builder, Arguments arguments, const Operation& operation) {
  constexpr unsigned memory_order_relaxed = 0;
  constexpr unsigned memory_order_seq_cst = 5;
  const std::pair<llvm::BasicBlock*, AtomicOrdering> cases[] = {
      {new_block(builder), AtomicOrdering::AcquireRelease},
      {new_block(builder), AtomicOrdering::Monotonic},
      {new_block(builder), AtomicOrdering::SequentiallyConsistent}};
  llvm::BasicBlock* done = new_block(builder);
  llvm::SwitchInst* choice = builder.CreateSwitch(arguments[operation.operands + 1], cases[0].first);
  choice->addCase(builder.getInt32(memory_order_relaxed), cases[1].first);
  choice->addCase(builder.getInt32(memory_order_seq_cst), cases[2].first);

  llvm::PHINode* result = nullptr;
  for (const auto& [block, ordering] : cases) {
    builder.SetInsertPoint(block);
    if (Value* value = operation.emit(builder, arguments, ordering)) {
      if (result == nullptr) result = llvm::PHINode::Create(value->getType(), std::size(cases), "", done);
      result->addIncoming(value, builder.GetInsertBlock());
    }
    builder.CreateBr(done);
  }
  builder.SetInsertPoint(done);
  return result;
}

}  // namespace

Body atomic(const Signature& signature) {
  std::string_view name = signature.name;
  const auto& parameters = signature.parameters;
  if (!(take(name, "atomic_") || take(name, "atom_")) || parameters.empty()) return {};
  if (!parameters[0].points_to_number() || parameters[0].width != 1) return {};
  const Scalar& object = *parameters[0].scalar;

  constexpr std::string_view explicit_suffix = "_explicit";
  const bool is_explicit = name.ends_with(explicit_suffix);
  if (is_explicit) name.remove_suffix(explicit_suffix.size());
  AtomicOrdering ordering = AtomicOrdering::SequentiallyConsistent;
  Operation operation = ordered_operation(name, object);
  if (!operation.emit && !is_explicit) {
    ordering = AtomicOrdering::Monotonic;
    operation = relaxed_operation(name, object);
  }

  if (!operation.emit || parameters.size() <= operation.operands + (is_explicit ? 1 : 0)) return {};
  for (size_t i = 1; i <= operation.operands; ++i) {
    const Parameter& operand = parameters[i];
    if (operand.scalar == nullptr || operand.scalar->bits != object.bits || operand.width != 1) return {};
  }
  return [=](Builder& builder, Arguments arguments) {
    return is_explicit ? switch_on_order(builder, arguments, operation)
                       : operation.emit(builder, arguments, ordering);
  };
}

}  // namespace tandem::compiler::builtins
