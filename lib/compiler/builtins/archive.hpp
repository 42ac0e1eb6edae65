// The compiled kernel library, as the build packs it and the compiler embeds it: a count, that many
// entries sorted by symbol, then the names and the bitcode. Each entry is a module with one function.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tandem::compiler::builtins {

// Before the symbol of a builtin's form for GPUs.
inline constexpr std::string_view gpu_prefix = "gpu:";

struct ArchiveSpan {
  uint32_t offset;  // from the start of the archive
  uint32_t size;
};

struct ArchiveEntry {
  ArchiveSpan symbol;
  ArchiveSpan bitcode;
  uint32_t pointer_bits;  // 32 or 64; 0 if the code suits both
};

// These look into the embedded archive.
std::string_view bytes_of(ArchiveSpan span);
std::span<const ArchiveEntry> entries_for(std::string_view symbol);

}  // namespace tandem::compiler::builtins
