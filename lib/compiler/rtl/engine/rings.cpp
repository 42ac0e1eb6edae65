#include "compiler/rtl/engine/rings.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/evolution.hpp"

using namespace llvm;

namespace tandem::rtl {
namespace {

constexpr unsigned most_elements = 32;
constexpr unsigned most_trips = 256;

struct Ring {
  AllocaInst* array;
  Type* element;
  unsigned length;
  unsigned element_bytes;
};

// The accesses, if those are all that its address is used for.
bool find_accesses(Value* pointer, SmallVectorImpl<Instruction*>& accesses) {
  return all_of(pointer->uses(), [&](const Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    if (isa<GetElementPtrInst>(user)) return find_accesses(user, accesses);
    if (user->isLifetimeStartOrEnd()) return true;
    accesses.push_back(user);
    return isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1);
  });
}

// The element that it reaches in the first pass, if it reaches the next one round the ring in each later
// pass.
std::optional<unsigned> place_of(Instruction& access, const Ring& ring, const Loop& loop, unsigned trips,
                                 ScalarEvolution& scalars) {
  if (getLoadStoreType(&access) != ring.element) return std::nullopt;
  const SCEV* offset = scalars.removePointerBase(scalars.getSCEV(getLoadStorePointerOperand(&access)));
  std::optional<unsigned> first;
  for (unsigned pass = 0; pass < trips; ++pass) {
    LoopToScevMapT passes{{&loop, scalars.getConstant(APInt(32, pass))}};
    const auto* at = dyn_cast<SCEVConstant>(SCEVLoopAddRecRewriter::rewrite(offset, passes, scalars));
    if (!at || at->getAPInt().srem(ring.element_bytes) != 0) return std::nullopt;
    const unsigned place = mod(at->getAPInt().getSExtValue() / ring.element_bytes - pass, ring.length);
    if (first.value_or(place) != place) return std::nullopt;
    first = place;
  }
  return first;
}

void turn(const Ring& ring, unsigned steps, Instruction* before) {
  IRBuilder<> builder(before);
  const auto at = [&](unsigned index) {
    return builder.CreateConstGEP1_32(ring.element, ring.array, index % ring.length);
  };
  SmallVector<Value*> values;
  for (unsigned index = 0; index < ring.length; ++index)
    values.push_back(builder.CreateLoad(ring.element, at(index + steps)));
  for (const auto& [index, value] : enumerate(values)) builder.CreateStore(value, at(index));
}

// Only if that leaves no access at a run-time place.
void turn_if_ring(AllocaInst& array, compiler::Evolution& evolution) {
  ScalarEvolution& scalars = evolution.scalars;
  SmallVector<Instruction*> accesses;
  if (!find_accesses(&array, accesses) || accesses.empty()) return;
  Type* element = getLoadStoreType(accesses.front());
  const uint64_t bytes = *array.getAllocationSize(array.getDataLayout());
  const unsigned element_bytes = array.getDataLayout().getTypeAllocSize(element);
  if (bytes == 0 || bytes > most_elements * element_bytes || bytes % element_bytes != 0) return;
  const Ring ring{&array, element, static_cast<unsigned>(bytes / element_bytes), element_bytes};
  SmallMapVector<const Loop*, unsigned, 4> loops;  // with their trips
  for (Instruction* access : accesses) {
    if (isa<SCEVConstant>(scalars.removePointerBase(scalars.getSCEV(getLoadStorePointerOperand(access)))))
      continue;
    const Loop* loop = evolution.loops.getLoopFor(access->getParent());
    if (!loop || !loop->isInnermost() || loop->getExitingBlock() != loop->getLoopLatch()) return;
    const unsigned trips = loops[loop] = scalars.getSmallConstantTripCount(loop);
    if (trips <= ring.length || trips > most_trips) return;
  }
  SmallVector<std::pair<Instruction*, unsigned>> places;
  for (Instruction* access : accesses) {
    const Loop* loop = evolution.loops.getLoopFor(access->getParent());
    if (!loops.contains(loop)) continue;
    const std::optional<unsigned> place = place_of(*access, ring, *loop, loops[loop], scalars);
    if (!place) return;
    places.emplace_back(access, *place);
  }
  for (const auto& [access, place] : places) {
    access->setOperand(isa<StoreInst>(access) ? 1 : 0,
                       IRBuilder<>(access).CreateConstGEP1_32(ring.element, ring.array, place));
    setLoadStoreAlignment(access, Align(1));
  }
  for (const auto& [loop, trips] : loops) {
    turn(ring, 1, loop->getLoopLatch()->getTerminator());
    turn(ring, ring.length - trips % ring.length, &*loop->getExitBlock()->getFirstInsertionPt());
  }
}

}  // namespace

void turn_rings(Function& kernel) {
  // Scalar evolution knows only the remainders of unsigned numbers.
  for (compiler::Evolution evolution(kernel);
       Instruction& each : make_early_inc_range(instructions(kernel))) {
    const auto is_positive = [&](Value* value) {
      return evolution.scalars.isKnownNonNegative(evolution.scalars.getSCEV(value));
    };
    if (each.getOpcode() != Instruction::SRem || !each.getType()->isIntegerTy() ||
        !isa<Constant>(each.getOperand(1)) || !all_of(each.operand_values(), is_positive))
      continue;
    each.replaceAllUsesWith(IRBuilder<>(&each).CreateURem(each.getOperand(0), each.getOperand(1)));
    each.eraseFromParent();
  }
  compiler::Evolution evolution(kernel);
  for (Instruction& each : kernel.getEntryBlock()) {
    if (auto* array = dyn_cast<AllocaInst>(&each)) turn_if_ring(*array, evolution);
  }
}

}  // namespace tandem::rtl
