#include "devices/cuda/transfers.hpp"

#include <algorithm>
#include <cstring>

#include "devices/cuda/memory.hpp"

namespace tandem::cuda {
namespace {

// Bytes as the GPU addresses them.
struct Box {
  std::byte* start;
  Pitch pitch;
};

// A rectangular copy, with the dimensions that have no gaps on either side merged into the one before.
struct Transfer {
  Transfer(Box to, Box from, const Size3& size) : to(to), from(from), extent(size) {
    const auto lacks_gaps = [&](size_t Pitch::* step, size_t bytes) {
      return to.pitch.*step == bytes && from.pitch.*step == bytes;
    };
    if (extent[1] == 1 || lacks_gaps(&Pitch::row, extent[0])) {
      extent = {extent[0] * extent[1], extent[2], 1};
      this->to.pitch.row = to.pitch.slice;
      this->from.pitch.row = from.pitch.slice;
      if (lacks_gaps(&Pitch::slice, extent[0])) extent = {extent[0] * extent[1], 1, 1};
    } else if (to.pitch.slice == extent[1] * to.pitch.row && from.pitch.slice == extent[1] * from.pitch.row) {
      extent = {extent[0], extent[1] * extent[2], 1};
    }
  }

  explicit Transfer(const Copy& copy)
      : Transfer({address_of(copy.to), copy.to_pitch}, {address_of(copy.from), copy.from_pitch},
                 copy.extent) {}

  bool is_linear() const { return extent[1] * extent[2] == 1; }
  bool goes_by_rows() const { return extent[1] == 1 || std::max(to.pitch.row, from.pitch.row) > INT32_MAX; }
  size_t calls() const { return extent[2] * (goes_by_rows() ? extent[1] : 1); }

  void send(StreamHandle stream) const {
    for (size_t z = 0; z < extent[2]; ++z) {
      const Copy2d slice{{.address = from.start + z * from.pitch.slice, .pitch = from.pitch.row},
                         {.address = to.start + z * to.pitch.slice, .pitch = to.pitch.row},
                         extent[0],
                         extent[1]};
      if (!goes_by_rows()) check(api().copy_2d(&slice, stream), "copy");
      for (size_t y = 0; goes_by_rows() && y < extent[1]; ++y)
        check(api().copy(slice.to.address + y * to.pitch.row, slice.from.address + y * from.pitch.row,
                         extent[0], stream),
              "copy");
    }
  }

  Box to;
  Box from;
  Size3 extent;
};

// More could fill NVIDIA's queue, and make the sender wait.
constexpr size_t most_direct_calls = 16;

size_t period_of(const Fill& fill) {
  const std::byte* pattern = fill.pattern.data();
  size_t period = fill.pattern_size;
  while (period > 1 && std::equal(pattern, pattern + period / 2, pattern + period / 2)) period /= 2;
  return period;
}

template <class Word>
Word word_at(const Fill& fill, size_t offset) {
  Word word;
  std::memcpy(&word, &fill.pattern[offset], sizeof word);
  return word;
}

// Returns how many bytes at the row's start it has filled.
size_t start_row(const Fill& fill, std::byte* row, size_t bytes, StreamHandle stream) {
  const size_t period = period_of(fill);
  if (period == 1) check(api().fill_8(row, word_at<uint8_t>(fill, 0), bytes, stream), "fill");
  if (period == 2) check(api().fill_16(row, word_at<uint16_t>(fill, 0), bytes / 2, stream), "fill");
  for (size_t at = 0; period >= 4 && at < period; at += 4)
    check(api().fill_32(row + at, word_at<uint32_t>(fill, at), period == 4 ? bytes / 4 : 1, stream), "fill");
  return period <= 4 ? bytes : period;
}

}  // namespace

bool is_direct(const Copy& copy) {
  const Reach from = reach_of(copy.from);
  const Reach to = reach_of(copy.to);
  // Between two places in host memory, NVIDIA's driver copies on the calling thread.
  return from != Reach::pageable && to != Reach::pageable && (from == Reach::device || to == Reach::device) &&
         Transfer(copy).calls() <= most_direct_calls;
}

bool is_direct(const Fill& fill) {
  return reach_of(fill.to) == Reach::device &&
         (fill.extent[2] == 1 || fill.extent[2] * fill.extent[1] <= most_direct_calls);
}

bool is_small_write(const Copy& copy) {
  constexpr size_t most_bytes = 64 << 10;
  return copy.from.size <= most_bytes && reach_of(copy.to) == Reach::device && Transfer(copy).is_linear();
}

void submit(const Copy& copy, StreamHandle stream) { Transfer(copy).send(stream); }

// The GPU fills only with words. Longer patterns, further rows and further slices come from doubling.
void submit(const Fill& fill, StreamHandle stream) {
  const Box whole{address_of(fill.to), fill.pitch};
  const Transfer merged(whole, whole, fill.extent);
  const Box& box = merged.to;
  Size3 done{start_row(fill, box.start, merged.extent[0], stream), 1, 1};
  const Size3 steps{1, box.pitch.row, box.pitch.slice};
  for (size_t d = 0; d < 3; ++d) {
    while (done[d] < merged.extent[d]) {
      Size3 part = done;
      part[d] = std::min(done[d], merged.extent[d] - done[d]);
      Transfer({box.start + done[d] * steps[d], box.pitch}, box, part).send(stream);
      done[d] += part[d];
    }
  }
}

void run_hosted(Staging& staging, const Copy& copy, StreamHandle stream) {
  const Transfer transfer(copy);
  const Reach from = reach_of(copy.from);
  const Reach to = reach_of(copy.to);
  if (from != Reach::device && to != Reach::device) {
    check(api().await_stream(stream), "finish its work");
    return copy_on_host(copy);
  }
  if (transfer.is_linear() && transfer.extent[0] >= Staging::least_bytes &&
      (from == Reach::pageable || to == Reach::pageable)) {
    check(api().await_stream(stream), "finish its work");
    return staging.copy(transfer.to.start, transfer.from.start, transfer.extent[0], to == Reach::device);
  }
  if (transfer.is_linear() && transfer.extent[0] <= Staging::small_read_bytes && to == Reach::pageable)
    return staging.read_small(transfer.to.start, transfer.from.start, transfer.extent[0], stream);
  transfer.send(stream);
  check(api().await_stream(stream), "copy");
}

void run_hosted(const Fill& fill, StreamHandle stream) {
  const bool is_on_device = reach_of(fill.to) == Reach::device;
  if (is_on_device) submit(fill, stream);
  check(api().await_stream(stream), "fill");
  if (!is_on_device) fill_on_host(fill);
}

}  // namespace tandem::cuda
