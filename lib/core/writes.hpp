// What a command writes, in a context where some device has memory of its own.
#pragma once

#include <string>
#include <vector>

#include "core/command.hpp"

namespace tandem {

class Memory;

// The spans that lie in memory objects.
std::vector<Span*> owned_spans(Command& command);
Memory& root_of(const Span& span);

class Writes {
 public:
  Writes() = default;
  // Just before the command runs, with its memory in place.
  explicit Writes(Command& command);

  // Just after: makes the other copies stale.
  void record(bool succeeded) const;

 private:
  struct Entry {
    const Span* span;
    std::string digest;  // of the bytes before, if it is worth finding out whether they change
  };

  std::vector<Entry> entries_;
};

}  // namespace tandem
