#include "compiler/cpu/vectorize/layout.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/waits.hpp"
#include "compiler/cpu/vectorize/obstacles.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

Type* data_type(const Instruction& instruction) {
  return isa<StoreInst, CmpInst>(instruction) ? instruction.getOperand(0)->getType() : instruction.getType();
}

uint64_t bits_of(const Instruction& instruction) {
  Type* type = data_type(instruction);
  return type->isSized() ? instruction.getDataLayout().getTypeSizeInBits(type).getFixedValue() : 0;
}

// Those that differ between items in some dimension, and are not mere indices.
SmallVector<const Instruction*> varying_instructions(const Flow& flow) {
  SmallVector<unsigned, 3> dimensions = dimensions_used(flow.function());
  dimensions.resize(std::clamp<size_t>(dimensions.size(), 1, 2));
  const Shapes shapes = Shapes::likely(
      flow, {.lane_dimension = dimensions.front(), .row_dimension = dimensions.back(), .rows = 2});
  SmallVector<const Instruction*> found;
  for (const Instruction& instruction : instructions(flow.function())) {
    const Shape shape = shapes[&instruction];
    if (shape.is_vector() || (!shape.is_uniform() && data_type(instruction)->isVectorTy()))
      found.push_back(&instruction);
  }
  return found;
}

unsigned width_for(ArrayRef<const Instruction*> varying, const VectorUnit& unit) {
  uint64_t widest = 8;
  uint64_t widest_vector = 0;
  for (const Instruction* instruction : varying) {
    if (callee_of(instruction)) widest = 32;
    uint64_t& bits = data_type(*instruction)->isVectorTy() ? widest_vector : widest;
    bits = std::max(bits, PowerOf2Ceil(bits_of(*instruction)));
  }
  return std::max<uint64_t>(2, unit.register_bits / std::max(widest_vector, std::min<uint64_t>(widest, 32)));
}

}  // namespace

unsigned natural_width(const Flow& flow, const VectorUnit& unit) {
  return width_for(varying_instructions(flow), unit);
}

VectorLayout choose_layout(const Flow& flow, const VectorUnit& unit) {
  if (!find_waits(flow).empty()) return {true};  // they are the only vectors that it will have
  const auto varying = varying_instructions(flow);
  const double whole_width = width_for(varying, unit);
  const double split_width = unit.register_bits / 32.0;
  // In instructions for each work-item.
  double whole = 0;
  double split = 0;
  for (const Instruction* instruction : varying) {
    const unsigned components = component_count(data_type(*instruction));
    if (!isPowerOf2_32(components)) return {false};
    if (isa<PHINode, BitCastInst, GetElementPtrInst>(instruction)) continue;
    const double weight = flow.likely_runs(instruction->getParent());
    const double registers = static_cast<double>(bits_of(*instruction)) / unit.register_bits;
    whole += weight * std::max(registers, 1 / whole_width);
    if (isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst>(instruction)) continue;
    // Split values of many components also crowd each other out of the registers.
    const double overhead =
        isa<LoadInst, StoreInst>(instruction) ? 1 + Log2_32(components) : 1 + components / 16.0;
    split += weight * std::max(registers, components / split_width) * (components > 1 ? overhead : 1);
  }
  if (find_obstacle(flow)) return {false};
  const bool has_choice =
      any_of(varying, [](const Instruction* each) { return data_type(*each)->isVectorTy(); });
  return {whole <= split, has_choice ? std::min(whole, split) / std::max({whole, split, 1e-9}) : 0};
}

}  // namespace tandem::compiler
