// The memory that the pretend GPU can reach. Its own has addresses at which the host would fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

namespace tandem::stand_in {

struct Fault {};

class Memory {
 public:
  static constexpr uintptr_t device_bit = uintptr_t{1} << 56;

  static bool is_on_device(uintptr_t address) { return (address & device_bit) != 0; }

  bool reaches(uintptr_t address, size_t bytes) const {
    const auto after = sizes.upper_bound(address);
    return after != sizes.begin() && address + bytes <= std::prev(after)->first + std::prev(after)->second;
  }

  // Throws Fault.
  std::byte* at(uintptr_t address, size_t bytes) const {
    if (!reaches(address, bytes)) throw Fault{};
    return reinterpret_cast<std::byte*>(address & ~device_bit);
  }

  // A copy may also name pageable memory.
  std::byte* for_copy(uintptr_t address, size_t bytes) const {
    return is_on_device(address) ? at(address, bytes) : reinterpret_cast<std::byte*>(address);
  }

  std::map<uintptr_t, size_t> sizes;
};

}  // namespace tandem::stand_in
