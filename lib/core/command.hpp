// The work that a driver is given. Commands are plain values, so a driver can send them down a stream.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "core/object.hpp"

namespace tandem {

class Executable;
class Storage;

using Size3 = std::array<size_t, 3>;

enum class Access : uint8_t {
  read,
  update,     // may read and write any part
  overwrite,  // writes every byte, so the old contents need not be brought in
};

// Bytes that a command touches. By the time a driver sees them they are current in exactly one place:
// at `offset` in `storage` if that is set, and otherwise at `host`.
struct Span {
  std::byte* host = nullptr;
  size_t size = 0;
  Access access = Access::read;
  Storage* storage = nullptr;
  size_t offset = 0;    // in the whole memory object, also for a sub-buffer
  Ref<Object> owner{};  // the memory object; none for a pointer of the user's
};

struct Pitch {
  size_t row = 0;
  size_t slice = 0;
};

// Reads, writes and copies, plain and rectangular: `extent` is bytes per row, rows and slices.
// A write is a copy from host memory to storage, and a read is the reverse. The two sides do not overlap.
struct Copy {
  Span from;
  Span to;
  Size3 extent{};
  Pitch from_pitch;
  Pitch to_pitch;
};

// A row's length is a multiple of the pattern's size.
struct Fill {
  static constexpr size_t max_pattern_size = 128;
  Span to;
  Size3 extent{};
  Pitch pitch;
  size_t pattern_size = 1;
  std::array<std::byte, max_pattern_size> pattern{};
};

// Unused dimensions have size 1 and offset 0. No global size is zero.
struct Range {
  unsigned dimensions = 1;
  Size3 offset{0, 0, 0};
  Size3 global{1, 1, 1};
  Size3 local{0, 0, 0};  // zeros leave the choice to the driver
};

// Some of a span's bytes: by default, all.
struct Part {
  size_t offset = 0;
  size_t size = SIZE_MAX;
};

// The kernel's ArgumentInfo tells which fields count.
struct Argument {
  // A buffer or an image. A shared virtual memory pointer has `host` and no owner; its size is zero
  // unless it points to the start of a known allocation. A null pointer has nothing.
  Span memory;
  size_t position = 0;  // in Launch::values, of a value, a sampler's 32 bits or an image's descriptor
  size_t size = 0;      // of that, or of the local memory asked for
  // What the kernel may touch of `memory`. Driver::prepare narrows them to what it can prove.
  Part read{};
  Part written{};
  std::span<const std::byte> allocation{};  // of shared virtual memory that it points into, if that is known
};

// Whatever a driver works out for a launch ahead of running it.
class Plan {
 public:
  virtual ~Plan() = default;
};

struct Launch {
  std::shared_ptr<Executable> executable;
  size_t kernel = 0;  // an index into the executable's kernels
  Range range;
  std::vector<Argument> arguments;
  std::vector<std::byte> values;
  std::unique_ptr<Plan> plan{};
};

// The user's own code: a native kernel. Only devices that share the host's memory receive one.
struct HostCall {
  std::function<void()> function;
  std::vector<Span> memory;
};

// Never reaches a driver: markers, barriers, maps and migrations only order commands and move memory.
struct Sync {
  std::vector<Span> memory;
  bool on_host = false;  // rather than on the queue's device
};

struct Step;

// All of a command buffer, for a device that `takes_sequences`. It keeps its address from replay to replay.
struct Sequence {
  std::vector<std::shared_ptr<Step>> steps;  // copies, fills and prepared launches, to be run in this order
  std::vector<Span> memory;                  // all that they touch
  std::unique_ptr<Plan> plan{};              // for the driver to set
};

#ifdef TANDEM_SMALL
using Command = std::variant<Sync, Copy, Fill, Launch, HostCall>;
#else
using Command = std::variant<Sync, Copy, Fill, Launch, HostCall, Sequence>;
#endif

struct Step {
  cl_command_type type;
  Command command;
};

// Gives the spans of the steps the `storage` that the sequence's own now have.
TANDEM_EXPORT void place_steps(Sequence& sequence);

// Bytes from the first to the last of a rectangle.
inline size_t bytes_spanned(const Size3& extent, const Pitch& pitch) {
  return (extent[2] - 1) * pitch.slice + (extent[1] - 1) * pitch.row + extent[0];
}

inline Span host_span(const void* pointer, size_t size, Access access) {
  return {.host = static_cast<std::byte*>(const_cast<void*>(pointer)), .size = size, .access = access};
}

// Carry out a command whose spans are all in host memory, on the calling thread.
TANDEM_EXPORT void copy_on_host(const Copy& copy);
TANDEM_EXPORT void fill_on_host(const Fill& fill);

}  // namespace tandem
