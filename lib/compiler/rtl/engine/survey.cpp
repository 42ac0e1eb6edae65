#include "compiler/rtl/engine/survey.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "binary/cpu_abi.hpp"
#include "compiler/analysis/address.hpp"
#include "compiler/analysis/evolution.hpp"
#include "compiler/analysis/shapes.hpp"
#include "compiler/analysis/waits.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/rtl/engine/accumulators.hpp"
#include "compiler/rtl/engine/simplify.hpp"
#include "compiler/rtl/lower/origins.hpp"

using namespace llvm;
using namespace tandem::compiler;

namespace tandem::rtl {
namespace {

// For loops of unknown length. Those with barriers mostly halve something.
constexpr double usual_trips = 256;
constexpr double usual_trips_in_nest = 32;
constexpr double usual_trips_with_barrier = 10;
constexpr double usual_trips_by_group = 4;
constexpr double usual_trips_of_share = 16;

constexpr unsigned most_stencil_rows = 16;
constexpr unsigned pages_in_step = 4;  // of a row; the first and the last may be used only in part
constexpr unsigned items_for_each_swept_byte =
    2048;  // of an element, in a matrix that every row of the range reads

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

bool is_addition(const Instruction& access) {
  const auto* update = dyn_cast<AtomicRMWInst>(&access);
  return update && update->use_empty() && update->getType()->isIntegerTy(32) &&
         is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, update->getOperation());
}

// How far an access lies from the start of its object, as the logic counts.
const SCEV* offset_of(const Instruction& access, ScalarEvolution& scalars) {
  const SCEV* offset = scalars.removePointerBase(scalars.getSCEV(accessed_pointer(access)));
  return scalars.getTruncateOrNoop(offset, Type::getInt32Ty(access.getContext()));
}

const Value* base_of(const Instruction& access, ScalarEvolution& scalars) {
  return cast<SCEVUnknown>(scalars.getPointerBase(scalars.getSCEV(accessed_pointer(access))))->getValue();
}

// As one that fills local memory does, up to a constant: `for (i = local id; i < 256; i += local size)`.
bool steps_by_group(const Loop& loop, ScalarEvolution& scalars) {
  const ICmpInst* test = loop.getLatchCmpInst();
  if (!test || !isa<Constant>(test->getOperand(1))) return false;
  return SCEVExprContains(scalars.getSCEV(test->getOperand(0)), [](const SCEV* part) {
    const auto* unknown = dyn_cast<SCEVUnknown>(part);
    return unknown && primitive_of(unknown->getValue()) == Primitive::group_word &&
           primitive_argument(unknown->getValue()) / 3 * 3 * sizeof(size_t) == offsetof(cpu::WorkGroup, size);
  });
}

bool is_never_zero(const SCEV* step) {
  while (const auto* cast = dyn_cast<SCEVCastExpr>(step)) step = cast->getOperand();
  if (const auto* product = dyn_cast<SCEVMulExpr>(step)) return all_of(product->operands(), is_never_zero);
  const auto* unknown = dyn_cast<SCEVUnknown>(step);
  if (!unknown) return isa<SCEVConstant>(step) && !step->isZero();
  if (primitive_of(unknown->getValue()) != Primitive::group_word) return false;
  const size_t field = primitive_argument(unknown->getValue()) / 3 * 3 * sizeof(size_t);
  return field == offsetof(cpu::WorkGroup, global_size) || field == offsetof(cpu::WorkGroup, size);
}

bool has_barrier(const Loop& loop) {
  return any_of(calls_of(*loop.getHeader()->getParent(), Primitive::barrier),
                [&](const CallInst* barrier) { return loop.contains(barrier); });
}

// As in `for (...; i += step) out[i] = f(in[i])`: each element is read before it is written, and never after.
bool walks_ahead(const Instruction& load, const Instruction& store, Evolution& evolution) {
  if (!isa<LoadInst>(load) || !isa<StoreInst>(store) || !evolution.dominators.dominates(&load, &store))
    return false;
  const auto* walk = dyn_cast<SCEVAddRecExpr>(offset_of(load, evolution.scalars));
  const Loop* loop = evolution.loops.getLoopFor(load.getParent());
  const DataLayout& layout = load.getDataLayout();
  const uint64_t size = layout.getTypeStoreSize(load.getType());
  return walk && walk == offset_of(store, evolution.scalars) && walk->isAffine() && walk->getLoop() == loop &&
         loop->isOutermost() && !has_barrier(*loop) && is_never_zero(walk->getOperand(1)) &&
         evolution.scalars.getMinTrailingZeros(walk->getOperand(1)) >= Log2_64_Ceil(size) &&
         size == layout.getTypeStoreSize(getLoadStoreType(&store));
}

// They walk together by a constant step, and in one pass span no more than that.
bool stay_within_step(ArrayRef<const Instruction*> accesses, Evolution& evolution) {
  constexpr unsigned most_step_bits = 16;  // so the passes under way do not wrap around onto each other
  ScalarEvolution& scalars = evolution.scalars;
  const auto* walk = dyn_cast<SCEVAddRecExpr>(offset_of(*accesses.front(), scalars));
  if (!walk || walk->getLoop() != evolution.loops.getLoopFor(accesses.front()->getParent())) return false;
  const auto* step = dyn_cast<SCEVConstant>(walk->getStepRecurrence(scalars));
  if (!step || step->getAPInt().getSignificantBits() > most_step_bits) return false;
  int64_t start = 0;
  int64_t end = 0;
  for (const Instruction* access : accesses) {
    const auto* distance = dyn_cast<SCEVConstant>(scalars.getMinusSCEV(offset_of(*access, scalars), walk));
    if (!distance || !isa<Argument, GlobalVariable, AllocaInst>(base_of(*access, scalars))) return false;
    const int64_t at = distance->getAPInt().getSExtValue();
    start = std::min(start, at);
    end = std::max<int64_t>(end, at + access->getDataLayout().getTypeStoreSize(getLoadStoreType(access)));
  }
  return end - start <= std::abs(step->getAPInt().getSExtValue());
}

}  // namespace

