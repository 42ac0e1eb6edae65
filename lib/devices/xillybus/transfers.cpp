#include "devices/xillybus/transfers.hpp"

#include <algorithm>
#include <cstring>

namespace tandem::xillybus {
namespace {

bool has_gaps(const Size3& extent, const Pitch& pitch) {
  return bytes_spanned(extent, pitch) != extent[0] * extent[1] * extent[2];
}

// Stands in on the host for a rectangle on the chip, which then takes one transfer however many rows it has.
class Staged {
 public:
  Staged(Shell* shell, const Span& span, const Size3& extent, const Pitch& pitch, bool needs_contents)
      : shell_(shell), span_(span), bytes_(span.storage ? bytes_spanned(extent, pitch) : 0) {
    if (needs_contents) fetch(shell, span, 0, bytes_);
  }

  Span on_host() { return span_.storage ? host_span(bytes_.data(), bytes_.size(), span_.access) : span_; }
  void write_back() const { store(shell_, span_, 0, bytes_); }

 private:
  Shell* shell_;
  const Span& span_;
  Bytes bytes_;
};

}  // namespace

Clip::Clip(const Span& buffer, int64_t position, uint64_t bytes) {
  const int64_t first = std::max<int64_t>(position, 0);
  const int64_t end = std::min<int64_t>(position + static_cast<int64_t>(bytes), buffer.size);
  if (first >= end) return;
  start = first;
  skipped = first - position;
  size = end - first;
}

void fetch(Shell* shell, const Span& buffer, int64_t position, std::span<std::byte> into) {
  const Clip clip(buffer, position, into.size());
  if (clip.size == 0) return;
  if (buffer.storage) {
    shell->read(ChipMemory::address(buffer) + clip.start, into.subspan(clip.skipped, clip.size));
  } else {
    std::memcpy(into.data() + clip.skipped, buffer.host + clip.start, clip.size);
  }
}

void store(Shell* shell, const Span& buffer, int64_t position, std::span<const std::byte> bytes) {
  const Clip clip(buffer, position, bytes.size());
  if (clip.size == 0) return;
  if (buffer.storage) {
    shell->write(ChipMemory::address(buffer) + clip.start, bytes.subspan(clip.skipped, clip.size));
  } else {
    std::memcpy(buffer.host + clip.start, bytes.data() + clip.skipped, clip.size);
  }
}

void run_copy(Shell* shell, const Copy& copy) {
  if (!has_gaps(copy.extent, copy.from_pitch) && !has_gaps(copy.extent, copy.to_pitch)) {
    const size_t bytes = bytes_spanned(copy.extent, copy.from_pitch);
    if (!copy.from.storage && copy.to.storage) return store(shell, copy.to, 0, {copy.from.host, bytes});
    if (copy.from.storage && !copy.to.storage) return fetch(shell, copy.from, 0, {copy.to.host, bytes});
  }
  Staged from(shell, copy.from, copy.extent, copy.from_pitch, true);
  Staged to(shell, copy.to, copy.extent, copy.to_pitch, has_gaps(copy.extent, copy.to_pitch));
  copy_on_host({from.on_host(), to.on_host(), copy.extent, copy.from_pitch, copy.to_pitch});
  to.write_back();
}

void run_fill(Shell* shell, const Fill& fill) {
  Staged to(shell, fill.to, fill.extent, fill.pitch, has_gaps(fill.extent, fill.pitch));
  Fill on_host = fill;
  on_host.to = to.on_host();
  fill_on_host(on_host);
  to.write_back();
}

}  // namespace tandem::xillybus
