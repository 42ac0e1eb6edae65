// What a fuzzer defines, and what it checks with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

// Any exception that leaves it is a finding.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data,
                                      size_t size);  // NOLINT(readability-identifier-naming)

namespace tandem::fuzz {

inline std::string_view as_text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline void expect(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "expected: %s\n", property);
  std::abort();
}

}  // namespace tandem::fuzz
