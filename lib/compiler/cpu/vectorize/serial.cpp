#include "compiler/cpu/vectorize/serial.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/cpu/private_sums.hpp"
#include "compiler/cpu/vectorize/branches.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

Intrinsic::ID reduction_for(AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub: return Intrinsic::vector_reduce_add;
    case AtomicRMWInst::And: return Intrinsic::vector_reduce_and;
    case AtomicRMWInst::Or: return Intrinsic::vector_reduce_or;
    case AtomicRMWInst::Xor: return Intrinsic::vector_reduce_xor;
    case AtomicRMWInst::Max: return Intrinsic::vector_reduce_smax;
    case AtomicRMWInst::Min: return Intrinsic::vector_reduce_smin;
    case AtomicRMWInst::UMax: return Intrinsic::vector_reduce_umax;
    case AtomicRMWInst::UMin: return Intrinsic::vector_reduce_umin;
    case AtomicRMWInst::FAdd:
    case AtomicRMWInst::FSub: return Intrinsic::vector_reduce_fadd;
    case AtomicRMWInst::FMax: return Intrinsic::vector_reduce_fmax;
    case AtomicRMWInst::FMin: return Intrinsic::vector_reduce_fmin;
    default: return Intrinsic::not_intrinsic;
  }
}

// Floating sums depend on their order, so the terms are added one by one, within a single exchange.
void add_in_order(const AtomicRMWInst& atomic, Value* address, Value* terms, IRBuilder<>& builder) {
  Type* word = builder.getIntNTy(atomic.getType()->getScalarSizeInBits());
  BasicBlock* retry = new_block(builder, "sum");
  BasicBlock* after = new_block(builder, "sum.done");
  builder.CreateBr(retry);
  builder.SetInsertPoint(retry);
  LoadInst* seen = builder.CreateAlignedLoad(word, address, atomic.getAlign());
  seen->setAtomic(atomic.getOrdering());
  Value* sum = builder.CreateFAddReduce(builder.CreateBitCast(seen, atomic.getType()), terms);
  Value* outcome = builder.CreateAtomicCmpXchg(address, seen, builder.CreateBitCast(sum, word),
                                               atomic.getAlign(), atomic.getOrdering(), atomic.getOrdering());
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), after, retry);
  builder.SetInsertPoint(after);
}

// Each lane gets the sum of the lanes before it.
Value* sums_before(IRBuilder<>& builder, Value* terms, unsigned width) {
  Value* sums = terms;
  for (unsigned distance = 1; distance < width; distance *= 2) {
    Value* shifted = builder.CreateShuffleVector(Constant::getNullValue(terms->getType()), sums,
                                                 createSequentialMask(width - distance, width, 0));
    sums = builder.CreateAdd(sums, shifted);
  }
  return builder.CreateSub(sums, terms);
}

// Integers of other widths would be packed in a vector.
Type* in_whole_bytes(Type* type) {
  if (!type->isIntOrIntVectorTy()) return type;
  return type->getWithNewBitWidth(std::max<unsigned>(8, PowerOf2Ceil(type->getScalarSizeInBits())));
}

// The lanes of a vector on the stack, where a loop can index them.
class LaneArray {
 public:
  LaneArray(Type* element, TileValues& values)
      : builder_(values.builder()),
        element_(element),
        stored_(in_whole_bytes(element)),
        slot_(values.scratch(values.widened(stored_))),
        align_(slot_->getDataLayout().getABITypeAlign(stored_->getScalarType())) {}

  void store_all(Value* vector) { builder_.CreateStore(to_stored(vector), slot_); }
  void store(Value* lane, Value* value) { builder_.CreateAlignedStore(to_stored(value), at(lane), align_); }
  Value* load_all() { return from_stored(builder_.CreateLoad(slot_->getAllocatedType(), slot_)); }
  Value* load(Value* lane) { return from_stored(builder_.CreateAlignedLoad(stored_, at(lane), align_)); }

 private:
  static Type* with_elements_of(const Type* type, const Value* value) {
    return value->getType()->getWithNewType(type->getScalarType());
  }

  Value* at(Value* lane) {
    return builder_.CreateGEP(ArrayType::get(stored_->getScalarType(), component_count(stored_)), slot_,
                              lane);
  }
  Value* to_stored(Value* v) { return builder_.CreateZExt(v, with_elements_of(stored_, v)); }
  Value* from_stored(Value* v) { return builder_.CreateTrunc(v, with_elements_of(element_, v)); }

