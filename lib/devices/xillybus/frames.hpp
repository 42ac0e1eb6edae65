// Decides which pages of a buffer an engine's cache holds. The logic only reports misses and first uses.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace tandem::xillybus {

// Predicts the pages at which rows, or the steps of a strided loop, start. They need not be whole pages
// apart.
class Starts {
 public:
  void add(uint32_t page);
  std::optional<int64_t> peek() const;
  void skip() { ++predicted_; }
  bool are_close() const { return steps_ >= 2 && last_ > first_ && 2 * (last_ - first_) < 5 * steps_; }

 private:
  int64_t first_ = 0;
  int64_t last_ = 0;
  int64_t steps_ = -1;  // from the first to the last
  int64_t predicted_ = 0;
};

class Frames {
 public:
  using Send = std::function<void(uint32_t page, uint32_t frame)>;

  // Pages from `pages` on are only sent when they are missed.
  Frames(uint32_t count, size_t pages, bool is_written, Send send)
      : frames_(count), pages_(pages), is_written_(is_written), send_(std::move(send)) {}

  void start();
  void miss(uint32_t page);
  void use(uint32_t frame);

  size_t count() const { return frames_.size(); }
  size_t pages_touched() const { return pages_touched_; }  // each counts once

 private:
  // In the order in which they are given up.
  enum class State : uint8_t { free, used, missed, ahead };

  struct Frame {
    State state = State::free;
    uint32_t page = 0;
    uint64_t time = 0;
    bool is_repeat = false;
    bool is_start = false;  // by prediction
    uint64_t touch = 0;     // counts first touches; zero before its own
  };

  struct Page {
    bool was_sent = false;  // this and the next hold for the present sweep
    bool was_touched = false;
    bool is_counted = false;
    uint32_t touch = 0;  // its frame's, when it last had one
  };

  Frame* find(uint32_t page);
  bool place(uint32_t page, State state);
  bool is_recent(uint32_t page) const;
  void make_room_for(uint32_t page);
  void start_sweep();
  bool may_lead(size_t limit) const;
  bool send_ahead(int64_t page, size_t limit);
  void touch(Frame& frame, bool may_repeat);
  void go_on(uint32_t page, uint64_t rows);
  bool send_second_page();
  void start_row(uint32_t page);
  bool send_next_start(uint32_t page);

  std::vector<Frame> frames_;
  std::vector<Page> pages_;
  bool is_written_;
  Send send_;
  uint64_t time_ = 0;
  size_t pages_touched_ = 0;
  uint32_t first_page_ = 0;
  size_t frontier_ = 0;
  uint64_t touches_ = 0;
  Starts starts_;
  bool has_gone_on_ = false;
  size_t lone_starts_ = 0;  // since a row last went on into its next page
  size_t lead_ = 2;         // grows while pages sent ahead are used, and halves when one has to be sent again
  size_t most_ahead_ = count();  // falls where pages ahead have crowded out those in use, and rises slowly
};

}  // namespace tandem::xillybus
