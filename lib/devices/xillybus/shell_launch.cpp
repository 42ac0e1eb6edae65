// A launch in the shell. Streams whose buffers are on the chip stay there; the others take turns on the link.
#include <algorithm>
#include <cstring>

#include "devices/xillybus/launch.hpp"
#include "devices/xillybus/transfers.hpp"

namespace tandem::xillybus {
namespace {

// Half of the shell's queue for a stream. All turns of a round cover the same work-items, so a stream can
// never wait for a turn that a full queue is holding up.
constexpr uint32_t longest_turn = 256;
// The shell takes work-items in fours, which have `stride` words.
constexpr uint32_t quad = 4;

struct Stream {
  const Span* buffer;
  int64_t position;  // of the next word
  uint64_t words;    // that are left
  uint32_t turn;
  uint32_t next_turn;  // the first is longer by a window's lead
  bool on_chip;
  Clip touched;

  size_t touched_address() const { return ChipMemory::address(*buffer) + touched.start; }
};

struct Turn {
  const Span* buffer;
  int64_t position;
  size_t bytes;
};

// The order in which the streams of one direction use the link.
class Turns {
 public:
  explicit Turns(std::vector<Stream> streams) : streams_(std::move(streams)) {}

  std::optional<Turn> next() {
    for (size_t tried = 0; tried < streams_.size(); ++tried) {
      Stream& stream = streams_[index_];
      index_ = (index_ + 1) % streams_.size();
      if (stream.on_chip || stream.words == 0) continue;
      const size_t words = std::min<uint64_t>(stream.words, std::exchange(stream.next_turn, stream.turn));
      const Turn turn{stream.buffer, stream.position, words * word_bytes};
      stream.words -= words;
      stream.position += turn.bytes;
      return turn;
    }
    return std::nullopt;
  }

 private:
  std::vector<Stream> streams_;
  size_t index_ = 0;
};

uint64_t divide_up(uint64_t value, uint64_t divisor) { return (value + divisor - 1) / divisor; }

size_t field_words(const std::vector<Field>& fields) {
  size_t end = 0;
  for (const Field& field : fields) end = std::max(end, field.at + field.bytes);
  return words_for(end);
}

class ShellLaunch {
 public:
  ShellLaunch(Shell& shell, const LogicKernel& kernel, const Launch& launch)
      : shell_(shell), memory_(shell.memory()), kernel_(kernel), launch_(launch) {
    uint32_t widest = 1;
    for (const auto* layouts : {&kernel.inputs, &kernel.outputs}) {
      for (const StreamLayout& layout : *layouts) widest = std::max(widest, layout.stride);
    }
    for (const StreamLayout& layout : kernel.inputs) inputs_.push_back(plan(layout, longest_turn / widest));
    for (const StreamLayout& layout : kernel.outputs) outputs_.push_back(plan(layout, longest_turn / widest));
  }

  void run() {
    shell_.connect();
    for (const Stream& input : inputs_) {
      if (input.on_chip) memory_.require_intact(input.touched_address(), input.touched.size);
    }
    // Only the link tells which bytes a kernel has stored, and so which lost ones are good again.
    for (Stream& output : outputs_) {
      output.on_chip = output.on_chip && !memory_.is_lost(output.touched_address(), output.touched.size);
    }

    Request launch = request();
    Bytes results(field_words(kernel_.results) * word_bytes);
    mark_outputs(&ChipMemory::lose);
    shell_.exchange(std::move(launch), [&](Exchange& reply) {
      Turns turns(outputs_);
      while (const std::optional<Turn> turn = turns.next()) receive(reply, *turn);
      reply.receive(results);
    });
    mark_outputs(&ChipMemory::regain);

    for (const Piece& piece : for_chip_) store(&shell_, *piece.buffer, piece.position, piece.bytes);
    for (const Field& field : kernel_.results) {
      store(&shell_, buffer(field.argument), field_start(field, launch_),
            std::span(results).subspan(field.at, field.bytes));
    }
  }

 private:
  struct Piece {
    const Span* buffer;
    int64_t position;
    Bytes bytes;
  };

  const Span& buffer(size_t argument) const { return launch_.arguments[argument].memory; }

  Stream plan(const StreamLayout& layout, uint32_t quads_per_turn) const {
    const Span& memory = buffer(layout.argument);
    const int64_t start = stream_start(layout, launch_);
    const uint32_t lead = divide_up(layout.span - layout.stride, quad * layout.stride) * layout.stride;
    const uint32_t turn = quads_per_turn * layout.stride;
    return {.buffer = &memory,
            .position = start,
            .words = divide_up(launch_.range.global[0], quad) * layout.stride + lead,
            .turn = turn,
            .next_turn = turn + lead,
            .on_chip = memory.storage != nullptr,
            .touched = Clip(memory, start, stream_bytes(layout, launch_.range))};
  }

