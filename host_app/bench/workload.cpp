#include "bench/workload.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>

namespace tandem::bench {
namespace {

template <class T>
std::string compare(const std::vector<T>& actual, const std::vector<T>& expected,
                    const Tolerance& tolerance) {
  size_t misses = 0;
  size_t first = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    const double wanted = expected[i];
    const bool close =
        std::abs(actual[i] - wanted) <= tolerance.error * std::max(tolerance.unit, std::abs(wanted));
    if (!close && misses++ == 0) first = i;
  }
  if (misses <= static_cast<size_t>(tolerance.misses * expected.size())) return {};
  std::ostringstream message;
  message.precision(12);
  message << misses << " of " << expected.size() << " elements differ; element " << first << " is "
          << +actual[first] << ", not " << +expected[first];
  return message.str();
}

}  // namespace

template <class T>
Check matches(std::vector<T> expected, Tolerance tolerance) {
  if (tolerance.any_order) std::sort(expected.begin(), expected.end());
  return [expected = std::move(expected), tolerance](std::span<const std::byte> bytes) {
    std::vector<T> actual(expected.size());
    std::memcpy(actual.data(), bytes.data(), actual.size() * sizeof(T));
    if (tolerance.any_order) std::sort(actual.begin(), actual.end());
    return compare(actual, expected, tolerance);
  };
}

template Check matches(std::vector<uint8_t>, Tolerance);
template Check matches(std::vector<int16_t>, Tolerance);
template Check matches(std::vector<int32_t>, Tolerance);
template Check matches(std::vector<uint32_t>, Tolerance);
template Check matches(std::vector<float>, Tolerance);
template Check matches(std::vector<double>, Tolerance);

std::vector<Family> all_families() {
  return {streaming_family(), dense_family(),    cooperative_family(), math_family(),
          doubles_family(),   geometry_family(), filters_family(),     irregular_family(),
          loops_family(),     images_family(),   sub_groups_family(),  halves_family()};
}

}  // namespace tandem::bench
