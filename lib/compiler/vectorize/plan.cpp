#include "compiler/vectorize/plan.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

#include "compiler/vectorize/primitives.hpp"
#include "compiler/vectorize/serial.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// Costs are in cycles of a core that starts three vector or five scalar instructions in each.
constexpr double vector_cost = 1.0 / 3;
constexpr double scalar_cost = 1.0 / 5;
constexpr double step_cost = 2;
constexpr double iterations_per_loop = 16;
constexpr double exposed_latency = 0.7;  // the rest overlaps with the next step
constexpr double worthwhile = 0.9;       // what a larger tile must bring the cost down to
constexpr double max_vector_instructions = 5000;

double latency_of(const Instruction& instruction) {
  if (isa<PHINode, BitCastInst, FreezeInst, GetElementPtrInst, LoadInst, StoreInst>(instruction)) return 0;
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  const bool divides = instruction.getOpcode() == Instruction::FDiv || instruction.isIntDivRem();
  if (divides || (call && call->getIntrinsicID() == Intrinsic::sqrt)) return 14;
  return instruction.getType()->isFloatingPointTy() || isa<CmpInst>(instruction) ? 4 : 2;
}

// What a region does for one choice of dimensions, from which the cost of any tile follows.
class Estimate {
 public:
  Estimate(const Flow& flow, const Tile& tile, const VectorUnit& unit)
      : analysis_(flow, tile), tile_(tile), unit_(unit) {
    for (BasicBlock* block : flow.blocks()) blocks_.push_back(measure(*block));
    measure_pressure();
  }

  const Shapes& shapes() const { return analysis_.shapes; }

  double cost_per_item(unsigned parts, unsigned rows) const {
    double cycles = step_cost;
    for (const Block& block : blocks_) {
      const double excess = std::max(1.0, block.registers.in(parts, rows) / unit_.registers);
      const double spilling = 3 - 2 / excess;
      cycles +=
          block.weight * std::max(block.cycles.in(parts, rows) * spilling, block.latency * exposed_latency);
    }
    return cycles / (tile_.width * parts * rows);
  }

  double size(unsigned parts, unsigned rows) const { return instructions_.in(parts, rows); }

 private:
  // A quantity, by how often a tile repeats it.
  struct Amount {
    std::array<double, 4> terms{};

    double& of(Shape shape) { return terms[(shape.is_vector() ? 2 : 0) + (shape.row == 0 ? 0 : 1)]; }
    double in(unsigned parts, unsigned rows) const {
      return terms[0] + terms[1] * rows + (terms[2] + terms[3] * rows) * parts;
    }
  };

  struct Block {
    double weight = 1;
    double latency = 0;
    Amount cycles;
    Amount registers;
  };

  double registers_for(Type* type) const {
    const uint64_t bits =
        type->isSized() ? analysis_.flow.function().getDataLayout().getTypeSizeInBits(type) : 32;
    return std::max(1.0, static_cast<double>(bits * tile_.width) / unit_.register_bits);
  }

  double access_cost(const AccessGroup& group) const {
    const double vector = registers_for(group.element) * (group.stores ? 1 : 0.5);
    const double check = group.is_likely ? 1.5 : 0;
    switch (group.kind()) {
      case AccessKind::uniform:
      case AccessKind::consecutive: return check + vector;
      case AccessKind::interleaved:
        return check + 2 * vector * *group.stride / group.element_bytes / group.fields.size();
      case AccessKind::transposed: return 1.5 * tile_.width / group.fields.size() + 2;
      case AccessKind::scattered: break;
    }
    return (group.stores ? 2.5 : 1.5) * tile_.width;
  }

  double cost_of(const Instruction& instruction) const {
    if (isa<PHINode, BitCastInst, FreezeInst>(instruction)) return 0;
    const AccessGroup* group = analysis_.accesses.group_of(instruction);
    if (!shapes()[&instruction].is_vector()) return group ? 0.5 : scalar_cost;
    if (group) return access_cost(*group);
    if (is_per_item(instruction) && !is_combinable(instruction, shapes())) return 2.0 * tile_.width;
    return registers_for(instruction.getType()) * (latency_of(instruction) > 4 ? 4 : vector_cost);
  }

  Block measure(const BasicBlock& block) {
    Block result{.weight = std::pow(iterations_per_loop, analysis_.flow.loops().getLoopDepth(&block))};
    DenseMap<const Value*, double> ready;
    for (const Instruction& instruction : block) {
      Shape shape = shapes()[&instruction];
      // A scalar that moves by a constant from row to row is computed once.
      if (!shape.is_vector() && shape.row) shape.row = 0;
      result.cycles.of(shape) += cost_of(instruction);
      if (is_combinable(instruction, shapes())) result.cycles.of({}) += 20;
      if (!shape.is_vector()) continue;
      instructions_.of(shape) += 1 + cost_of(instruction);
      double start = 0;
      if (!isa<PHINode>(instruction))
        for (const Value* operand : instruction.operands()) start = std::max(start, ready.lookup(operand));
      ready[&instruction] = start + latency_of(instruction);
      result.latency = std::max(result.latency, start + latency_of(instruction));
    }
    return result;
  }