  IRBuilder<>& builder_;
  Type* element_;
  Type* stored_;
  AllocaInst* slot_;
  Align align_;
};

Value* serialize_cell(Instruction& instruction, Cell cell, Value* lanes, TileValues& values) {
  IRBuilder<>& builder = values.builder();
  SmallDenseMap<Value*, LaneArray> operands;
  for (Value* operand : instruction.operands()) {
    if (values.shapes()[operand].lane == 0) continue;
    operands.try_emplace(operand, operand->getType(), values)
        .first->second.store_all(values.vector(operand, cell));
  }
  Type* type = instruction.getType();
  SmallVector<LaneArray, 2> results;
  if (!instruction.use_empty())
    for (Type* field : type->isStructTy() ? type->subtypes() : ArrayRef(type))
      results.emplace_back(field, values);

  const auto run = [&](Value* lane) {
    Instruction* copy = instruction.clone();
    for (Use& use : copy->operands()) {
      const auto found = operands.find(use);
      use.set(found == operands.end() ? values.first_lane(use, cell.row) : found->second.load(lane));
    }
    builder.Insert(copy);
    for (auto [field, result] : enumerate(results))
      result.store(lane, type->isStructTy() ? builder.CreateExtractValue(copy, field) : copy);
  };
  // Such an atomic becomes a plain update, which is cheaper than the loop around it.
  const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction);
  if (atomic && (atomic->getPointerAddressSpace() == local_space || may_be_private_sum(*atomic)) &&
      is_full(lanes)) {
    for (unsigned lane = 0; lane < values.tile().width; ++lane) run(builder.getInt32(lane));
  } else {
    for_each_active_lane(builder, lanes, run);
  }

  if (results.empty()) return nullptr;
  if (!type->isStructTy()) return results.front().load_all();
  Value* record = PoisonValue::get(values.widened(type));
  for (auto [field, result] : enumerate(results))
    record = builder.CreateInsertValue(record, result.load_all(), field);
  return record;
}

}  // namespace

bool is_combinable(const Instruction& instruction, const Shapes& shapes) {
  const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction);
  if (!atomic || atomic->getOrdering() != AtomicOrdering::Monotonic) return false;
  if (atomic->getType()->isHalfTy()) return false;
  const Intrinsic::ID reduction = reduction_for(atomic->getOperation());
  return shapes[atomic->getPointerOperand()].is_uniform() && reduction != Intrinsic::not_intrinsic &&
         (atomic->use_empty() || reduction == Intrinsic::vector_reduce_add);
}

void combine_atomic(AtomicRMWInst& atomic, const Mask& mask, TileValues& values) {
  IRBuilder<>& builder = values.builder();
  const Intrinsic::ID reduction = reduction_for(atomic.getOperation());
  Value* identity = values.broadcast(getReductionIdentity(reduction, atomic.getType(), {}));
  Pieces terms;
  for (Cell cell : values.all_cells()) {
    Value* term = values.vector(atomic.getValOperand(), cell);
    if (atomic.getOperation() == AtomicRMWInst::FSub) term = builder.CreateFNeg(term);
    terms.push_back(builder.CreateSelect(mask[cell.part], term, identity));
  }
  Value* address = values.first_lane(atomic.getPointerOperand(), 0);
  Value* all = concatenateVectors(builder, terms);
  if (reduction == Intrinsic::vector_reduce_fadd) return add_in_order(atomic, address, all, builder);
  Value* before =
      builder.CreateAtomicRMW(atomic.getOperation(), address, builder.CreateUnaryIntrinsic(reduction, all),
                              atomic.getAlign(), atomic.getOrdering());
  if (atomic.use_empty()) return;

  const auto opcode = atomic.getOperation() == AtomicRMWInst::Add ? Instruction::Add : Instruction::Sub;
  const unsigned width = values.tile().width;
  Pieces results;
  for (Value* term : terms) {
    results.push_back(builder.CreateBinOp(opcode, builder.CreateVectorSplat(width, before),
                                          sums_before(builder, term, width)));
    before = builder.CreateBinOp(opcode, before, builder.CreateAddReduce(term));
  }
  values.define(&atomic, std::move(results));
}

void serialize(Instruction& instruction, const Mask& mask, TileValues& values) {
  Pieces results;
  for (Cell cell : values.cells(values.shapes()[&instruction]))
    results.push_back(serialize_cell(instruction, cell, mask[cell.part], values));
  values.define(&instruction, std::move(results));
}

}  // namespace tandem::compiler