Value* accessed_pointer(const Instruction& instruction) {
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return instruction.getOperand(0);
  return isa<StoreInst>(instruction) ? instruction.getOperand(1) : nullptr;
}

Survey::Survey(Function& kernel, KernelInfo kernel_info, uint32_t local_room)
    : info(std::move(kernel_info)),
      local_argument_bytes(PowerOf2Ceil(local_room)),
      flow(kernel),
      groups(static_cast<EngineGroups>(kernel.getFnAttributeAsParsedInteger(group_use_attribute))),
      lane_dimension(kernel.getFnAttributeAsParsedInteger(lane_dimension_attribute)),
      is_single_item(dimensions_used(kernel).empty() && groups == EngineGroups::none),
      is_flat(all_of(dimensions_used(kernel), [](unsigned dimension) { return dimension == 0; })),
      may_wait(!find_waits(flow).empty()) {
  put_first(info.required_group_size, lane_dimension);
  positions.push_back(sizeof(EngineLaunch));
  for (const ArgumentInfo& argument : info.arguments) {
    positions.push_back(positions.back() +
                        (argument.kind == ArgumentKind::value ? alignTo(argument.size, 4) : 4));
  }
  Evolution evolution(kernel);
  find_objects();
  study_loops(evolution);
  study_traffic();
  study_additions();
  study_overlaps(evolution);
}

void Survey::find_objects() {
  using enum Object::Kind;
  Function& kernel = flow.function();
  const DataLayout& layout = kernel.getDataLayout();
  for (const Argument& argument : kernel.args()) {
    const ArgumentInfo& about = info.arguments[argument.getArgNo()];
    if (!argument.getType()->isPointerTy()) continue;
    const Object::Kind kind = about.kind == ArgumentKind::local_pointer ? local_argument : buffer;
    objects.push_back(
        {about.kind == ArgumentKind::value ? constant : kind, &argument, about.name, about.size});
  }
  for (const GlobalVariable& variable : kernel.getParent()->globals()) {
    objects.push_back({variable.getAddressSpace() == local_space ? local_variable : constant, &variable,
                       variable.getName().rsplit('.').second.str(),
                       layout.getTypeAllocSize(variable.getValueType())});
  }
  for (const Instruction& each : instructions(kernel)) {
    if (const auto* array = dyn_cast<AllocaInst>(&each)) {
      objects.push_back({private_array, array, "a private array", *array->getAllocationSize(layout)});
    }
  }
  for (const auto& [number, object] : enumerate(objects)) numbers_[object.value] = number;
}

SmallVector<unsigned, 2> Survey::objects_behind(const Value* pointer) const {
  SmallVector<const Value*> roots;
  getUnderlyingObjects(pointer, roots, nullptr, 0);
  erase_if(roots, IsaPred<ConstantPointerNull, UndefValue>);
  const bool are_known = all_of(roots, [&](const Value* root) { return numbers_.contains(root); });
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  SmallVector<unsigned, 2> found;
  for (const auto& [number, object] : enumerate(objects)) {
    const bool may_be = space == generic_space || space == object.value->getType()->getPointerAddressSpace();
    if (are_known ? is_contained(roots, object.value) : may_be) found.push_back(number);
  }
  return found;
}

