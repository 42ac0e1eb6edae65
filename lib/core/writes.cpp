#include "core/writes.hpp"

#include <algorithm>

#include "binary/digest.hpp"
#include "core/memory.hpp"
#include "core/residency.hpp"

namespace tandem {
namespace {

std::string digest_of(const Span& span) {
  return digest({reinterpret_cast<const char*>(span.host), span.size});
}

}  // namespace

std::vector<Span*> owned_spans(Command& command) {
  std::vector<Span*> spans;
  const auto add = [&spans](Span& span) {
    if (span.owner) spans.push_back(&span);
  };
  if (auto* copy = std::get_if<Copy>(&command)) {
    add(copy->from);
    add(copy->to);
  } else if (auto* fill = std::get_if<Fill>(&command)) {
    add(fill->to);
  } else if (auto* launch = std::get_if<Launch>(&command)) {
    for (Argument& argument : launch->arguments) add(argument.memory);
  } else if (auto* call = std::get_if<HostCall>(&command)) {
    std::ranges::for_each(call->memory, add);
  } else {
    std::ranges::for_each(std::get<Sync>(command).memory, add);
  }
  return spans;
}

Memory& root_of(const Span& span) { return static_cast<Memory&>(*span.owner).root(); }

// Most of a kernel's arguments are only read. Where a device holds a copy, hashing the host's is far cheaper
// than sending it again.
Writes::Writes(Command& command) {
  const bool is_launch = std::holds_alternative<Launch>(command);
  for (const Span* span : owned_spans(command)) {
    if (span->access == Access::read) continue;
    const bool watch =
        is_launch && !span->storage && root_of(*span).residency()->is_mirrored(span->offset, span->size);
    entries_.push_back({span, watch ? digest_of(*span) : std::string()});
  }
}

void Writes::record(bool succeeded) const {
  const auto change = succeeded ? Residency::Change::written : Residency::Change::damaged;
  for (const auto& [span, before] : entries_) {
    // Unchanged bytes count as copied, since those that were never written before may have been now.
    const bool unchanged = !before.empty() && digest_of(*span) == before;
    root_of(*span).residency()->record(unchanged ? Residency::Change::copied : change, span->storage,
                                       span->offset, span->size);
  }
}

}  // namespace tandem
