#include "compiler/cpu/vectorize/plan.hpp"

#include <llvm/IR/InstIterator.h>

#include <cmath>
#include <stdexcept>

#include "compiler/cpu/vectorize/layout.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr unsigned max_parts = 8;
constexpr unsigned max_vectors = 16;
constexpr unsigned max_tile_items = 256;
constexpr double max_vector_instructions = 5000;
constexpr double cost_of_doubling = 1.08;  // in build time: a larger tile has to gain more than this
constexpr double cost_of_masks = 1.3;
constexpr double promise_of_lone_loops = 0.5;  // where lanes have a doubtful one

struct Offer {
  Plan plan;
  double cost;
  bool needs_wish;  // the estimate alone is not trusted to choose it

  Wishes granted() const {
    const std::optional<Tile>& tile = plan.full ? plan.full : plan.partial;
    return tile ? Wishes{tile->lane_dimension, tile->parts, tile->rows} : Wishes{Wishes::no_lanes};
  }

  // The lowest is taken.
  auto rank(const Wishes& wishes) const {
    const Wishes own = granted();
    const int misses = (wishes.parts && wishes.parts != own.parts) + (wishes.rows && wishes.rows != own.rows);
    return std::tuple(wishes.lanes && wishes.lanes != own.lanes, misses, needs_wish, cost);
  }
};

class Planner {
 public:
  Planner(const Flow& flow, const Extents& extents, Planning& planning)
      : flow_(flow),
        group_size_(extents.group_size),
        dimensions_(extents.dimensions),
        planning_(planning),
        width_(natural_width(flow, planning.unit)) {
    erase_if(dimensions_, [&](unsigned dimension) { return group_size_[dimension] == 1; });
    // Without ids, loops mean a task, whose vectors are along those loops.
    if (dimensions_.empty() && group_size_[0] != 1 && (flow.loops().empty() || group_size_[0] != 0))
      dimensions_.push_back(0);
  }

  Choice run(const Wishes& wishes) {
    for (unsigned lanes : dimensions_) {
      // Ranges are mostly longest in their first dimension.
      handicap_ = lanes == dimensions_.front() ? 1 : 1.5;
      const auto* rows = find_if(dimensions_, [&](unsigned other) { return other != lanes; });
      consider(lanes, rows == dimensions_.end() ? std::nullopt : std::optional(*rows));
    }
    if (offers_.empty()) return {};
    const Offer& chosen = best_for(wishes);
    return {chosen.plan, chosen.cost, only_streams_ && flow_.loops().empty(),
            alternatives_to(chosen, wishes)};
  }

 private:
  const Offer& best_for(const Wishes& wishes) const {
    return *std::ranges::min_element(offers_, {}, [&](const Offer& offer) { return offer.rank(wishes); });
  }

  std::vector<Alternative> alternatives_to(const Offer& chosen, const Wishes& wishes) const {
    SmallVector<Wishes> changes{{Wishes::no_lanes}};
    for (const unsigned lanes : dimensions_) changes.push_back({lanes});
    if (const Wishes own = chosen.granted(); own.parts && own.rows) {
      append_range(changes, std::array<Wishes, 4>{{{.parts = *own.parts * 2},
                                                   {.parts = *own.parts / 2},
                                                   {.rows = *own.rows * 2},
                                                   {.rows = *own.rows / 2}}});
    }
    // Dropping the wishes leads back to the estimate's own choice.
    SmallPtrSet<const Offer*, 8> seen{&chosen, &best_for({})};
    std::vector<Alternative> alternatives;
    for (const Wishes& change : changes) {
      const Offer& other = best_for(wishes.with(change));
      if (!seen.insert(&other).second) continue;
      // No estimate knows how many lanes will be active, or how the caches will take a gather.
      const double error = !change.lanes ? 1.35 : is_irregular_ ? 4 : 1.5;
      const double least = has_doubtful_loop_ && change.lanes == Wishes::no_lanes ? promise_of_lone_loops : 0;
      const double promise = std::max(1 - other.cost / error / chosen.cost, least);
      if (promise > 0) alternatives.push_back({change, promise});
    }
    return alternatives;
  }

  bool fits(unsigned dimension, unsigned items) const {
    return group_size_[dimension] == 0 || items <= group_size_[dimension];
  }

  // The share of the items that steps of this length leave over.
  double left_over(unsigned dimension, unsigned step) const {
    const double size = group_size_[dimension];
    return size != 0 ? std::fmod(size, step) / size : (step - 1) / 2.0 / typical_length();
  }

  double typical_length() const { return dimensions_.size() == 1 ? 8192 : 1024; }

