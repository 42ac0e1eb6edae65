// Decides which pages of a buffer an engine's cache holds. The logic only reports misses and first uses.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace tandem::xillybus {

class Frames {
 public:
  using Send = std::function<void(uint32_t page, uint32_t frame)>;

  // Pages from `pages` on are only sent when they are missed.
  Frames(uint32_t count, size_t pages, bool is_written, Send send)
      : frames_(count), was_sent_(pages), is_written_(is_written), send_(std::move(send)) {}

  void miss(uint32_t page);
  void use(uint32_t frame);

  size_t count() const { return frames_.size(); }
  size_t pages_sent() const { return pages_sent_; }  // each counts once

 private:
  // In the order in which they are given up.
  enum class State : uint8_t { free, used, missed, ahead };

  struct Frame {
    State state = State::free;
    uint32_t page = 0;
    uint64_t time = 0;
    bool is_repeat = false;
  };

  bool holds(uint32_t page) const;
  bool place(uint32_t page, State state);
  void read_ahead(uint32_t page, bool may_repeat);

  std::vector<Frame> frames_;
  std::vector<bool> was_sent_;
  bool is_written_;
  Send send_;
  uint64_t time_ = 0;
  size_t pages_sent_ = 0;
  size_t frontier_ = 0;
  size_t lead_ = 1;  // grows while pages sent ahead are used, and halves when one has to be sent again
};

}  // namespace tandem::xillybus
