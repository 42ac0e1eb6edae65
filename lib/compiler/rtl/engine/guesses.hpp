// What an index is away from edges, where neighbouring lanes reach neighbouring elements: without its clamps,
// and as if no lane had started a new row. Any guess is safe, since the logic checks it.
#pragma once

#include "compiler/rtl/engine/trace.hpp"

namespace tandem::rtl {

struct Guess {
  Bits value;
  Bits holds;          // if so, `value` is right
  bool moves = false;  // it grows from lane to lane
};

class Guesses {
 public:
  explicit Guesses(Trace& trace) : trace_(trace) {}

  // The node itself, if nothing simpler is likely.
  Guess of(Bits node);
  void expect(Bits node, Bits likely, bool moves);

 private:
  Guess derive(Bits node);
  Guess inside_edges(Bits node);
  std::optional<bool> outcome_inside(Bits condition);

  Trace& trace_;
  llvm::DenseMap<unsigned, Guess> known_;  // by node
};

}  // namespace tandem::rtl
