#include "compiler/builtins/archive.hpp"

#include <algorithm>

asm(".pushsection .rodata.tandem_builtins, \"a\"\n"
    ".balign 16\n"
    "tandem_builtins_archive: .incbin \"" TANDEM_BUILTINS_ARCHIVE
    "\"\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const uint32_t tandem_builtins_archive[];

namespace tandem::compiler::builtins {

std::string_view bytes_of(ArchiveSpan span) {
  return {reinterpret_cast<const char*>(tandem_builtins_archive) + span.offset, span.size};
}

std::span<const ArchiveEntry> entries_for(std::string_view symbol) {
  const std::span entries(reinterpret_cast<const ArchiveEntry*>(tandem_builtins_archive + 1),
                          tandem_builtins_archive[0]);
  const auto first = std::partition_point(entries.begin(), entries.end(), [&](const ArchiveEntry& entry) {
    return bytes_of(entry.symbol) < symbol;
  });
  return {first, std::find_if(first, entries.end(),
                              [&](const ArchiveEntry& entry) { return bytes_of(entry.symbol) != symbol; })};
}

}  // namespace tandem::compiler::builtins
