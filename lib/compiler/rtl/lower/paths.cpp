#include "compiler/rtl/lower/paths.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {

using llvm::BasicBlock;
using llvm::dyn_cast;

void Paths::jump(const BasicBlock& from, const BasicBlock& to, Predicate when) {
  Arrival arrival{when};
  for (const llvm::PHINode& phi : to.phis())
    arrival.values.push_back(if_defined(phi.getIncomingValueForBlock(&from)));
  arrivals[&to].push_back(std::move(arrival));
}

void Paths::leave(const llvm::Instruction& terminator, Predicate when) {
  const auto go = [&](const BasicBlock* to, Bits condition) {
    const Predicate taken = condition ? predicates_.both(when, predicates_.when(condition)) : when;
    if (taken == Predicate::never) return;
    when = predicates_.without(when, taken);
    jump(*terminator.getParent(), *to, taken);
  };
  if (const auto* branch = dyn_cast<llvm::BranchInst>(&terminator)) {
    if (branch->isConditional()) go(branch->getSuccessor(0), values_.of(*branch->getCondition()).front());
    go(branch->getSuccessor(branch->getNumSuccessors() - 1), {});
  } else if (const auto* choice = dyn_cast<llvm::SwitchInst>(&terminator)) {
    const Bits value = values_.of(*choice->getCondition()).front();
    for (const auto& option : choice->cases()) {
      go(option.getCaseSuccessor(), equal(value, like(value, option.getCaseValue()->getValue())));
    }
    go(choice->getDefaultDest(), {});
  } else if (const auto* exit = dyn_cast<llvm::ReturnInst>(&terminator)) {
    returns.push_back({when, {if_defined(exit->getReturnValue())}});
  } else if (!llvm::isa<llvm::UnreachableInst>(terminator)) {
    throw Unavailable("a computed goto");
  }
}

std::optional<Lanes> Paths::if_defined(const llvm::Value* value) {
  if (!value || llvm::isa<llvm::UndefValue>(value)) return std::nullopt;
  return values_.of(*value);
}

Predicate Paths::any_of(const std::vector<Arrival>& ways) {
  Predicate when = Predicate::never;
  for (const Arrival& arrival : ways) when = predicates_.either(when, arrival.when);
  return when;
}

Lanes Paths::merge(const std::vector<Arrival>& ways, size_t value, llvm::Type* type) {
  Lanes lanes = values_.of(*llvm::UndefValue::get(type));
  for (auto [i, lane] : llvm::enumerate(lanes)) {
    llvm::SmallVector<std::pair<Predicate, Bits>> cases;
    for (const Arrival& arrival : ways) {
      if (arrival.values[value]) cases.emplace_back(arrival.when, (*arrival.values[value])[i]);
    }
    if (!cases.empty()) lane = predicates_.merge(cases);
  }
  return lanes;
}

}  // namespace tandem::rtl
