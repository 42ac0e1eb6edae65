#include "compiler/cpu/vectorize/values.hpp"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/analysis/address.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// What is derived from a piece goes right behind it, where it is valid for every later use.
void move_behind(IRBuilder<>& builder, Value* piece) {
  auto* instruction = dyn_cast<Instruction>(piece);
  BasicBlock* block =
      instruction ? instruction->getParent() : &builder.GetInsertBlock()->getParent()->getEntryBlock();
  if (instruction && !isa<PHINode>(instruction))
    builder.SetInsertPoint(block, std::next(instruction->getIterator()));
  else
    builder.SetInsertPoint(block, block->getFirstNonPHIIt());
}

Value* as_bits(IRBuilder<>& builder, Value* lanes) {
  return builder.CreateBitCast(lanes,
                               builder.getIntNTy(cast<FixedVectorType>(lanes->getType())->getNumElements()));
}

}  // namespace

SmallVector<Cell> TileValues::cells(Shape shape) const {
  const bool one_row = shape.is_vector() ? shape.row == 0 : shape.row.has_value();
  SmallVector<Cell> cells;
  for (unsigned row = 0; row < (one_row ? 1 : tile_.rows); ++row)
    for (unsigned part = 0; part < (shape.is_vector() ? tile_.parts : 1); ++part)
      cells.push_back({row, part});
  return cells;
}

Type* TileValues::widened(Type* type) const {
  auto* record = dyn_cast<StructType>(type);
  if (!record) return FixedVectorType::get(type->getScalarType(), tile_.width * component_count(type));
  return StructType::get(type->getContext(),
                         map_to_vector(record->elements(), [&](Type* field) { return widened(field); }));
}

Value* TileValues::first_lane(Value* value, unsigned row) {
  const auto found = pieces_.find(value);
  if (found == pieces_.end()) return value;
  const Shape shape = shapes_[value];
  if (!shape.row) return found->second[row];
  return row == 0 || shape.row == 0 ? found->second[0] : derive(value, {row}, false);
}

Value* TileValues::vector(Value* value, Cell cell) {
  const Shape shape = shapes_[value];
  if (shape.row == 0) cell.row = 0;
  if (shape.lane == 0) cell.part = 0;
  if (shape.is_vector()) return pieces_.at(value)[cell.row * tile_.parts + cell.part];
  return derive(value, cell, true);
}

Value* TileValues::derive(Value* value, Cell cell, bool as_vector) {
  Value* from = first_lane(value, as_vector ? cell.row : 0);
  const std::tuple key{value, from, cell.row, as_vector ? cell.part + 1 : 0};
  if (Value* known = derived_.lookup(key)) return known;

  const Shape shape = shapes_[value];
  const IRBuilderBase::InsertPointGuard guard(builder_);
  move_behind(builder_, from);
  const bool is_pointer = value->getType()->isPointerTy();
  Type* step_type = is_pointer ? word_type(builder_) : value->getType();
  const auto advance = [&](Value* start, Value* step) {
    return is_pointer ? builder_.CreatePtrAdd(start, step) : builder_.CreateAdd(start, step);
  };
  Value* result = nullptr;
  if (!as_vector) {
    result = advance(from, ConstantInt::get(step_type, uint64_t{cell.row} * *shape.row, false, true));
  } else if (shape.lane == 0) {
    result = broadcast(from);
  } else {
    Value* steps = ramp(step_type, uint64_t{cell.part} * tile_.width * *shape.lane, *shape.lane);
    result = advance(is_pointer ? from : builder_.CreateVectorSplat(tile_.width, from), steps);
  }
  return derived_[key] = result;
}

Value* TileValues::broadcast(Value* value) const {
  if (value->getType()->isStructTy()) {
    Value* record = PoisonValue::get(widened(value->getType()));
    for (unsigned field = 0; field < value->getType()->getStructNumElements(); ++field)
      record =
          builder_.CreateInsertValue(record, broadcast(builder_.CreateExtractValue(value, field)), field);
    return record;
  }
  if (!value->getType()->isVectorTy()) return builder_.CreateVectorSplat(tile_.width, value);
  const unsigned components = component_count(value->getType());
  SmallVector<int, 16> order;
  for (unsigned lane = 0; lane < tile_.width; ++lane) append_range(order, seq<int>(components));
  return builder_.CreateShuffleVector(value, order);
}

Value* TileValues::for_components(Value* lanes, const Type* type) const {
  if (!type->isVectorTy()) return lanes;
  return builder_.CreateShuffleVector(lanes, createReplicatedMask(component_count(type), tile_.width));
}

Constant* TileValues::ramp(Type* type, int64_t first, int64_t step) const {
  SmallVector<Constant*, 16> lanes;
  for (uint64_t lane = 0; lane < tile_.width; ++lane)
    lanes.push_back(ConstantInt::get(type, first + lane * step, false, true));
  return ConstantVector::get(lanes);
}

Mask TileValues::full_mask() const {
  return Mask(tile_.parts, ConstantInt::getTrue(widened(builder_.getInt1Ty())));
}

Value* TileValues::any(const Mask& mask) const { return any(builder_.CreateOr(mask)); }

Value* TileValues::any(Value* lanes) const { return builder_.CreateIsNotNull(as_bits(builder_, lanes)); }

Value* TileValues::all(Value* lanes) const {
  Value* bits = as_bits(builder_, lanes);
  return builder_.CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType()));
}

AllocaInst* TileValues::scratch(Type* type) const {
  BasicBlock& entry = builder_.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

bool is_full(const Value* lanes) {
  const auto* constant = dyn_cast<Constant>(lanes);
  return constant && constant->isAllOnesValue();
}

}  // namespace tandem::compiler
