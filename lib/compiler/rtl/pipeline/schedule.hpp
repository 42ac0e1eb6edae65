// Cuts a graph of cells into stages that each fit the clock, and finds the registers between them.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <climits>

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
  unsigned start = 0;  // where it takes its operands
  unsigned stage = 0;  // where it gives its value; later only for a unit
  // The bits that go on into each later stage. A steady value needs one register, whatever the stage.
  std::vector<BitSpan> registers;
  bool is_steady = false;
};

class Schedule {
 public:
  // Where the passes of a loop overlap: the unit `early` of one pass starts after `late` of the pass before.
  // By their numbers; without `early`, the whole pass does.
  struct Recurrence {
    std::optional<unsigned> early;
    unsigned late;
  };

  struct Job {
    std::vector<Bits> outputs;
    std::vector<Bits> effects;                 // units whose values nobody needs
    llvm::function_ref<bool(Bits)> is_steady;  // of an input
    bool registers_outputs = true;
    std::vector<Recurrence> recurrences{};
  };

  explicit Schedule(const Job& job);

  const std::vector<Bits>& nodes() const { return nodes_; }
  const Slot& slot(Bits node) const { return slots_[node->id]; }

  unsigned interval() const { return interval_; }  // in stages; the least found for the recurrences
  unsigned stages() const { return stages_; }
  // The outputs leave together, this many clocks after their inputs came, and that late in the clock.
  unsigned latency() const { return latency_; }
  Picoseconds output_delay() const { return output_delay_; }
  Picoseconds longest_stage() const { return longest_; }
  CellCounts area() const {
    return area([](Bits node) { return area_of(*node); });
  }
  CellCounts area(llvm::function_ref<CellCounts(Bits)> cells_of) const;

  // The stage whose copy of `node` a user in `stage` reads.
  unsigned source_stage(Bits node, unsigned stage) const;

 private:
  void place(const Job& job, llvm::ArrayRef<unsigned> earliest);
  bool overlap(const Job& job, unsigned interval);
  void delay_early_work(const Job& job);
  void delay_late_units(const Job& job);
  void carry(Bits value, BitSpan bits, unsigned stage);

  std::vector<Bits> nodes_;
  std::vector<Slot> slots_;  // by id
  unsigned interval_ = 1;
  unsigned stages_ = 1;
  unsigned latency_ = 0;
  Picoseconds longest_ = 0;
  Picoseconds output_delay_ = 0;
};

// Calls `visit` with the pieces of constants, inputs and cells that these bits are wired to, the lowest
// first, and the number of times that each is repeated.
void trace_wiring(Bits value, BitSpan bits, llvm::function_ref<void(Bits, BitSpan, unsigned)> visit);

}  // namespace tandem::rtl
