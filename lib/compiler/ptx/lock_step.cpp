// Programs that were written for warps often pass values to their neighbours with no barrier.
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/evolution.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/ptx/steps.hpp"

using namespace llvm;

namespace tandem::compiler::gpu {
namespace {

bool is_local_access(const Instruction& each) {
  return isa<LoadInst, StoreInst>(each) && getLoadStoreAddressSpace(&each) == local_space;
}

bool orders_memory(const Instruction& each) {
  return isa<FenceInst>(each) || (isa<CallInst>(each) && each.mayWriteToMemory());
}

// Those of local memory, as far as the next barrier or fence.
SmallVector<LoadInst*> loads_soon_after(StoreInst& store) {
  constexpr size_t longest_search = 256;
  SmallSetVector<Instruction*, 32> reached;
  reached.insert(store.getNextNode());
  SmallVector<LoadInst*> loads;
  for (size_t next = 0; next < std::min(reached.size(), longest_search); ++next) {
    Instruction* each = reached[next];
    if (isa<LoadInst>(each) && is_local_access(*each)) loads.push_back(cast<LoadInst>(each));
    if (each->isTerminator()) {
      for (BasicBlock* block : successors(each)) reached.insert(&block->front());
    } else if (!orders_memory(*each)) {
      reached.insert(each->getNextNode());
    }
  }
  return loads;
}

class Neighbours {
 public:
  explicit Neighbours(Function& kernel) : evolution_(kernel), ids_(calls_of(kernel, Primitive::local_id)) {
    erase_if(ids_, [](const CallInst* id) { return primitive_argument(id) != 0; });
    // The steps of a tree double or halve, so one of them is 1.
    for (const Loop* loop : evolution_.loops.getLoopsInPreorder()) {
      for (const PHINode& step : loop->getHeader()->phis())
        if (step.getType()->isIntegerTy()) steps_[&step] = evolution_.scalars.getOne(step.getType());
    }
  }

  // Whether another work-item of the warp goes on to read the place.
  bool read(StoreInst& store) {
    const SCEV* own = address_of(store);
    const int64_t stride = distance(for_item(own, 0), for_item(own, 1));
    return stride != 0 && any_of(loads_soon_after(store), [&](LoadInst* load) {
             const int64_t bytes = distance(own, address_of(*load));
             return bytes != 0 && bytes % stride == 0 && std::abs(bytes / stride) < int64_t{ptx::warp_size};
           });
  }

 private:
  const SCEV* address_of(Instruction& access) {
    ScalarEvolution& scalars = evolution_.scalars;
    return SCEVParameterRewriter::rewrite(scalars.getSCEV(getLoadStorePointerOperand(&access)), scalars,
                                          steps_);
  }

  const SCEV* for_item(const SCEV* address, uint64_t item) {
    ValueToSCEVMapTy values;
    for (const CallInst* id : ids_) values[id] = evolution_.scalars.getConstant(id->getType(), item);
    return SCEVParameterRewriter::rewrite(address, evolution_.scalars, values);
  }

  // Zero unless it is a constant of 32 bits.
  int64_t distance(const SCEV* from, const SCEV* to) {
    const auto* bytes = dyn_cast<SCEVConstant>(evolution_.scalars.getMinusSCEV(to, from));
    return bytes && bytes->getAPInt().isSignedIntN(32) ? bytes->getAPInt().getSExtValue() : 0;
  }

  Evolution evolution_;
  SmallVector<CallInst*> ids_;
  ValueToSCEVMapTy steps_;
};

}  // namespace

void keep_lock_step(Compilation& compilation) {
  if (!compilation.cooperates) return;
  Neighbours neighbours(*compilation.kernel);
  const auto accesses = make_filter_range(instructions(*compilation.kernel), is_local_access);
  const auto passes_on = [&](Instruction& access) {
    return isa<StoreInst>(access) && !access.isVolatile() && neighbours.read(cast<StoreInst>(access));
  };
  if (none_of(accesses, passes_on)) return;
  for (Instruction& access : accesses) {
    if (auto* load = dyn_cast<LoadInst>(&access)) load->setVolatile(true);
    if (auto* store = dyn_cast<StoreInst>(&access)) store->setVolatile(true);
  }
}

}  // namespace tandem::compiler::gpu