void Survey::study_loops(Evolution& evolution) {
  const Shapes in_group = Shapes::of_group(flow);
  for (const Loop* loop : flow.loops().getLoopsInPreorder()) {
    const Loop* twin = evolution.loops.getLoopFor(loop->getHeader());
    const bool gathers = has_barrier(*loop);
    LoopFacts& facts = loops[loop];
    facts.line = line_of(loop->getStartLoc(), flow.function());
    if (loop->getExitingBlock() == loop->getLoopLatch()) {
      facts.exact_trips = evolution.scalars.getSmallConstantTripCount(twin);
      facts.trip_multiple = evolution.scalars.getSmallConstantTripMultiple(twin);
    }
    const unsigned most = evolution.scalars.getSmallConstantMaxTripCount(twin);
    // Work-items that go on to join their results mostly have a short share each.
    const ICmpInst* test = twin->getLatchCmpInst();
    const bool is_share = groups == EngineGroups::cooperation && test &&
                          advance_in(*loop, test->getOperand(0)).value_or(Advance{}).adds_run_time_distance;
    const double guess = steps_by_group(*twin, evolution.scalars)     ? usual_trips_by_group
                         : gathers                                    ? usual_trips_with_barrier
                         : is_share                                   ? usual_trips_of_share
                         : loop->isOutermost() && loop->isInnermost() ? usual_trips
                                                                      : usual_trips_in_nest;
    facts.trips = facts.exact_trips ? facts.exact_trips : most ? std::min<double>(most, guess) : guess;
    facts.runs = facts.trips * (loop->isOutermost() ? 1 : loops[loop->getParentLoop()].runs);
    facts.asked_copies = copies_by_pragma(*loop);
    facts.may_unroll = loop->isInnermost() && !gathers && !may_wait;
    facts.votes = gathers && !in_group.divergence().runs_together(loop->getHeader());
    if (is_single_item && facts.may_unroll) study_passes(*loop, evolution);
    most_runs = std::max(most_runs, facts.runs);
    for (PHINode& phi : loop->getHeader()->phis()) {
      if (phi.getType()->isIntegerTy())
        ranges.emplace(&phi, evolution.scalars.getSignedRange(evolution.scalars.getSCEV(&phi)));
    }
  }
}

// A single work-item has nothing but its own passes to fill a pipeline with.
void Survey::study_passes(const Loop& loop, Evolution& evolution) {
  std::map<unsigned, std::vector<const Instruction*>> by_object;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& each : *block) {
      if (each.isAtomic() || each.isVolatile()) return;
      if (!accessed_pointer(each)) continue;
      for (const unsigned number : objects_behind(accessed_pointer(each))) by_object[number].push_back(&each);
    }
  }
  LoopFacts& facts = loops[&loop];
  facts.overlaps = true;
  for (const auto& [number, accesses] : by_object) {
    if (stay_within_step(accesses, evolution)) facts.separate_objects.insert(number);
  }
}

bool Survey::overlaps_passes() const {
  return any_of(make_second_range(loops), [](const LoopFacts& facts) { return facts.overlaps; });
}

