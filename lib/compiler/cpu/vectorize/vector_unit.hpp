// What the vectorizer knows of a processor.
#pragma once

#include <cstdint>

namespace llvm {
class TargetMachine;
}

namespace tandem::compiler {

// In cycles of throughput. Only ratios between plans matter.
struct Costs {
  double vector;
  double scalar;
  double load;
  double slow;  // a division or a square root
  double gather_per_lane;
  double scatter_per_lane;
  double atomic;
  double misprediction;  // on average, for a branch that depends on the item
  double call;       // of a widened function, for each vector: the caller's values go to the stack and back
  double lookahead;  // the work that the core can hold back while it starts on more
};

struct VectorUnit {
  unsigned register_bits;
  unsigned registers;
  unsigned narrowest_masked_access;  // in bytes; zero when the hardware masks none
  bool has_doubles;
  Costs costs;
  bool has_fma = false;
  // These two say what is quick, which a tactic may overrule.
  bool gathers = false;
  bool converts_longs = false;  // to doubles, in one instruction
  bool has_quick_masked_stores = false;

  // Otherwise a mask is a vector like any other, and costs as much to apply as an addition.
  bool has_mask_registers() const { return narrowest_masked_access == 1; }
  bool can_gather() const { return narrowest_masked_access != 0; }
  bool gathers_of(uint64_t bytes) const { return gathers && bytes >= 4; }

  bool masks_accesses_of(uint64_t bytes) const {
    return narrowest_masked_access != 0 && bytes >= narrowest_masked_access;
  }
};

VectorUnit vector_unit_of(const llvm::TargetMachine& machine);

}  // namespace tandem::compiler
