// The part of Survey that guesses how a kernel uses the link and the caches. No result depends on it.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/address.hpp"
#include "compiler/analysis/shapes.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/rtl/engine/survey.hpp"

using namespace llvm;
using namespace tandem::compiler;

namespace tandem::rtl {
namespace {

constexpr unsigned most_stencil_rows = 16;
constexpr unsigned usual_matrix_pages = 64;
constexpr unsigned pages_in_step = 4;       // of a row; the first and the last may be used only in part
constexpr unsigned items_for_sweep = 8192;  // of a matrix that every row of the range reads

bool is_made_with(const Value* value, function_ref<bool(const Instruction&)> is_sought) {
  SmallSetVector<const Value*, 16> parts;
  parts.insert(value);
  for (size_t next = 0; next < parts.size(); ++next) {
    const auto* part = dyn_cast<Instruction>(parts[next]);
    if (!part) continue;
    if (is_sought(*part)) return true;
    parts.insert_range(part->operand_values());
  }
  return false;
}

bool moves_with_group(const Value* value, unsigned dimension) {
  return is_made_with(value, [&](const Instruction& part) {
    const bool is_place = primitive_of(&part) == Primitive::global_id || names_the_group(part);
    return is_place && primitive_argument(&part) % 3 == dimension;
  });
}

// As in `id / n`, which makes rows and columns of a flat range.
bool divides_id(const Instruction& part) {
  const bool divides =
      part.isIntDivRem() ||
      is_contained({Instruction::And, Instruction::LShr, Instruction::AShr}, part.getOpcode());
  return divides && part.getOperand(0)->getType()->isIntegerTy() &&
         !is_made_with(part.getOperand(0),
                       [](const Instruction& each) { return isa<LoadInst, PHINode>(each); }) &&
         moves_with_group(part.getOperand(0), 0);
}

// Without one, an address that has no steady stride is only bent at the edges.
bool spreads_lanes(const Instruction& part, const Shapes& shapes) {
  const bool is_shift = part.getOpcode() == Instruction::Shl;
  bool scales = is_shift || part.getOpcode() == Instruction::Mul;
  if (const auto* by = scales ? dyn_cast<ConstantInt>(part.getOperand(1)) : nullptr)
    scales = by->getValue().ugt(is_shift ? Log2_32(largest_element) : largest_element);
  return (scales || accessed_pointer(part)) && shapes[&part].lane != 0;
}

// How an access moves through the loops around it, in one work-item.
struct Walk {
  double steps = 1;
  double step_bytes = 0;   // if it moves in one loop only, and by a constant
  double leaps = 1;        // by a run-time distance, in loops too long for a stencil
  bool goes_down = false;  // its innermost loop leaps
  bool is_once = false;    // no loop takes it over the same places again
};

Walk walk_of(const Instruction& access, const Survey& survey) {
  Walk walk;
  const Loop* innermost = survey.flow.loops().getLoopFor(access.getParent());
  for (const Loop* loop = innermost; loop; loop = loop->getParentLoop()) {
    const LoopFacts& facts = survey.loops.at(loop);
    const Advance advance = advance_in(*loop, accessed_pointer(access)).value_or(Advance{});
    if (advance.constant != 0 || advance.adds_run_time_distance) {
      walk.step_bytes = walk.steps == 1 && !advance.adds_run_time_distance ? std::abs(advance.constant) : 0;
      walk.steps *= facts.trips;
    }
    if (!advance.adds_run_time_distance || (facts.exact_trips != 0 && facts.trips <= most_stencil_rows))
      continue;
    walk.leaps *= facts.trips;
    walk.goes_down |= loop == innermost;
  }
  walk.is_once = walk.steps > 1 && walk.steps >= survey.loops.at(innermost).runs;
  return walk;
}

// Of a matrix that the range reads again and again. Narrow weights that a nest of loops walks are a
// convolution's.
unsigned usual_pages(const Walk& walk, unsigned element_bytes, unsigned depth) {
  if (walk.goes_down || element_bytes >= 4) return usual_matrix_pages;
  return usual_matrix_pages / (element_bytes == 1 && depth > 1 ? 4 : 2);
}

// As those of a filter at `x[i * step + k]`: the loop that walks them takes weights along that all work-items
// share, and its length is not what they lie apart.
bool may_rows_overlap(const Instruction& access, const Survey& survey, const Shapes& shapes) {
  const Loop& loop = *survey.flow.loops().getLoopFor(access.getParent());
  const ICmpInst* test = loop.getLatchCmpInst();
  const auto is_weight = [&](const Instruction& each) {
    return isa<LoadInst>(each) && shapes[&each].lane == 0;
  };
  const auto is_in_test = [&](const Value* factor) {
    while (const auto* cast = dyn_cast<CastInst>(factor)) factor = cast->getOperand(0);
    return is_made_with(test, [&](const Instruction& part) { return is_contained(part.operands(), factor); });
  };
  const auto steps_otherwise = [&](const Instruction& part) {
    return part.getOpcode() == Instruction::Mul && shapes[&part].lane != 0 &&
           !isa<Constant>(part.getOperand(1)) && none_of(part.operand_values(), is_in_test);
  };
  return isa<LoadInst>(access) && test && loop.isOutermost() && any_of(*access.getParent(), is_weight) &&
         is_made_with(accessed_pointer(access), steps_otherwise);
}

// A step by the range's size is mostly whole pages, and the driver follows single ones best.
unsigned items_for_columns(const Value* pointer, int64_t stride) {
  const auto is_size = [](const Instruction& part) { return primitive_of(&part) == Primitive::group_word; };
  return (is_made_with(pointer, is_size) ? 1 : pages_in_step) * logic_page_bytes / std::abs(stride);
}

}  // namespace

void Survey::study_traffic() {
  const SmallVector<unsigned, 3> dimensions = dimensions_used(flow.function());
  const Shapes shapes = Shapes::likely(flow, {.lane_dimension = dimensions.empty() ? 0 : dimensions.front()});
  const auto spreads = [&](const Instruction& part) { return spreads_lanes(part, shapes); };
  // By object and direction. Accesses that move alike mostly share their bytes.
  std::map<std::pair<unsigned, bool>, std::pair<double, double>> touched_and_passed;
  for (const Instruction& access : instructions(flow.function())) {
    const Value* pointer = accessed_pointer(access);
    if (!pointer || access.isAtomic()) continue;
    const unsigned size = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
    Stride stride = dimensions.empty() ? std::nullopt : shapes[pointer].lane;
    if (!stride && !dimensions.empty() && !is_made_with(pointer, spreads)) stride = size;
    const bool is_divided = dimensions.size() == 1 && is_made_with(pointer, divides_id);
    Walk walk = walk_of(access, *this);
    // In a range of rows, those that it leaps to are other work-items' too.
    if (dimensions.size() > 1 || is_divided) walk.leaps = 1;
    const bool is_shared = (is_divided && walk.steps > 1) || any_of(dimensions, [&](unsigned each) {
                             return !moves_with_group(pointer, each);
                           });
    for (const unsigned number : objects_behind(pointer)) {
      Object& object = objects[number];
      if (object.kind != Object::Kind::buffer) continue;
      divides_range |= is_divided;
      if (is_shared && (walk.goes_down || (walk.steps > 1 && dimensions.size() > 1 && stride != 0)))
        object.matrix_pages = usual_pages(walk, size, flow.loops().getLoopDepth(access.getParent()));
      if (is_shared && walk.goes_down && stride != 0 && (groups == EngineGroups::none || !is_flat))
        items_in_step = std::max(items_in_step, items_for_sweep);
      if (is_shared || (!stride && walk.steps == 1)) continue;
      const bool walks_row = !stride && !dimensions.empty();
      if (walks_row && may_rows_overlap(access, *this, shapes)) {
        object.reuse = Object::Reuse::row_for_each_item;
        object.matrix_pages = most_frames;
        continue;
      }
      const bool walks_column = walk.leaps > 1 && stride && *stride != 0 && isa<LoadInst>(access);
      if ((walks_row || walks_column) && !walk.is_once)
        object.reuse = std::max(object.reuse, Object::Reuse::row_walked_again);
      if (walks_row && walk.is_once) object.reuse = Object::Reuse::row_for_each_item;
      if (walks_column && walk.is_once)
        items_in_step = std::max(items_in_step, items_for_columns(pointer, *stride));
      auto& [touched, passed] = touched_and_passed[{number, isa<StoreInst>(access)}];
      touched += walk.steps * size;
      passed = std::max(passed, stride                 ? walk.leaps * std::abs(*stride)
                                : walk.step_bytes != 0 ? walk.steps * walk.step_bytes
                                                       : touched);
    }
  }
  std::array<double, 2> totals{};
  for (const auto& [key, bytes] : touched_and_passed)
    totals[key.second] += std::min(bytes.first, bytes.second);
  link_bytes = std::max({link_bytes, totals[0], totals[1]});
}

void Survey::study_stores() {
  if (groups != EngineGroups::none || may_signal) return;
  const Shapes lanes = Shapes::likely(flow, {.lane_dimension = 0});
  const Shapes rows = Shapes::likely(flow, {.lane_dimension = 1});
  const auto is_short = [](Stride step) { return step > 0 && step <= largest_element; };
  const auto spreads = [&](const Instruction& part) { return spreads_lanes(part, lanes); };
  for (const Instruction& store : instructions(flow.function())) {
    Value* pointer = isa<StoreInst>(store) ? accessed_pointer(store) : nullptr;
    if (!pointer) continue;
    const Stride stride = lanes[pointer].lane;
    if (stride ? std::abs(*stride) <= largest_element : !is_made_with(pointer, spreads)) continue;
    const Loop* loop = flow.loops().getLoopFor(store.getParent());
    const Advance advance = loop ? advance_in(*loop, pointer).value_or(Advance{}) : Advance{};
    for (const unsigned number : objects_behind(pointer)) {
      if (objects[number].kind != Object::Kind::buffer) continue;
      if (!loop && is_short(rows[pointer].lane)) objects[number].successor = Object::Successor::next_row;
      if (is_short(advance.constant) && !advance.adds_run_time_distance)
        objects[number].successor = Object::Successor::next_pass;
    }
  }
}

}  // namespace tandem::rtl
