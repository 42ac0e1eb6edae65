// The conditions under which code runs, as binary decision diagrams over the branch conditions.
// Equal conditions are equal numbers, so paths that join again give back the condition from before the
// branch.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <tuple>

#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

enum class Predicate : unsigned { never, always };

class Predicates {
 public:
  explicit Predicates(Graph& graph);

  Predicate when(Bits condition);
  Predicate both(Predicate a, Predicate b) { return branch(a, b, Predicate::never); }
  Predicate either(Predicate a, Predicate b) { return branch(a, Predicate::always, b); }
  Predicate without(Predicate a, Predicate b) { return branch(b, Predicate::never, a); }

  // One bit that equals `predicate` wherever `given` holds.
  Bits bits(Predicate predicate, Predicate given = Predicate::always);

  // Of values whose predicates exclude each other, the one whose predicate holds.
  Bits merge(llvm::ArrayRef<std::pair<Predicate, Bits>> cases);

 private:
  struct Decision {
    unsigned variable;  // later conditions have higher numbers and are tested first
    Predicate if_true;
    Predicate if_false;
    Bits bits;  // made on first need
  };
  using Triple = std::tuple<unsigned, Predicate, Predicate>;

  Predicate branch(Predicate test, Predicate if_true, Predicate if_false);
  Predicate restrict(Predicate predicate, Predicate given);
  Predicate decide(unsigned variable, Predicate if_true, Predicate if_false);
  Predicate assume(Predicate predicate, unsigned variable, bool value);
  Decision& at(Predicate predicate) { return decisions_[static_cast<unsigned>(predicate)]; }

  std::vector<Decision> decisions_;
  std::vector<Bits> conditions_;  // by variable
  llvm::DenseMap<unsigned, unsigned> variable_of_node_;
  llvm::DenseMap<Triple, Predicate> unique_;
  llvm::DenseMap<std::tuple<Predicate, Predicate, Predicate>, Predicate> branches_;
  llvm::DenseMap<std::pair<Predicate, Predicate>, Predicate> restrictions_;
};

}  // namespace tandem::rtl
