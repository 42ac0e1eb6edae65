// A launch in an engine. The host is its memory: it sends pages, and carries out the stores that come back.
#include <algorithm>
#include <bit>
#include <cstring>
#include <deque>

#include "devices/xillybus/frames.hpp"
#include "devices/xillybus/launch.hpp"
#include "devices/xillybus/transfers.hpp"

namespace tandem::xillybus {
namespace {

using Clock = std::chrono::steady_clock;

// The top four bits of a message's first word. docs/fpga.md describes the messages.
enum class ToLogic : uint32_t { page = 1, answered, end };
enum class FromLogic : uint32_t { miss = 1, used, store, heartbeat, done };

constexpr uint32_t most_answers = 0xFFFF;
constexpr uint32_t longest_run = 255;

uint32_t head(ToLogic kind, uint32_t argument, uint32_t number) {
  return static_cast<uint32_t>(kind) << 28 | argument << 16 | number;
}

size_t pages_in(size_t bytes) { return (bytes + logic_page_bytes - 1) / logic_page_bytes; }

struct Buffer {
  Span memory;  // on the host
  std::optional<Frames> frames{};
  std::vector<bool> stored_pages{};
  // For one that lies on the chip, beside pipelines.
  Bytes staged{};
  std::vector<bool> stored_bytes{};  // where the rest of it is lost
};

class EngineLaunchRun {
 public:
  EngineLaunchRun(Shell& shell, const LogicKernel& kernel, const Launch& launch,
                  std::chrono::milliseconds patience)
      : shell_(shell), kernel_(kernel), engine_(kernel.engine), launch_(launch), patience_(patience) {}

  void run() {
    shell_.connect();
    for (uint32_t argument = 0; argument < engine_.arguments.size(); ++argument) open_buffer(argument);
    std::vector<uint32_t> setup = scalars();
    const auto scalar_words = static_cast<uint32_t>(setup.size());
    shell_.exchange({.operation = Operation::launch,
                     .operands = {kernel_.number, 0, 0, scalar_words},
                     .setup = std::move(setup),
                     .data = [this](Bytes& out) { return speak(out); }},
                    [this](Exchange& reply) { listen(reply); });
    for (size_t argument = 0; argument < buffers_.size(); ++argument) {
      if (engine_.arguments[argument].is_written)
        return_to_chip(launch_.arguments[argument].memory, buffers_[argument]);
    }
  }

 private:
  void open_buffer(uint32_t argument) {
    const EngineArgument& use = engine_.arguments[argument];
    const Span& span = launch_.arguments[argument].memory;
    Buffer& buffer = buffers_.emplace_back(Buffer{{.host = span.host, .size = span.size}});
    if (span.storage && (use.frames != 0 || use.is_written)) {
      buffer.staged.resize(span.size);
      buffer.memory.host = buffer.staged.data();
      if (use.frames != 0 || !shell_.memory().is_lost(ChipMemory::address(span), span.size)) {
        fetch(&shell_, span, 0, buffer.staged);
      } else {
        buffer.stored_bytes.resize(span.size);
      }
    }
    if (use.is_written) buffer.stored_pages.resize(pages_in(span.size));
    if (use.frames == 0) return;
    const size_t pages = std::min<size_t>(pages_in(span.size), use.pages ? use.pages : SIZE_MAX);
    buffer.frames.emplace(use.frames, pages, use.is_written,
                          [this, argument, &buffer](uint32_t page, uint32_t frame) {
                            append(waiting_, std::array{head(ToLogic::page, argument, frame), page});
                            waiting_.resize(waiting_.size() + logic_page_bytes);
                            fetch(nullptr, buffer.memory, int64_t{page} * logic_page_bytes,
                                  std::span(waiting_).last(logic_page_bytes));
                          });
    buffer.frames->start();
  }

  void return_to_chip(const Span& span, const Buffer& buffer) {
    if (buffer.stored_bytes.empty()) return store(&shell_, span, 0, buffer.staged);
    for (size_t start = 0, end = 0; start < span.size; start = ++end) {
      while (end < span.size && buffer.stored_bytes[end]) ++end;
      store(&shell_, span, start, std::span(buffer.staged).subspan(start, end - start));
    }
  }

  EngineLaunch describe_range() const {
    const Range& range = launch_.range;
    const bool has_groups = engine_.groups != EngineGroups::none;
    const Size3 group = has_groups ? group_size(kernel_, range) : Size3{engine_.lanes, 1, 1};
    EngineLaunch words{.dimensions = range.dimensions};
    for (size_t d = 0; d < 3; ++d) {
      words.offset[d] = range.offset[d];
      words.local_size[d] = group[d];
      words.global_size[d] = range.global[d];
      words.groups[d] = (range.global[d] + group[d] - 1) / group[d];
      words.last_first_id[d] = range.offset[d] + (words.groups[d] - 1) * group[d];
    }
    words.tail_lanes = ((has_groups ? group[0] : range.global[0]) - 1) % engine_.lanes + 1;
    words.last_tile = tiles_together(engine_, group) - 1;
    words.seat_shift = std::bit_width(words.last_tile);
    words.slots = std::min(engine_.slots, engine_.seats >> words.seat_shift);
    return words;
  }

