// A page that the engine writes is safe to send only if the host has all its earlier stores. So it goes ahead
// of a miss only the first time, and then keeps its frame until it is used: a miss for it may still be on its
// way.
#include "devices/xillybus/frames.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tandem::xillybus {
namespace {

// In events for each frame. A page that has waited so long was a wrong guess.
constexpr uint64_t stale_age = 16;
constexpr int64_t most_skipped = 32;
constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;  // scatters consecutive numbers

}  // namespace

void Starts::add(uint32_t page) {
  if (steps_ > 0) {
    const double stride = static_cast<double>(last_ - first_) / steps_;
    const int64_t steps = std::llround((page - last_) / stride);
    // Uses are not reported quite in order, and a start that follows its neighbour's end is not seen as one.
    if (std::abs(steps) <= std::min(steps_, most_skipped) && std::abs(page - last_ - steps * stride) <= 1) {
      if (steps > 0) last_ = page;
      steps_ += std::max<int64_t>(steps, 0);
      predicted_ = std::max(predicted_, steps_);
      return;
    }
  }
  first_ = last_;
  last_ = page;
  predicted_ = steps_ = steps_ >= 0 && first_ != last_;
}

std::optional<int64_t> Starts::peek() const {
  if (steps_ < 2) return std::nullopt;
  return last_ + std::llround(static_cast<double>(last_ - first_) * (predicted_ + 1 - steps_) / steps_);
}

Frames::Frame* Frames::find(uint32_t page) {
  const auto found = std::ranges::find_if(
      frames_, [&](const Frame& frame) { return frame.state != State::free && frame.page == page; });
  return found == frames_.end() ? nullptr : &*found;
}

bool Frames::place(uint32_t page, State state) {
  const auto rank = [&](const Frame& frame) {
    const bool is_stale =
        !is_written_ && frame.state > State::used && time_ - frame.time > stale_age * count();
    return std::pair(is_stale ? State::used : frame.state, frame.time);
  };
  auto victim = std::ranges::min_element(frames_, {}, rank);
  if (state == State::ahead && rank(*victim).first > State::used) return false;
  const bool is_new = page < pages_.size() && !pages_[page].was_sent;
  // A sweep that is a little longer than the cache would lose every page if the oldest always went.
  const auto any = frames_.begin() + (time_ * golden_ratio >> 32) % count();
  if (!is_new && victim->state == State::used && any->state == State::used) victim = any;
  if (is_new) pages_[page].was_sent = true;
  if (victim->state != State::free && victim->page < pages_.size() && !is_written_) {
    Page& old = pages_[victim->page];
    old.was_sent = old.was_touched;
    old.touch = victim->touch;
  }
  *victim = {state, page, ++time_, !is_new};
  send_(page, victim - frames_.begin());
  return true;
}

// The cache would still hold it, had nothing come ahead.
bool Frames::is_recent(uint32_t page) const {
  return page < pages_.size() && pages_[page].touch != 0 &&
         static_cast<uint32_t>(touches_) - pages_[page].touch < count();
}

// The logic does not tell which used pages it still needs, so the furthest of those ahead goes.
void Frames::make_room_for(uint32_t page) {
  const size_t ahead = std::ranges::count(frames_, State::ahead, &Frame::state);
  if (ahead <= count() / 16) return;
  Frame& furthest = *std::ranges::max_element(frames_, {}, [&](const Frame& frame) {
    return frame.state == State::ahead ? std::abs(int64_t{frame.page} - page) : 0;
  });
  pages_[furthest.page].was_sent = pages_[furthest.page].was_touched;
  furthest = {};
  most_ahead_ = ahead - 1;
}

// The range goes over a large buffer once more, so its pages come ahead as they did the first time.
void Frames::start_sweep() {
  for (Page& page : pages_) page = {.is_counted = page.is_counted};
  for (Frame& frame : frames_) {
    frame.touch = 0;
    if (frame.state != State::free && frame.page < pages_.size()) pages_[frame.page].was_sent = true;
  }
  touches_ = frontier_ = 0;
}

void Frames::start() {
  for (uint32_t page = 0; send_ahead(page, count());) ++page;
}

void Frames::miss(uint32_t page) {
  if (find(page)) return;
  if (is_recent(page)) {
    make_room_for(page);
  } else {
    ++most_ahead_;
    if (page == first_page_ && touches_ >= 2 * count() && !is_written_) start_sweep();
  }
  const bool is_repeat = page < pages_.size() && pages_[page].was_sent;
  lead_ = is_repeat ? (lead_ + 1) / 2 : std::min(lead_ + 2, count());
  place(page, State::missed);
  touch(*find(page), is_repeat && find(page - 1));
}