  void mark_outputs(void (ChipMemory::*mark)(size_t, size_t)) {
    for (const Stream& output : outputs_) {
      if (output.on_chip) (memory_.*mark)(output.touched_address(), output.touched.size);
    }
  }

  uint64_t range_value(Field::Kind kind) const {
    const Range& range = launch_.range;
    if (kind == Field::Kind::global_offset) return range.offset[0];
    if (kind == Field::Kind::global_size) return range.global[0];
    const size_t local = group_size(kernel_, range)[0];
    return kind == Field::Kind::local_size ? local : range.global[0] / local;
  }

  void append_scalars(std::vector<uint32_t>& setup) const {
    const size_t words = field_words(kernel_.scalars);
    setup.resize(setup.size() + words);
    const auto scalars = std::as_writable_bytes(std::span(setup).last(words));
    for (const Field& field : kernel_.scalars) {
      const auto place = scalars.subspan(field.at, field.bytes);
      if (field.kind == Field::Kind::buffer) {
        fetch(&shell_, buffer(field.argument), field_start(field, launch_), place);
      } else if (field.kind == Field::Kind::value) {
        std::memcpy(place.data(), &launch_.values[launch_.arguments[field.argument].position], field.bytes);
      } else {
        const uint64_t value = range_value(field.kind);
        std::memcpy(place.data(), &value, sizeof value);
      }
    }
  }

  Request request() const {
    std::vector<uint32_t> setup;
    uint64_t busy_cycles = launch_.range.global[0];
    for (const auto* streams : {&inputs_, &outputs_}) {
      for (const Stream& stream : *streams) {
        const uint32_t position = stream.position;
        const uint32_t base = stream.on_chip ? ChipMemory::address(*stream.buffer) : 0;
        setup.insert(setup.end(), {static_cast<uint32_t>(stream.words),
                                   uint32_t{stream.on_chip} << 31 | stream.next_turn << 16 | stream.turn,
                                   base + position, position, static_cast<uint32_t>(stream.buffer->size)});
        if (stream.on_chip) busy_cycles += stream.words;
      }
    }
    append_scalars(setup);

    const auto data = [turns = Turns(inputs_)](Bytes& out) mutable {
      const std::optional<Turn> turn = turns.next();
      if (!turn) return false;
      out.resize(out.size() + turn->bytes);
      fetch(nullptr, *turn->buffer, turn->position, std::span(out).last(turn->bytes));
      return true;
    };
    const auto pair = [](size_t low, size_t high) { return static_cast<uint32_t>(high << 16 | low); };
    return {.operation = Operation::launch,
            .operands = {kernel_.number, static_cast<uint32_t>(launch_.range.global[0]),
                         pair(inputs_.size(), outputs_.size()),
                         pair(field_words(kernel_.scalars), field_words(kernel_.results))},
            .setup = std::move(setup),
            .data = data,
            .grace = std::chrono::milliseconds(busy_cycles / (clock_mhz * 1000))};
  }

  void receive(Exchange& reply, const Turn& turn) {
    const auto bytes = std::span(turn_bytes_).first(turn.bytes);
    reply.receive(bytes);
    const uint32_t has_gaps = reply.receive_word();
    if (has_gaps > 1) fail_garbled();
    if (!has_gaps) return keep(*turn.buffer, turn.position, bytes);

    std::array<uint8_t, longest_turn * word_bytes / 8> bitmap{};
    reply.receive_padded(std::as_writable_bytes(std::span(bitmap).first(divide_up(turn.bytes, 8))));
    for (size_t start = 0, end = 0; start < turn.bytes; start = ++end) {
      while (end < turn.bytes && (bitmap[end / 8] >> end % 8 & 1)) ++end;
      if (end > start) keep(*turn.buffer, turn.position + start, bytes.subspan(start, end - start));
    }
  }

  void keep(const Span& buffer, int64_t position, std::span<const std::byte> bytes) {
    if (!buffer.storage) return store(nullptr, buffer, position, bytes);
    if (Clip(buffer, position, bytes.size()).size == 0) return;
    const auto continues = [&](const Piece& piece) {
      return piece.buffer == &buffer && piece.position + std::ssize(piece.bytes) == position;
    };
    if (for_chip_.empty() || !continues(for_chip_.back())) for_chip_.push_back({&buffer, position, {}});
    for_chip_.back().bytes.insert(for_chip_.back().bytes.end(), bytes.begin(), bytes.end());
  }

  Shell& shell_;
  ChipMemory& memory_;
  const LogicKernel& kernel_;
  const Launch& launch_;
  std::vector<Stream> inputs_;
  std::vector<Stream> outputs_;
  std::array<std::byte, longest_turn * word_bytes> turn_bytes_{};
  std::vector<Piece> for_chip_;  // waits until the link is free
};

}  // namespace

void run_in_shell(Shell& shell, const LogicKernel& kernel, const Launch& launch) {
  ShellLaunch(shell, kernel, launch).run();
}

}  // namespace tandem::xillybus
