#include "compiler/analysis/shapes.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

constexpr Shape varying{std::nullopt, std::nullopt};

// Inactive lanes lie at most a tile away from an active one. Up to this stride, that keeps
// their offsets inside the gap that cpu::compact_limit leaves below 2^31.
constexpr int64_t max_offset_stride = 8192;

Stride common(Stride a, Stride b) { return a == b ? a : std::nullopt; }
Shape common(Shape a, Shape b) { return {common(a.lane, b.lane), common(a.row, b.row)}; }

Stride sum(Stride a, Stride b) {
  return a && b ? Stride(static_cast<uint64_t>(*a) + static_cast<uint64_t>(*b)) : std::nullopt;
}

Stride scaled(Stride a, uint64_t factor) {
  return a ? Stride(static_cast<uint64_t>(*a) * factor) : std::nullopt;
}

Stride wrapped(Stride stride, const Instruction& instruction) {
  if (!stride || stride == 0) return stride;
  if (!instruction.getType()->isIntOrPtrTy()) return std::nullopt;
  const uint64_t bits = instruction.getDataLayout().getTypeSizeInBits(instruction.getType());
  return bits >= 8 && bits <= 64 ? Stride(SignExtend64(*stride, bits)) : std::nullopt;
}

bool is_id(const Value* value) {
  const Primitive primitive = primitive_of(value);
  return primitive == Primitive::local_id || primitive == Primitive::global_id ||
         primitive == Primitive::slot || primitive == Primitive::sub_group_lane;
}

// Whether all active lanes get the same.
bool has_common_result(const CallInst& collective, const Shapes& shapes, const Tile& tile) {
  switch (primitive_of(&collective)) {
    case Primitive::shuffle:
      return any_of(collective.args(), [&](const Value* argument) { return shapes[argument].is_uniform(); });
    case Primitive::reduce: {
      const auto* cluster = dyn_cast<ConstantInt>(collective.getArgOperand(2));
      return cluster && cluster->getZExtValue() >= tile.width;
    }
    case Primitive::scan: return false;
    default: return true;
  }
}

}  // namespace

bool is_per_item(const Instruction& instruction) {
  if (isa<FenceInst>(instruction)) return false;
  if (isa<AllocaInst>(instruction) || instruction.isAtomic() || instruction.isVolatile()) return true;
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && !call->doesNotAccessMemory();
}

bool accesses_odd_width(const Instruction& instruction) {
  if (!isa<LoadInst, StoreInst>(instruction)) return false;
  const uint64_t bits = instruction.getDataLayout().getTypeSizeInBits(getLoadStoreType(&instruction));
  return getLoadStoreType(&instruction)->getScalarType()->isIntegerTy(1) || bits < 8 || !isPowerOf2_64(bits);
}

Shapes::Shapes(const Flow& flow, const Tile& tile, Mode mode, ArrayRef<Stride> parameters)
    : tile_(tile), mode_(mode), divergence_(flow) {
  if (is_callee(flow.function()))
    for (const Argument& each : flow.function().args())
      shapes_[&each].lane = parameters.empty() ? std::nullopt : parameters[each.getArgNo()];
  if (mode == Mode::tile && !tile.partial) sites_.emplace(flow);
  // Starts from the best case for every phi, and only ever loses knowledge, so it ends.
  for (bool changed = true; changed;) {
    changed = false;
    if (sites_)
      skipped_ = behind_rare_edges(flow, [&](const BranchInst& branch) { return may_give_up_at(branch); });
    for (const BasicBlock* block : flow.blocks()) {
      if (is_skipped(block)) continue;
      for (const Instruction& instruction : *block) changed |= update(instruction);
    }
  }
}

bool Shapes::may_give_up_at(const Instruction& instruction) const {
  return sites_ && sites_->allow(instruction) && divergence_.runs_together(instruction.getParent());
}