void Frames::use(uint32_t number) {
  Frame& frame = frames_[number];
  const bool was_ahead = frame.state == State::ahead;
  if (frame.state == State::free) return;
  frame.state = State::used;
  frame.time = ++time_;
  if (!was_ahead) return;
  most_ahead_ += 4 * touches_ % count() == 0;
  // Each step takes a round trip, so the first ones in a large buffer are longer.
  const bool hurries = pages_touched_ < 4 && pages_.size() > 2 * count();
  lead_ = std::min(lead_ + 2 + (hurries ? count() / 8 : 0), count());
  touch(frame, frame.is_repeat);
}

bool Frames::may_lead(size_t limit) const {
  const size_t ahead = std::ranges::count(frames_, State::ahead, &Frame::state);
  return ahead < std::min({lead_, limit, most_ahead_});
}

// False if that many are ahead already, or there is no room. A page that has been sent before is passed over.
bool Frames::send_ahead(int64_t page, size_t limit) {
  if (page < 0 || page >= std::ssize(pages_)) return false;
  if (pages_[page].was_sent) return true;
  return may_lead(limit) && place(page, State::ahead);
}

void Frames::touch(Frame& frame, bool may_repeat) {
  const uint32_t page = frame.page;
  frame.touch = ++touches_;
  if (page >= pages_.size()) return;
  const bool is_first = !pages_[page].was_touched;
  pages_[page].was_touched = true;
  if (pages_touched_ == 0) first_page_ = page;
  pages_touched_ += !std::exchange(pages_[page].is_counted, true);
  if (pages_.size() <= count()) {
    for (size_t step = 1; step < pages_.size() && send_ahead((page + step) % pages_.size(), count());) ++step;
  } else if (!is_first) {
    const bool is_wanted = may_repeat && !is_written_ && page + 1 < pages_.size() && !find(page + 1);
    if (is_wanted && may_lead(count() * 5 / 8)) place(page + 1, State::ahead);
  } else if (const Frame* before = find(page - 1); before && before->touch != 0) {
    go_on(page, touches_ - before->touch);
  } else {
    start_row(page);
  }
}

// The more rows are walked at once, the longer each page lasts. What would lie beyond a row's end is taken
// from the row that will follow it.
void Frames::go_on(uint32_t page, uint64_t rows) {
  lone_starts_ = 0;
  has_gone_on_ = true;
  const auto is_touched = [&](size_t other) { return other < pages_.size() && pages_[other].was_touched; };
  if (is_touched(page + 1)) {
    if (!send_second_page()) send_next_start(page);
    return;
  }
  send_ahead(int64_t{page} + 1, count() * 3 / 4);
  for (size_t step = 2; step <= std::max<size_t>(count() / 2 / rows, 2); ++step) {
    if (is_touched(page + step)) send_next_start(page);
    if (is_touched(page + step) || !send_ahead(page + step, count() / 2)) return;
  }
}

bool Frames::send_second_page() {
  const auto rank = [&](const Frame& frame) {
    const bool lacks = frame.is_start && frame.state == State::ahead && frame.page + 1 < pages_.size() &&
                       !pages_[frame.page + 1].was_sent;
    return lacks ? frame.time : UINT64_MAX;
  };
  const Frame& oldest = *std::ranges::min_element(frames_, {}, rank);
  return rank(oldest) != UINT64_MAX && send_ahead(oldest.page + 1, count() * 3 / 4);
}

// Where no row goes on for long, as in a loop that steps by the range's size, next pages were wrong guesses.
void Frames::start_row(uint32_t page) {
  starts_.add(page);
  const bool are_lone = ++lone_starts_ > count() / 2;
  if (!are_lone) send_ahead(int64_t{page} + 1, count() * 3 / 4);
  if (!are_lone && has_gone_on_) send_ahead(int64_t{page} + 2, count() / 2);
  if (lone_starts_ == count() / 2 + 1 && !is_written_) {
    for (Frame& frame : frames_) {
      if (frame.state == State::ahead && frame.page > 0 && pages_[frame.page - 1].was_touched)
        frame.state = State::used;
    }
  }
  while (send_next_start(page)) {
  }
}

// Short rows are simply sent in order.
bool Frames::send_next_start(uint32_t page) {
  if (starts_.are_close() && lone_starts_ <= count() / 2) {
    for (frontier_ = std::max<size_t>(frontier_, page);
         frontier_ < pages_.size() && pages_[frontier_].was_sent;)
      ++frontier_;
    return send_ahead(frontier_, count() / 2);
  }
  const std::optional<int64_t> start = starts_.peek();
  if (!start || !send_ahead(*start, count() / 2)) return false;
  if (Frame* frame = find(*start)) frame->is_start = true;
  starts_.skip();
  return true;
}

}  // namespace tandem::xillybus