  // Counts in each block only the vectors that it uses: the others can wait on the stack at little cost.
  void measure_pressure() {
    for (auto [block, result] : zip_equal(analysis_.flow.blocks(), blocks_)) {
      SmallPtrSet<const Value*, 32> live;
      Amount now;
      const auto count = [&](const Value& value, double sign) {
        const Shape shape = shapes()[&value];
        if (shape.is_vector() && !value.getType()->isIntegerTy(1))
          now.of(shape) += sign * registers_for(value.getType());
      };
      for (const Instruction& value : *block) {
        const bool lives_on = any_of(value.users(), [&](const User* user) {
          return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != block;
        });
        if (lives_on && live.insert(&value).second) count(value, 1);
      }
      for (const Instruction& instruction : reverse(*block)) {
        if (now.in(2, 2) > result.registers.in(2, 2)) result.registers = now;
        if (isa<PHINode>(instruction)) break;
        if (live.erase(&instruction)) count(instruction, -1);
        for (const Value* operand : instruction.operands())
          if (live.insert(operand).second) count(*operand, 1);
      }
      result.registers.of({}) += 3;  // for constants and broadcasts
    }
  }

  TileAnalysis analysis_;
  Tile tile_;
  const VectorUnit& unit_;
  std::vector<Block> blocks_;
  Amount instructions_;
};

// A register full of the widest type in use, or of words if that is wider.
unsigned natural_width(const Flow& flow, const VectorUnit& unit) {
  const Shapes shapes = Shapes::likely(flow, {});
  uint64_t widest = 8;
  for (const Instruction& instruction : instructions(flow.function())) {
    Type* type = isa<StoreInst>(instruction) ? getLoadStoreType(&instruction) : instruction.getType();
    if (shapes[&instruction].is_vector() && type->isSized())
      widest = std::max<uint64_t>(widest, instruction.getDataLayout().getTypeSizeInBits(type));
  }
  return unit.register_bits / std::min<uint64_t>(PowerOf2Ceil(widest), 32);
}

class Planner {
 public:
  Planner(const Flow& flow, const std::array<uint32_t, 3>& group_size, const VectorUnit& unit)
      : flow_(flow), group_size_(group_size), unit_(unit), width_(natural_width(flow, unit)) {}

  Plan run() {
    SmallVector<unsigned, 3> dimensions = dimensions_used(flow_.function());
    erase_if(dimensions, [&](unsigned dimension) { return group_size_[dimension] == 1; });
    if (dimensions.empty() && group_size_[0] != 1) dimensions.push_back(0);
    for (unsigned lanes : dimensions) {
      // Ranges are mostly longest in their first dimension.
      handicap_ = lanes == dimensions.front() ? 1 : 1.5;
      const auto* rows = find_if(dimensions, [&](unsigned other) { return other != lanes; });
      consider(lanes, rows == dimensions.end() ? std::nullopt : std::optional(*rows));
    }
    return best_;
  }

 private:
  bool fits(unsigned dimension, unsigned items) const {
    return group_size_[dimension] == 0 || items <= group_size_[dimension];
  }

  void consider(unsigned lanes, std::optional<unsigned> rows) {
    Tile tile{.lane_dimension = lanes, .row_dimension = rows.value_or((lanes + 1) % 3), .width = width_};
    while (tile.width > 2 && !fits(lanes, tile.width / 2 + 1)) tile.width /= 2;
    Tile partial = tile;
    partial.partial = true;
    if (!fits(lanes, tile.width)) {
      const double cost =
          Estimate(flow_, partial, unit_).cost_per_item(1, 1) * tile.width / group_size_[lanes];
      offer(cost, {.partial = partial});
      return;
    }
    consider_sizes(Estimate(flow_, tile, unit_), tile, partial, 1);
    if (!rows || !fits(*rows, 8)) return;
    tile.rows = 8;
    const Estimate estimate(flow_, tile, unit_);
    if (!estimate.shapes().divergence().any()) consider_sizes(estimate, tile, partial, 16);
  }

  void consider_sizes(const Estimate& estimate, Tile tile, const Tile& partial, unsigned max_rows) {
    // Each part has its own masks, and waits for the slowest lane of all.
    const unsigned max_parts = estimate.shapes().divergence().any() ? 4 : 8;
    for (unsigned vectors = 1; vectors * tile.width <= max_tile_items && vectors <= 16; vectors *= 2) {
      for (tile.parts = std::min(vectors, max_parts); tile.parts != 0; tile.parts /= 2) {
        tile.rows = vectors / tile.parts;
        if (tile.rows > max_rows || !fits(tile.lane_dimension, tile.span()) ||
            !fits(tile.row_dimension, tile.rows))
          continue;
        if (vectors > 1 && estimate.size(tile.parts, tile.rows) > max_vector_instructions) continue;
        const bool covers = !estimate.shapes().speculates() && divides(tile.span(), tile.lane_dimension) &&
                            divides(tile.rows, tile.row_dimension);
        Plan plan{.full = tile};
        if (!covers) plan.partial = partial;
        // A second copy of a long region is not worth its build time.
        if (!covers && vectors == 1 && estimate.size(1, 1) > max_vector_instructions / 2) plan.full.reset();
        offer(estimate.cost_per_item(tile.parts, tile.rows) / std::pow(worthwhile, Log2_32(vectors)), plan);
      }
    }
  }

  bool divides(unsigned items, unsigned dimension) const {
    return items == 1 || (group_size_[dimension] != 0 && group_size_[dimension] % items == 0);
  }

  void offer(double cost, const Plan& plan) {
    if (cost * handicap_ >= best_cost_) return;
    best_cost_ = cost * handicap_;
    best_ = plan;
  }

  const Flow& flow_;
  const std::array<uint32_t, 3>& group_size_;
  const VectorUnit& unit_;
  unsigned width_;
  double handicap_ = 1;
  double best_cost_ = INFINITY;
  Plan best_;
};

}  // namespace

Plan plan_region(const Flow& flow, const std::array<uint32_t, 3>& group_size, const VectorUnit& unit) {
  if (std::optional<Obstacle> obstacle = find_obstacle(flow)) return {.obstacle = std::move(obstacle)};
  return Planner(flow, group_size, unit).run();
}

}  // namespace tandem::compiler
