// A page that the engine writes is safe to send only if the host has all its earlier stores. So it goes ahead
// of a miss only the first time, and then keeps its frame until it is used: a miss for it may still be on its
// way.
#include "devices/xillybus/frames.hpp"

#include <algorithm>

namespace tandem::xillybus {
namespace {

// In events for each frame. A page that has waited so long was a wrong guess.
constexpr uint64_t stale_age = 16;
constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;  // scatters consecutive numbers

}  // namespace

bool Frames::holds(uint32_t page) const {
  return std::ranges::any_of(
      frames_, [&](const Frame& frame) { return frame.state != State::free && frame.page == page; });
}

bool Frames::place(uint32_t page, State state) {
  const auto rank = [&](const Frame& frame) {
    const bool is_stale =
        !is_written_ && frame.state > State::used && time_ - frame.time > stale_age * count();
    return std::pair(is_stale ? State::used : frame.state, frame.time);
  };
  auto victim = std::ranges::min_element(frames_, {}, rank);
  if (state == State::ahead && rank(*victim).first > State::used) return false;
  const bool is_new = page < was_sent_.size() && !was_sent_[page];
  // A sweep that is a little longer than the cache would lose every page if the oldest always went.
  const auto any = frames_.begin() + (time_ * golden_ratio >> 32) % count();
  if (!is_new && victim->state == State::used && any->state == State::used) victim = any;
  if (is_new) was_sent_[page] = true;
  pages_sent_ += is_new;
  *victim = {state, page, ++time_, !is_new};
  send_(page, victim - frames_.begin());
  return true;
}

void Frames::miss(uint32_t page) {
  if (holds(page)) return;
  const bool is_repeat = page < was_sent_.size() && was_sent_[page];
  lead_ = is_repeat ? (lead_ + 1) / 2 : std::min(lead_ + 2, count());
  place(page, State::missed);
  read_ahead(page, is_repeat && holds(page - 1));
}

void Frames::use(uint32_t number) {
  Frame& frame = frames_[number];
  const bool was_ahead = frame.state == State::ahead;
  if (frame.state == State::free) return;
  frame.state = State::used;
  frame.time = ++time_;
  if (!was_ahead) return;
  lead_ = std::min(lead_ + 1, count());
  read_ahead(frame.page, frame.is_repeat);
}

// First the page after this one, for each of many rows that are walked at once; then those that nobody has
// had.
void Frames::read_ahead(uint32_t page, bool may_repeat) {
  const bool all_fit = was_sent_.size() <= count();
  size_t ahead = std::ranges::count(frames_, State::ahead, &Frame::state);
  const size_t next = size_t{page} + 1;
  if (next >= was_sent_.size()) return;
  const bool is_wanted = !was_sent_[next] || (may_repeat && !is_written_ && !holds(next));
  if (is_wanted && ahead < (all_fit ? lead_ : std::min(lead_, count() * 5 / 8)))
    ahead += place(next, State::ahead);

  const size_t limit = all_fit ? lead_ : std::min(lead_ * 3 / 4, count() / 2);
  for (frontier_ = std::max(frontier_, next); frontier_ < was_sent_.size() && ahead < limit; ++frontier_) {
    if (was_sent_[frontier_]) continue;
    if (!place(frontier_, State::ahead)) return;
    ++ahead;
  }
}

}  // namespace tandem::xillybus