  std::vector<uint32_t> scalars() const {
    EngineLaunch range = describe_range();
    std::vector<uint32_t> words(words_for(sizeof range));
    const auto put = [&](size_t at, const void* bytes, size_t size) {
      words.resize(std::max(words.size(), words_for(at + size)));
      std::memcpy(reinterpret_cast<std::byte*>(words.data()) + at, bytes, size);
    };
    for (size_t index = 0; index < engine_.arguments.size(); ++index) {
      const Argument& argument = launch_.arguments[index];
      const ArgumentKind kind = kernel_.info.arguments[index].kind;
      uint32_t word = argument.memory.host != nullptr;
      if (kind == ArgumentKind::local_pointer) {
        word = std::bit_width((std::max<size_t>(argument.size, 1) - 1) / logic_local_unit);
        range.slots = std::min(range.slots, engine_.local_argument_bytes / logic_local_unit >> word);
      }
      const bool is_value = kind == ArgumentKind::value;
      put(engine_.arguments[index].at,
          is_value ? static_cast<const void*>(&launch_.values[argument.position]) : &word,
          is_value ? argument.size : sizeof word);
    }
    put(0, &range, sizeof range);
    return words;
  }

  bool speak(Bytes& out) {
    out.insert(out.end(), waiting_.begin(), waiting_.end());
    waiting_.clear();
    const uint32_t answers = std::min(unanswered_, most_answers);
    if (answers != 0) append(out, std::array{head(ToLogic::answered, 0, answers)});
    unanswered_ -= answers;
    if (is_done_) append(out, std::array{head(ToLogic::end, 0, 0)});
    return !is_done_;
  }

  void listen(Exchange& reply) {
    for (Clock::time_point deadline = Clock::now() + patience_; !is_done_;) {
      const bool has_progressed = handle(reply.receive_word(), reply);
      const Clock::time_point now = Clock::now();
      if (has_progressed) deadline = now + patience_;
      if (now <= deadline) continue;
      fail(CL_OUT_OF_RESOURCES, "no work-item of " + kernel_.info.name + " has ended for " +
                                    std::to_string(patience_.count()) +
                                    " ms, so it was stopped: look for an endless loop, or raise timeout_ms");
    }
  }

  // Gives whether the launch has come closer to its end.
  bool handle(uint32_t word, Exchange& reply) {
    const auto kind = static_cast<FromLogic>(word >> 28);
    const uint32_t argument = word >> 16 & 0xFFF;
    if (kind == FromLogic::heartbeat) return word & 1;
    if (kind == FromLogic::done) return is_done_ = true;
    if (argument >= buffers_.size()) fail_garbled();
    Buffer& buffer = buffers_[argument];
    const uint32_t subject = reply.receive_word();
    if (kind == FromLogic::store && engine_.arguments[argument].is_written) {
      return receive_run(reply, buffer, subject, word >> 12 & 0xF, word & longest_run);
    }
    if (!buffer.frames) fail_garbled();
    const size_t before = buffer.frames->pages_touched();
    if (kind == FromLogic::miss) {
      buffer.frames->miss(subject);
    } else if (kind == FromLogic::used && subject < buffer.frames->count()) {
      buffer.frames->use(subject);
    } else {
      fail_garbled();
    }
    ++unanswered_;
    return buffer.frames->pages_touched() != before;
  }

  // A window may start before its buffer, so positions wrap around.
  bool receive_run(Exchange& reply, Buffer& buffer, uint32_t position, uint32_t mask, size_t words) {
    const auto bytes = std::span(run_).first(words * word_bytes);
    reply.receive(bytes);
    bool is_new = false;
    for (uint32_t byte = 0; byte < bytes.size(); ++byte) {
      const uint32_t at = position + byte;
      if (at >= buffer.memory.size || !(mask >> byte % word_bytes & 1)) continue;
      buffer.memory.host[at] = bytes[byte];
      is_new |= !buffer.stored_pages[at / logic_page_bytes];
      buffer.stored_pages[at / logic_page_bytes] = true;
      if (!buffer.stored_bytes.empty()) buffer.stored_bytes[at] = true;
    }
    return is_new;
  }

  Shell& shell_;
  const LogicKernel& kernel_;
  const LogicEngine& engine_;
  const Launch& launch_;
  std::chrono::milliseconds patience_;
  std::deque<Buffer> buffers_;  // by argument
  Bytes waiting_;               // for the link
  uint32_t unanswered_ = 0;
  bool is_done_ = false;
  std::array<std::byte, longest_run * word_bytes> run_{};
};

}  // namespace

void run_in_engine(Shell& shell, const LogicKernel& kernel, const Launch& launch,
                   std::chrono::milliseconds patience) {
  EngineLaunchRun(shell, kernel, launch, patience).run();
}

}  // namespace tandem::xillybus
