// The ways that a work-item can take through a function, and the conditions for each.
#pragma once

#include "compiler/rtl/lower/predicate.hpp"
#include "compiler/rtl/lower/values.hpp"

namespace tandem::rtl {

// One way into a block, or out of the function. It brings the values of the phis, or the returned value.
struct Arrival {
  Predicate when;
  std::vector<std::optional<Lanes>> values;  // none where undefined
};

class Paths {
 public:
  Paths(Values& values, Predicates& predicates) : values_(values), predicates_(predicates) {}

  void leave(const llvm::Instruction& terminator, Predicate when);
  void jump(const llvm::BasicBlock& from, const llvm::BasicBlock& to, Predicate when);

  Predicate any_of(const std::vector<Arrival>& ways);
  Lanes merge(const std::vector<Arrival>& ways, size_t value, llvm::Type* type);

  llvm::DenseMap<const llvm::BasicBlock*, std::vector<Arrival>> arrivals;
  std::vector<Arrival> returns;

 private:
  std::optional<Lanes> if_defined(const llvm::Value* value);

  Values& values_;
  Predicates& predicates_;
};

}  // namespace tandem::rtl
