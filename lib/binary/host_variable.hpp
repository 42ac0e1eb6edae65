// How the host finds a program-scope variable by its name.
#pragma once

#include <cstddef>

namespace tandem {

// Every field is one machine word.
struct HostVariable {
  enum Access : size_t { read, write, read_write, none };  // as SPIR-V numbers them

  std::byte* address;
  size_t size;
  Access access;
};

// A CPU's data object has one for each variable, under this prefix and the name.
inline constexpr const char* host_variable_prefix = "tandem.host.";

// On a variable in bitcode whose SPIR-V names it for the host: the access's digit, then that name.
inline constexpr const char* host_access_attribute = "tandem.host-access";

}  // namespace tandem
