#include "compiler/rtl/engine/survey.hpp"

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

bool fills_local_memory(const Loop& loop) {
  const auto is_fill = [](const Instruction& each) {
    return isa<StoreInst>(each) && getLoadStoreAddressSpace(&each) == local_space;
  };
  return any_of(loop.blocks(), [&](const BasicBlock* block) { return any_of(*block, is_fill); });
}

// As one that fills or empties local memory does: `for (i = local id; i < 256; i += local size)`.
bool steps_by_group(const Loop& loop, ScalarEvolution& scalars) {
  const ICmpInst* test = loop.getLatchCmpInst();
  if (!test || !(isa<Constant>(test->getOperand(1)) || fills_local_memory(loop))) return false;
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
      is_single_item(dimensions_used(kernel).empty() &&
                     (groups == EngineGroups::none || count(info.required_group_size, 1U) == 3)),
      is_flat(all_of(dimensions_used(kernel), [](unsigned dimension) { return dimension == 0; })),
      may_signal(any_of(instructions(kernel),
                        [](const Instruction& each) { return each.isAtomic() || each.isVolatile(); })),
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
  study_stores();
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
      // By a signal, a work-item may see another's store although its own way leads from no store to a load.
      if (other == written && !may_signal) objects[number_of(kernel.getArg(written))].is_read_first = true;
    }
  }
}

}  // namespace tandem::rtl
