#include "compiler/rtl/lower/predicate.hpp"

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/refusal.hpp"

namespace tandem::rtl {
namespace {

constexpr size_t max_steps = 3'000'000;

}  // namespace

using enum Predicate;

Predicates::Predicates(Graph& graph)
    : decisions_{{0, never, never, graph.constant(1, 0)}, {0, always, always, graph.constant(1, 1)}},
      conditions_(1) {}

Predicate Predicates::when(Bits condition) {
  if (condition->is_constant()) return condition->value().isOne() ? always : never;
  if (is_not(condition)) return without(always, when(condition->operands[0]));
  const auto [entry, is_new] = variable_of_node_.try_emplace(condition->id, conditions_.size());
  if (is_new) conditions_.push_back(condition);
  return decide(entry->second, always, never);
}

Bits Predicates::bits(Predicate predicate, Predicate given) {
  predicate = restrict(predicate, given);
  if (const Decision decision = at(predicate); !decision.bits) {
    const Bits if_true = bits(decision.if_true);
    const Bits if_false = bits(decision.if_false);
    at(predicate).bits = select(conditions_[decision.variable], if_true, if_false);
  }
  return at(predicate).bits;
}

Bits Predicates::merge(llvm::ArrayRef<std::pair<Predicate, Bits>> cases) {
  auto [covered, merged] = cases.back();
  for (const auto& [predicate, value] : llvm::reverse(cases.drop_back())) {
    covered = either(covered, predicate);
    if (value != merged) merged = choose(bits(predicate, covered), value, merged);
  }
  return merged;
}

Predicate Predicates::branch(Predicate test, Predicate if_true, Predicate if_false) {
  if (if_true == test) if_true = always;
  if (if_false == test) if_false = never;
  if (test == always || if_true == if_false) return if_true;
  if (test == never) return if_false;
  if (if_true == always && if_false == never) return test;
  const std::tuple key(test, if_true, if_false);
  if (const auto known = branches_.find(key); known != branches_.end()) return known->second;
  if (branches_.size() > max_steps) throw Refusal("its branches combine in too many ways");

  const unsigned top = std::max({at(test).variable, at(if_true).variable, at(if_false).variable});
  const auto side = [&](bool value) {
    return branch(assume(test, top, value), assume(if_true, top, value), assume(if_false, top, value));
  };
  const Predicate set = side(true);
  const Predicate result = decide(top, set, side(false));
  branches_[key] = result;
  return result;
}

// Coudert and Madre's operator: drops the tests that `given` has already answered.
Predicate Predicates::restrict(Predicate predicate, Predicate given) {
  if (at(predicate).variable == 0 || at(given).variable == 0) return predicate;
  if (predicate == given) return always;
  const std::pair key(predicate, given);
  if (const auto known = restrictions_.find(key); known != restrictions_.end()) return known->second;

  const unsigned top = std::max(at(predicate).variable, at(given).variable);
  const Predicate given_set = assume(given, top, true);
  const Predicate given_clear = assume(given, top, false);
  Predicate result = never;
  if (at(predicate).variable != top) {
    result = restrict(predicate, either(given_set, given_clear));
  } else {
    const Predicate set = restrict(at(predicate).if_true, given_set);
    const Predicate clear = restrict(at(predicate).if_false, given_clear);
    result = given_set == never ? clear : given_clear == never ? set : decide(top, set, clear);
  }
  restrictions_[key] = result;
  return result;
}

Predicate Predicates::decide(unsigned variable, Predicate if_true, Predicate if_false) {
  if (if_true == if_false) return if_true;
  const auto [entry, is_new] =
      unique_.try_emplace({variable, if_true, if_false}, static_cast<Predicate>(decisions_.size()));
  if (is_new) decisions_.push_back({variable, if_true, if_false});
  return entry->second;
}

Predicate Predicates::assume(Predicate predicate, unsigned variable, bool value) {
  const Decision& decision = at(predicate);
  if (decision.variable != variable) return predicate;
  return value ? decision.if_true : decision.if_false;
}

}  // namespace tandem::rtl