bool Shapes::update_branch(const BranchInst& branch) {
  if (may_give_up_at(branch)) return speculated_.insert(&branch).second;
  speculated_.erase(&branch);
  return mode_ != Mode::likely && branch.isConditional() && !(*this)[branch.getCondition()].is_uniform() &&
         divergence_.split_at(branch.getParent());
}

bool Shapes::update(const Instruction& instruction) {
  if (const auto* branch = dyn_cast<BranchInst>(&instruction)) return update_branch(*branch);
  Shape shape;
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
    shape = shape_of_phi(*phi);
  } else if (tile_.is_sub_group && is_collective(primitive_of(&instruction))) {
    if (!has_common_result(cast<CallInst>(instruction), *this, tile_)) shape = varying;
  } else if (is_per_item(instruction)) {
    shape = varying;
  } else {
    shape = {stride_of(instruction, &Shape::lane), stride_of(instruction, &Shape::row)};
    if (mode_ == Mode::likely && !shape.lane) shape.lane = likely_stride(instruction);
    if (speculate(instruction, shape))
      speculated_.insert(&instruction);
    else
      speculated_.erase(&instruction);
  }
  if (tile_.rows == 1) shape.row = 0;
  const auto [known, is_new] = shapes_.try_emplace(&instruction, shape);
  const Shape before = std::exchange(known->second, common(known->second, shape));
  return is_new || before != known->second;
}

Shape Shapes::shape_of_phi(const PHINode& phi) const {
  if (divergence_.joins(phi.getParent())) return varying;
  std::optional<Shape> shape;
  for (const Value* incoming : phi.incoming_values()) {
    const bool not_yet_seen = isa<Instruction>(incoming) && !shapes_.contains(incoming);
    if (not_yet_seen || isa<UndefValue>(incoming)) continue;
    shape = shape ? common(*shape, (*this)[incoming]) : (*this)[incoming];
  }
  return shape.value_or(Shape{});
}

Stride Shapes::stride_of(const Instruction& instruction, Axis axis) const {
  if (is_id(&instruction)) return stride_of_id(instruction, axis);
  if (all_of(instruction.operands(), [&](const Value* operand) { return (*this)[operand].*axis == 0; }))
    return 0;
  return wrapped(linear_stride(instruction, axis), instruction);
}

Stride Shapes::stride_of_id(const Instruction& id, Axis axis) const {
  if (mode_ == Mode::group) return std::nullopt;
  const bool along_lanes = axis == &Shape::lane;
  if (primitive_of(&id) == Primitive::slot) return along_lanes ? 1 : tile_.span();
  // Only a tile that is a sub-group is ever made of a region that asks for the lane.
  const unsigned dimension = primitive_of(&id) == Primitive::sub_group_lane ? 0 : primitive_argument(&id);
  return dimension == (along_lanes ? tile_.lane_dimension : tile_.row_dimension) ? 1 : 0;
}

Stride Shapes::linear_stride(const Instruction& instruction, Axis axis) const {
  const auto operand = [&](unsigned index) { return (*this)[instruction.getOperand(index)].*axis; };
  uint64_t constant = 0;
  if (match(&instruction, m_AddLike(m_Value(), m_Value()))) return sum(operand(0), operand(1));
  if (match(&instruction, m_Sub(m_Value(), m_Value()))) return sum(operand(0), scaled(operand(1), -1));
  if (match(&instruction, m_Xor(m_Value(), m_AllOnes()))) return scaled(operand(0), -1);
  if (match(&instruction, m_Mul(m_Value(), m_ConstantInt(constant)))) return scaled(operand(0), constant);
  if (match(&instruction, m_Shl(m_Value(), m_ConstantInt(constant))) && constant < 64)
    return scaled(operand(0), uint64_t{1} << constant);
  if (isa<TruncInst, FreezeInst, AddrSpaceCastInst, PtrToIntInst>(instruction)) return operand(0);
  if (isa<SelectInst>(instruction) && operand(0) == 0) return common(operand(1), operand(2));
  if (isa<ZExtInst, SExtInst>(instruction) && is_id(instruction.getOperand(0))) return operand(0);
  if (primitive_of(&instruction) == Primitive::offset)
    return operand(0) >= -max_offset_stride && operand(0) <= max_offset_stride ? operand(0) : std::nullopt;

  const auto* element = dyn_cast<GetElementPtrInst>(&instruction);
  if (!element) return std::nullopt;
  const DataLayout& layout = instruction.getDataLayout();
  Stride stride = operand(0);
  for (auto index = gep_type_begin(element); index != gep_type_end(element); ++index) {
    const Stride step = (*this)[index.getOperand()].*axis;
    if (step == 0) continue;
    if (index.getOperand()->getType() != layout.getIndexType(element->getType())) return std::nullopt;
    stride = sum(stride, scaled(step, index.getSequentialElementStride(layout)));
  }
  return stride;
}