void Survey::study_traffic() {
  const SmallVector<unsigned, 3> dimensions = dimensions_used(flow.function());
  const Shapes shapes = Shapes::likely(flow, {.lane_dimension = dimensions.empty() ? 0 : dimensions.front()});
  // By object and direction. Accesses that move alike mostly share their bytes.
  std::map<std::pair<unsigned, bool>, std::pair<double, double>> touched_and_passed;
  for (const Instruction& access : instructions(flow.function())) {
    Value* pointer = accessed_pointer(access);
    if (!pointer) continue;
    const int64_t size =
        access.isAtomic()
            ? 0
            : access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)).getFixedValue();
    Stride stride = dimensions.empty() ? std::nullopt : shapes[pointer].lane;
    const auto spreads = [&](const Instruction& part) { return spreads_lanes(part, shapes); };
    if (!stride && !dimensions.empty() && !is_made_with(pointer, spreads)) stride = size;
    const bool is_divided = dimensions.size() == 1 && is_made_with(pointer, divides_id);
    const bool has_rows = dimensions.size() > 1 || is_divided;
    divides_range |= is_divided;
    const Loop* innermost = flow.loops().getLoopFor(access.getParent());
    double steps = 1;
    double leaps = 1;
    bool goes_down = false;
    for (const Loop* loop = innermost; loop; loop = loop->getParentLoop()) {
      const Advance advance = advance_in(*loop, pointer).value_or(Advance{});
      if (advance.constant != 0 || advance.adds_run_time_distance) steps *= loops[loop].trips;
      // The rows of a stencil are those of other work-items too.
      const bool is_short = loops[loop].exact_trips != 0 && loops[loop].trips <= most_stencil_rows;
      goes_down |= loop == innermost && advance.adds_run_time_distance && !is_short;
      if (advance.adds_run_time_distance && !has_rows && !is_short) leaps *= loops[loop].trips;
    }
    const bool is_shared = (is_divided && steps > 1) || any_of(dimensions, [&](unsigned each) {
                             return !moves_with_group(pointer, each);
                           });
    for (const unsigned number : objects_behind(pointer)) {
      Object& object = objects[number];
      if (object.kind != Object::Kind::buffer) continue;
      if (is_shared && goes_down && size != 0 && groups == EngineGroups::none && stride != 0)
        items_in_step = std::max<unsigned>(items_in_step, items_for_each_swept_byte * size);
      if (is_shared || access.isAtomic() || (!stride && steps == 1)) continue;
      const bool is_once = steps > 1 && steps >= loops[innermost].runs;
      if (!stride && !dimensions.empty()) {
        object.reuse = std::max(object.reuse,
                                is_once ? Object::Reuse::row_for_each_item : Object::Reuse::row_walked_again);
      }
      if (leaps > 1 && stride && *stride != 0 && isa<LoadInst>(access)) {
        // A step by the range's size is mostly whole pages, and the driver follows single ones best.
        const auto is_size = [](const Instruction& part) {
          return primitive_of(&part) == Primitive::group_word;
        };
        const unsigned pages = is_made_with(pointer, is_size) ? 1 : pages_in_step;
        if (is_once)
          items_in_step = std::max<unsigned>(items_in_step, pages * logic_page_bytes / std::abs(*stride));
        if (!is_once) object.reuse = std::max(object.reuse, Object::Reuse::row_walked_again);
      }
      auto& [touched, passed] = touched_and_passed[{number, isa<StoreInst>(access)}];
      touched += steps * size;
      passed = std::max(passed, stride ? leaps * std::abs(*stride) : touched);
    }
  }
  std::array<double, 2> totals{};
  for (const auto& [key, bytes] : touched_and_passed)
    totals[key.second] += std::min(bytes.first, bytes.second);
  link_bytes = std::max({link_bytes, totals[0], totals[1]});
}

void Survey::study_additions() {
  std::set<unsigned> others;
  for (const Instruction& access : instructions(flow.function())) {
    if (!accessed_pointer(access)) continue;
    const bool is_word = !access.isAtomic() && getLoadStoreType(&access)->getScalarType()->isIntegerTy(32) &&
                         getLoadStoreAlignment(&access) >= 4;
    for (const unsigned number : objects_behind(accessed_pointer(access))) {
      Object& object = objects[number];
      const bool is_local =
          object.kind == Object::Kind::local_argument || object.kind == Object::Kind::local_variable;
      if (is_local && is_addition(access) && !may_wait) {
        ++object.additions;
      } else if (!is_word) {
        others.insert(number);
      }
    }
  }
  for (const unsigned number : others) objects[number].additions = 0;
}

// Each buffer has a cache of its own, so none may be read where another has been written.
void Survey::study_overlaps(Evolution& evolution) {
  std::map<unsigned, std::vector<const Instruction*>> reads;
  std::map<unsigned, std::vector<const Instruction*>> writes;
  for (const Instruction& access : instructions(flow.function())) {
    if (!accessed_pointer(access)) continue;
    for (const unsigned number : objects_behind(accessed_pointer(access))) {
      if (objects[number].kind != Object::Kind::buffer) continue;
      (isa<LoadInst>(access) ? reads : writes)[objects[number].argument()].push_back(&access);
    }
  }
  // With these, a work-item may see another's store although its own way leads from no store to a load.
  const bool may_signal = any_of(instructions(flow.function()), [](const Instruction& each) {
    return each.isAtomic() || each.isVolatile();
  });
  for (const auto& [written, stores] : writes) {
    for (const auto& [other, loads] : reads) {
      const auto may_be_seen = [&](const Instruction* store) {
        return any_of(loads, [&](const Instruction* load) {
          return isPotentiallyReachable(store, load, nullptr, &evolution.dominators, &evolution.loops) &&
                 !walks_ahead(*load, *store, evolution);
        });
      };
      const Function& kernel = flow.function();
      if (other != written && were_stores_delayed(*kernel.getArg(written), *kernel.getArg(other))) continue;
      if (any_of(stores, may_be_seen)) continue;
      if (!writes.contains(other)) may_overlap[written].insert(other);
      if (other == written && !may_signal) objects[number_of(kernel.getArg(written))].is_read_first = true;
    }
  }
}

}  // namespace tandem::rtl
