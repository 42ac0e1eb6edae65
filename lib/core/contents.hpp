// What a command does to the contents of memory: which copies it makes stale, and what its failure loses.
#pragma once

#include <vector>

#include "core/command.hpp"

namespace tandem {

class Context;
class Memory;

// The spans that lie in memory objects.
std::vector<Span*> owned_spans(Command& command);
// Once for each of them. It needs no memory.
void for_each_root(Command& command, const std::function<void(Memory&)>& visit);
// Whether one of its spans starts within these bytes.
bool points_into(Command& command, const std::byte* start, size_t size);

Sequence sequence_of(std::vector<std::shared_ptr<Step>> steps);

Memory& root_of(const Span& span);

enum class Moment {
  ready,      // fails if the command would read lost bytes
  starting,   // its memory is in place
  streamed,   // likewise, and the commands that are started next take it to have succeeded
  succeeded,  // the other copies of what it wrote become stale
  failed,     // what it should have written is lost; this needs no memory
};

// Does nothing in a context that has one copy of every byte and has lost none.
void track_contents(Moment moment, Command& command, Context& context);

}  // namespace tandem
