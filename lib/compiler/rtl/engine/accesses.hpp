// Enters a tile's accesses in its trace, each at the lowest level that keeps its work-item's order.
#pragma once

#include "compiler/rtl/engine/guesses.hpp"

namespace tandem::rtl {

class Accesses {
 public:
  explicit Accesses(Trace& trace) : trace_(trace), guesses_(trace), lanes_(trace.lanes) {}

  // Its address counts from the start of the object. Gives the answer; lanes that load alike share one.
  Bits add(Access access, unsigned lane);
  void fence(unsigned lane);

  // a - b, if that is a constant.
  std::optional<int64_t> distance(Bits a, Bits b);

  Guesses& guesses() { return guesses_; }

  // Finds those that an effect depends on.
  void mark_live();

 private:
  struct History {
    unsigned block = 0;
    std::vector<unsigned> accesses;
    unsigned fenced = 0;  // the highest level before the last fence
  };

  Bits add_by_guess(Access access, unsigned lane);
  Bits add_to_parts(Access access, unsigned lane);
  Bits enter(Access access, unsigned lane);
  History& history_of(unsigned lane);
  Bits own_part(const Object& object);
  bool must_follow(const Access& later, const Access& earlier) const;
  Bits stored_value(const Access& load, const History& history) const;
  void absorb_store(Access& store, const History& history);
  unsigned level_of(Bits value);

  Trace& trace_;
  Guesses guesses_;
  LinearForms forms_;
  std::vector<History> lanes_;
  llvm::DenseMap<unsigned, unsigned> levels_;  // by node
  std::map<std::array<unsigned, 7>, unsigned> loads_;
  std::map<unsigned, unsigned> additions_;  // so far, by object
};

}  // namespace tandem::rtl
