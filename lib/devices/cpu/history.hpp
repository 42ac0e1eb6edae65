// What earlier launches of a kernel tell about the next. None of it can change a result.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

namespace tandem::cpu {

// Updates from several threads may interleave, which at worst spoils one guess.
class CostModel {
 public:
  // `values` is a hash of the launch's value arguments, on which a loop's length may depend.
  std::optional<uint64_t> predict(uint64_t items, uint64_t values) const;
  void record(uint64_t items, uint64_t values, uint64_t nanoseconds);

 private:
  std::atomic<float> per_item_{-1};
  std::atomic<uint64_t> values_{0};
  std::atomic<unsigned> harmless_changes_{0};  // of the values, in a row
};

}  // namespace tandem::cpu
