// Checksums and content names.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tandem {

inline constexpr size_t digest_length = 32;

// The XXH3 128-bit hash, in lower-case hexadecimal.
std::string digest(std::string_view bytes);

}  // namespace tandem
