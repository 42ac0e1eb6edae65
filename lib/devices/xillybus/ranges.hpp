// A set of addresses, kept as disjoint ranges.
#pragma once

#include <cstddef>
#include <map>
#include <optional>

namespace tandem::xillybus {

class Ranges {
 public:
  void add(size_t start, size_t size);
  void remove(size_t start, size_t size);
  bool overlaps(size_t start, size_t size) const;
  // The start of the smallest range of at least that size.
  std::optional<size_t> best_fit(size_t size) const;

 private:
  std::map<size_t, size_t> ends_;  // by start
};

}  // namespace tandem::xillybus
