// Cuts a graph of cells into stages that each fit the clock, and finds the registers between them.
#pragma once

#include "compiler/rtl/dataflow.hpp"
#include "compiler/rtl/pipeline/cell_model.hpp"

namespace tandem::rtl {

struct BitSpan {
  unsigned lowest = UINT_MAX;
  unsigned end = 0;

  unsigned width() const { return end - lowest; }
  bool operator==(const BitSpan&) const = default;
};

// The place of an input or a cell. Wiring has none: it is laid anew in each stage that uses it.
struct Slot {
  unsigned stage = 0;
  // The bits that go on into each later stage. A steady value needs one register, whatever the stage.
  std::vector<BitSpan> registers;
  bool is_steady = false;
};

class Schedule {
 public:
  explicit Schedule(const Dataflow& flow);

  const std::vector<Bits>& nodes() const { return nodes_; }
  const Slot& slot(Bits node) const { return slots_[node->id]; }

  // The outputs leave the last stage's registers, this many clocks after their inputs came.
  unsigned stages() const { return stages_; }
  Picoseconds longest_stage() const { return longest_; }
  CellCounts area() const;

  // The stage whose copy of `node` a user in `stage` reads.
  unsigned source_stage(Bits node, unsigned stage) const;

 private:
  void place(const Dataflow& flow);
  void carry(Bits value, BitSpan bits, unsigned stage);

  std::vector<Bits> nodes_;
  std::vector<Slot> slots_;  // by id
  unsigned stages_ = 1;
  Picoseconds longest_ = 0;
};

// Calls `visit` with the pieces of constants, inputs and cells that these bits are wired to, the lowest
// first, and the number of times that each is repeated.
void trace_wiring(Bits value, BitSpan bits, llvm::function_ref<void(Bits, BitSpan, unsigned)> visit);

}  // namespace tandem::rtl
