#include "core/contents.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/image.hpp"
#include "core/residency.hpp"

namespace tandem {
namespace {

using Change = Residency::Change;

// A rectangle within a span.
struct Rows {
  size_t offset = 0;
  Size3 extent{};
  Pitch pitch{};

  bool empty() const { return extent[0] == 0; }
};

Rows rows_of(const Span& span, const Part& part = {}) {
  if (part.size == 0) return {};
  // Nothing writes an image's padding, so it must never count as lost.
  const auto* memory = static_cast<const Memory*>(span.owner.get());
  if (memory && memory->is_image() && span.size == memory->size()) {
    const ImageLayout& layout = static_cast<const Image*>(memory)->layout();
    if (!layout.has_mipmaps()) return {0, {layout.row_bytes(), layout.size[1], layout.size[2]}, layout.pitch};
  }
  return {part.offset, {std::min(part.size, span.size - part.offset), 1, 1}};
}

struct Use {
  Span& span;
  Rows read;
  Rows written;
};

Use whole_use(Span& span) {
  return {span, span.access == Access::overwrite ? Rows{} : rows_of(span),
          span.access == Access::read ? Rows{} : rows_of(span)};
}

std::vector<Span>& listed_spans(Command& command) {
#ifndef TANDEM_SMALL
  if (auto* sequence = std::get_if<Sequence>(&command)) return sequence->memory;
#endif
  auto* call = std::get_if<HostCall>(&command);
  return call ? call->memory : std::get<Sync>(command).memory;
}

// Nothing past the last.
std::optional<Use> use_of(Command& command, size_t index) {
  if (auto* copy = std::get_if<Copy>(&command)) {
    if (index == 0) return Use{copy->from, {0, copy->extent, copy->from_pitch}, {}};
    if (index == 1) return Use{copy->to, {}, {0, copy->extent, copy->to_pitch}};
  } else if (auto* fill = std::get_if<Fill>(&command)) {
    if (index == 0) return Use{fill->to, {}, {0, fill->extent, fill->pitch}};
  } else if (auto* launch = std::get_if<Launch>(&command)) {
    if (index == launch->arguments.size()) return std::nullopt;
    Argument& argument = launch->arguments[index];
    Span& span = argument.memory;
    return Use{span, rows_of(span, argument.read),
               span.access == Access::read ? Rows{} : rows_of(span, argument.written)};
  } else if (std::vector<Span>& spans = listed_spans(command); index < spans.size()) {
    return whole_use(spans[index]);
  }
  return std::nullopt;
}

// `base` is where the span starts among the residency's bytes.
void track(Moment moment, const Use& use, Residency& residency, size_t base) {
  const Rows& rows = moment == Moment::ready ? use.read : use.written;
  if (rows.empty() || (moment <= Moment::starting && !residency.has_losses())) return;
  base += rows.offset;
  const size_t spanned = bytes_spanned(rows.extent, rows.pitch);
  const bool overwrites = use.span.access == Access::overwrite;
  if (moment == Moment::streamed || moment == Moment::succeeded) {
    const Change change = overwrites && moment == Moment::succeeded ? Change::written : Change::updated;
    return residency.record(change, use.span.storage, base, spanned);
  }
  if (moment == Moment::starting) {
    if (!overwrites && !use.span.storage) residency.record(Change::exposed, nullptr, base, spanned);
    return;
  }
  const auto [width, height, depth] = rows.extent;
  for (size_t row = 0; row < height * depth; ++row) {
    const size_t start = base + row / height * rows.pitch.slice + row % height * rows.pitch.row;
    if (moment == Moment::failed) {
      residency.record(Change::lost, nullptr, start, width);
    } else {
      require(!residency.is_lost(start, width), CL_OUT_OF_RESOURCES,
              "it would read bytes that a failed command should have written: write the buffer again");
    }
  }
}

void track_shared(Moment moment, Use use, const Launch* launch, size_t index,
                  const SvmHeap::Allocation& allocation) {
  if (!launch) return track(moment, use, *allocation.residency, use.span.host - allocation.start);
  // A kernel may go anywhere in the allocation from its pointer.
  const Rows all{0, {allocation.size, 1, 1}};
  const Argument& argument = launch->arguments[index];
  use.read = argument.read.size ? all : Rows{};
  use.written = argument.written.size ? all : Rows{};
  track(moment, use, *allocation.residency, 0);
}

}  // namespace

std::vector<Span*> owned_spans(Command& command) {
  std::vector<Span*> spans;
  spans.reserve(16);
  for (size_t index = 0; const std::optional<Use> use = use_of(command, index); ++index) {
    if (use->span.owner) spans.push_back(&use->span);
  }
  return spans;
}

void for_each_root(Command& command, const std::function<void(Memory&)>& visit) {
  for (size_t index = 0; const std::optional<Use> use = use_of(command, index); ++index) {
    if (use->span.owner) visit(root_of(use->span));
  }
}

bool points_into(Command& command, const std::byte* start, size_t size) {
  for (size_t index = 0; const std::optional<Use> use = use_of(command, index); ++index) {
    if (use->span.host >= start && use->span.host <= start + size) return true;
  }
  return false;
}

#ifndef TANDEM_SMALL
Sequence sequence_of(std::vector<std::shared_ptr<Step>> steps) {
  std::map<std::tuple<const Object*, const std::byte*, size_t>, Span> spans;
  for (const std::shared_ptr<Step>& step : steps) {
    for (size_t index = 0; const std::optional<Use> use = use_of(step->command, index); ++index) {
      const Span& span = use->span;
      if (!span.host) continue;
      const auto [entry, is_new] = spans.try_emplace({span.owner.get(), span.host, span.size}, span);
      if (is_new) entry->second.access = Access::read;
      if (!use->written.empty()) entry->second.access = Access::update;
    }
  }
  Sequence sequence{std::move(steps)};
  for (auto& [place, span] : spans) sequence.memory.push_back(std::move(span));
  return sequence;
}

void place_steps(Sequence& sequence) {
  std::map<const Object*, Storage*> places;
  for (const Span& span : sequence.memory) places[span.owner.get()] = span.storage;
  for (const std::shared_ptr<Step>& step : sequence.steps) {
    for (Span* span : owned_spans(step->command)) span->storage = places.at(span->owner.get());
  }
}
#endif

Memory& root_of(const Span& span) { return static_cast<Memory&>(*span.owner).root(); }

void track_contents(Moment moment, Command& command, Context& context) {
  if (moment == Moment::failed) context.note_failure();
  if (!context.tracks_contents()) return;
  for (size_t index = 0; const std::optional<Use> use = use_of(command, index); ++index) {
    const Span& span = use->span;
    if (!span.host) continue;
    if (span.owner) {
      track(moment, *use, root_of(span).residency(), span.offset);
    } else if (const auto shared = context.svm().find(span.host); shared && shared->residency) {
      track_shared(moment, *use, std::get_if<Launch>(&command), index, *shared);
    }
  }
}

}  // namespace tandem