  void consider(unsigned lanes, std::optional<unsigned> rows) {
    Tile tile{.lane_dimension = lanes, .row_dimension = rows.value_or((lanes + 1) % 3), .width = width_};
    while (tile.width > 2 && !fits(lanes, tile.width / 2 + 1)) tile.width /= 2;
    Tile partial = tile;
    partial.partial = true;
    const bool is_short = !fits(lanes, tile.width);
    const Estimate estimate(flow_, is_short ? partial : tile, planning_);
    const double one_vector = estimate.cycles_per_item(1, 1);
    const double scalar = estimate.scalar_cycles_per_item();
    only_streams_ |= !estimate.crosses_rows();
    has_doubtful_loop_ |= estimate.has_doubtful_loop();
    is_irregular_ |= estimate.is_irregular();
    offer(scalar * cost_of_masks,
          {.obstacle = Obstacle{nullptr, "gathers and idle lanes would cost more than vectors gain"}});
    if (is_short) return offer(one_vector * tile.width / group_size_[lanes], {.partial = partial});

    partial_cost_ = one_vector * cost_of_masks;
    // Programs for CPUs run a few items that loop for long, and one of several dimensions is often short.
    const bool may_be_few = group_size_[lanes] == 0 &&
                            (!flow_.loops().empty() || rows || makes_calls(flow_.function())) &&
                            estimate.vector_instructions(1, 1) < max_vector_instructions / 4;
    const double break_even = one_vector * tile.width / scalar;
    fewest_lanes_ = may_be_few && break_even > 2.5 ? std::min<double>(break_even, tile.width) : 1;
    consider_sizes(estimate, tile, partial, 1);
    if (!rows || makes_calls(flow_.function())) return;
    tile.rows = 2;
    const Estimate with_rows(flow_, tile, planning_);
    // Where parts could do the same, rows only cut a stream into pieces that the prefetcher cannot follow.
    const bool only_streams =
        group_size_[lanes] == 0 && flow_.loops().empty() && !with_rows.rows_share_accesses();
    if (!only_streams && !with_rows.shapes().divergence().any())
      consider_sizes(with_rows, tile, partial, max_vectors);
  }

  void consider_sizes(const Estimate& estimate, Tile tile, const Tile& partial, unsigned max_rows) {
    // Each part has its own masks, and waits for the slowest lane of all.
    const unsigned usual_parts = estimate.shapes().divergence().any() ? 4 : 8;
    // Where each step fetches its lines anew, a second vector is nearly free.
    const double usual_length = estimate.has_crowded_streams() ? 3 : 1;
    const unsigned min_rows = tile.rows;
    for (tile.parts = 1; tile.parts <= max_parts && fits(tile.lane_dimension, tile.span()); tile.parts *= 2) {
      for (tile.rows = min_rows; tile.rows <= max_rows && fits(tile.row_dimension, tile.rows);
           tile.rows *= 2) {
        const unsigned vectors = tile.parts * tile.rows;
        const double length = estimate.vector_instructions(tile.parts, tile.rows) / max_vector_instructions;
        if (vectors > 1 && (vectors > max_vectors || vectors * tile.width > max_tile_items || length > 4))
          continue;
        consider_tile(estimate, tile, partial,
                      vectors > 1 && (length > usual_length || tile.parts > usual_parts));
      }
    }
  }

  void consider_tile(const Estimate& estimate, const Tile& tile, const Tile& partial, bool needs_wish) {
    const unsigned vectors = tile.parts * tile.rows;
    double rest = left_over(tile.lane_dimension, tile.span()) + left_over(tile.row_dimension, tile.rows);
    if (estimate.shapes().speculates()) rest += tile.span() / typical_length();
    Plan plan{.full = tile, .fewest_lanes = fewest_lanes_};
    if (rest > 0) plan.partial = partial;
    // A second copy of a long region is not worth its build time.
    if (rest > 0 && vectors == 1 && estimate.vector_instructions(1, 1) > max_vector_instructions / 2)
      plan.full.reset();
    const double cost =
        std::lerp(estimate.cycles_per_item(tile.parts, tile.rows), partial_cost_, std::min(rest, 1.0));
    offer(cost * std::pow(cost_of_doubling, Log2_32(vectors)), plan, needs_wish);
  }

  void offer(double cost, const Plan& plan, bool needs_wish = false) {
    offers_.push_back({plan, cost * handicap_, needs_wish});
  }

  const Flow& flow_;
  std::array<uint32_t, 3> group_size_;
  SmallVector<unsigned, 3> dimensions_;
  Planning& planning_;
  unsigned width_;
  double handicap_ = 1;
  double partial_cost_ = 0;
  unsigned fewest_lanes_ = 1;
  bool only_streams_ = false;
  bool is_irregular_ = false;
  bool has_doubtful_loop_ = false;
  std::vector<Offer> offers_;
};

Plan plan_sub_groups(const Flow& flow, const Extents& extents) {
  const uint32_t row = extents.group_size[0];
  const Tile full{.width = extents.sub_groups.size, .is_sub_group = true};
  Plan plan;
  if (row == 0 || row >= full.width) plan.full = full;
  if (row == 0 || row % full.width != 0 || Shapes::of_tile(flow, full).speculates()) {
    plan.partial = full;
    plan.partial->partial = true;
  }
  return plan;
}

}  // namespace

Choice plan_region(const Flow& flow, const Extents& extents, Planning& planning, bool vectorize,
                   const Wishes& wishes) {
  const bool needs_step = any_of(instructions(flow.function()), [](const Instruction& instruction) {
    return is_collective(primitive_of(&instruction));
  });
  if (!vectorize && !needs_step) return {};
  if (std::optional<Obstacle> obstacle = find_obstacle(flow)) {
    if (!needs_step) return {{.obstacle = std::move(obstacle)}};
    if (obstacle->is_absolute)
      throw std::runtime_error("sub-groups need vectors, and there is " + obstacle->reason);
  }
  if (needs_step || !calls_of(flow.function(), Primitive::sub_group_lane).empty())
    return {plan_sub_groups(flow, extents)};
  return Planner(flow, extents, planning).run(wishes);
}

}  // namespace tandem::compiler