// The stride along the lanes of a piecewise linear operation, for a tile that stays on one piece.
Stride Shapes::piecewise_stride(const Instruction& instruction) const {
  const std::optional<Piecewise> piecewise = as_piecewise(instruction);
  if (!piecewise) return std::nullopt;
  Stride stride = (*this)[instruction.getOperand(0)].lane;
  if (!isa<CastInst>(instruction)) {
    Stride other = (*this)[instruction.getOperand(1)].lane;
    if (stride == 0 && piecewise->is_symmetric) std::swap(stride, other);
    if (other != 0) return std::nullopt;
  }
  if (stride <= 0 || stride > max_offset_stride) return std::nullopt;
  const uint64_t distance = *stride * (mode_ == Mode::likely ? tile_.width : 4 * tile_.span());
  if (distance > piecewise->length) return std::nullopt;
  return piecewise->is_flat ? 0 : stride;
}

Stride Shapes::likely_stride(const Instruction& instruction) const {
  // Lengths and positions that a caller would have known reach a callee through private memory.
  if (isa<LoadInst>(instruction) && getLoadStoreAddressSpace(&instruction) == private_space &&
      is_callee(*instruction.getFunction()))
    return 0;
  const auto operand = [&](unsigned index) { return (*this)[instruction.getOperand(index)].lane; };
  if (const Stride stride = piecewise_stride(instruction)) return stride;
  // A select that depends on the id mostly handles an edge, and its other side is the usual one.
  if (isa<SelectInst>(instruction) && operand(0) == 0) return operand(1) == 0 ? operand(2) : operand(1);
  if (instruction.isBitwiseLogicOp() && (operand(0) == 0 || operand(1) == 0)) {
    const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
    const Stride stride = operand(0) == 0 ? operand(1) : operand(0);
    if (!constant) return stride;
    if (stride <= 0 || stride > max_offset_stride) return std::nullopt;
    const bool clears = instruction.getOpcode() == Instruction::And;
    if (constant->getValue().countr_zero() >= Log2_64_Ceil(*stride * tile_.width)) return clears ? 0 : stride;
  }
  return std::nullopt;
}

bool Shapes::compares_in_step(const Instruction& comparison) const {
  const Value* first = comparison.getOperand(0);
  const Stride stride = (*this)[first].lane;
  return stride > 0 && stride <= max_offset_stride && stride == (*this)[comparison.getOperand(1)].lane &&
         first->getType()->getScalarSizeInBits() >= 32;
}

bool Shapes::speculate(const Instruction& instruction, Shape& shape) const {
  const bool is_comparison = isa<ICmpInst>(instruction);
  if (is_comparison && compares_in_step(instruction) && sites_ && sites_->allow_in_step(instruction) &&
      divergence_.runs_together(instruction.getParent())) {
    shape = {};
    return true;
  }
  if (shape.is_uniform() || (shape.lane && !is_comparison) || !may_give_up_at(instruction)) return false;
  const Stride stride = shape.lane ? shape.lane : piecewise_stride(instruction);
  if (!stride) return false;
  shape.lane = stride;
  if (is_comparison) shape.row = 0;
  return true;
}

}  // namespace tandem::compiler
