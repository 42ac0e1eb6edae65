#include "board.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace tandem::sim {
namespace {

constexpr unsigned slice_cycles = 8192;
constexpr unsigned reset_cycles = 8;
constexpr unsigned longest_pause = 64;

// The clock stops while the logic waits for the host, so that cycle counts do not depend on the host's
// speed. A design without a `working` output is taken to wait once no word has moved for a long time.
constexpr unsigned settling_cycles = 4;
constexpr unsigned blind_settling_cycles = 65536;

// While the logic waits, the clock also stops for the host to read this much, but not for long.
constexpr unsigned tail_cycles = 32;  // in which the end of a reply may still leave
constexpr size_t unread_bytes = 512;
constexpr std::chrono::milliseconds reader_patience{20};

// With a round trip, words reach the host in batches, and after each the clock stops for it to answer.
constexpr unsigned batch_cycles = 128;
constexpr std::chrono::milliseconds answer_patience{4};

void size_buffers(Stream& stream, size_t given_bytes) {
  constexpr size_t kibibyte = 1024;
  const bool is_narrow = stream.port.word_bytes == 1;
  const size_t usual_bytes = (!is_narrow ? 128 : stream.port.to_fpga ? 16 : 32) * kibibyte;
  stream.buffer_bytes = given_bytes ? given_bytes : usual_bytes;
  stream.buffers = given_bytes ? 4 : is_narrow ? 8 : 32;
}

}  // namespace

Board::Board(std::unique_ptr<Model> model, const BoardOptions& options)
    : model_(std::move(model)), options_(options), faults_(options.fault_rates, options.seed) {
  for (const Port& port : model_->ports) {
    streams_.push_back({.port = port, .file_name = std::string("xillybus_") + port.name});
    size_buffers(streams_.back(), options.buffer_bytes);
    *port.open = 0;
  }
  for (unsigned i = 0; i < reset_cycles; ++i) clock();
}

int Board::open(Stream& stream, int flags) {
  if (broken_) return -EIO;
  if ((flags & O_ACCMODE) != (stream.port.to_fpga ? O_WRONLY : O_RDONLY)) return -ENODEV;
  if (stream.is_open() || faults_.strikes(Fault::ebusy)) return -EBUSY;
  *stream.port.open = 1;
  quiet_cycles_ = 0;
  return 0;
}

void Board::close(Stream& stream) {
  *stream.port.open = 0;
  stream.bytes.clear();
  stream.sent.clear();
  stream.arrivals.clear();
  stream.unsent = 0;
  stream.at_end = false;
  if (std::ranges::none_of(streams_, &Stream::is_open)) {
    broken_ = dead_;
    hung_ = false;
  }
  for (unsigned i = 0; i < reset_cycles; ++i) clock();
  quiet_cycles_ = 0;
}

size_t Board::room(const Stream& stream) const {
  const size_t capacity = stream.buffer_bytes * stream.buffers;
  // A buffer that was sent part-filled has no room either.
  const size_t taken =
      stream.port.to_fpga ? stream.sent.size() * stream.buffer_bytes + stream.unsent : stream.bytes.size();
  return capacity - std::min(capacity, taken);
}

// What becomes of a transfer that could move that many bytes.
ssize_t Board::disturb(size_t bytes) {
  if (faults_.strikes(Fault::hang)) hung_ = true;
  if (faults_.strikes(Fault::eio)) broken_ = dead_ = true;
  if (broken_) return -EIO;
  if (faults_.strikes(Fault::eintr)) return -EINTR;
  return faults_.strikes(Fault::short_transfer) ? 1 + faults_.below(bytes) : bytes;
}

void Board::spoil(std::deque<uint8_t>& bytes, size_t first, size_t count) {
  const size_t start = first + faults_.below(count);
  bytes[start] ^= 1U << faults_.below(8);
  if (faults_.below(2)) return;
  for (size_t i = start + 1; i < first + count; ++i) bytes[i] = faults_.below(256);
}

ssize_t Board::write(Stream& stream, std::span<const uint8_t> data) {
  if (broken_) return -EIO;
  if (room(stream) == 0) return -EAGAIN;
  if (data.empty()) return 0;
  const ssize_t count = disturb(std::min(data.size(), room(stream)));
  if (count < 0) return count;
  stream.bytes.insert(stream.bytes.end(), data.begin(), data.begin() + count);
  if (faults_.strikes(Fault::bad_request)) spoil(stream.bytes, stream.bytes.size() - count, count);
  stream.unsent += count;
  stream.sent.insert(stream.sent.end(), stream.unsent / stream.buffer_bytes, stream.buffer_bytes);
  stream.unsent %= stream.buffer_bytes;
  stream.last_write = stream.last_progress = Clock::now();
  return count;
}

ssize_t Board::read(Stream& stream, std::span<uint8_t> data) {
  if (broken_) return -EIO;
  if (stream.readable() == 0 || data.empty()) return stream.has_ended() || data.empty() ? 0 : -EAGAIN;
  const ssize_t count = disturb(std::min(data.size(), stream.readable()));
  if (count < 0) return count;
  if (faults_.strikes(Fault::garbage)) spoil(stream.bytes, 0, count);
  std::copy_n(stream.bytes.begin(), count, data.begin());
  stream.bytes.erase(stream.bytes.begin(), stream.bytes.begin() + count);
  if (stream.readable() == 0) resume_at_ = std::min(resume_at_, Clock::now() + answer_patience);
  return count;
}

short Board::poll(const Stream& stream) const {
  const short error = broken_ ? POLLERR : 0;
  if (stream.port.to_fpga) return error | (room(stream) ? POLLOUT : 0);
  return error | (stream.readable() != 0 || stream.has_ended() ? POLLIN : 0);
}

// Bytes short of a word stay behind.
void Board::flush(Stream& stream) {
  const size_t left = stream.unsent % stream.port.word_bytes;
  if (stream.unsent > left) stream.sent.push_back(stream.unsent - left);
  stream.unsent = left;
  if (std::ranges::all_of(streams_,
                          [](const Stream& each) { return each.port.to_fpga || each.readable() == 0; }))
    resume_at_ = {};
}

int Board::drained(const Stream& stream) const {
  if (broken_) return -EIO;
  if (stream.bytes.size() < stream.port.word_bytes) return 0;
  return Clock::now() - stream.last_progress > close_patience ? -ETIMEDOUT : -EAGAIN;
}

bool Board::holds_data() const {
  if (is_paused_) return true;
  return std::ranges::any_of(streams_, [](const Stream& stream) {
    return stream.port.to_fpga && stream.bytes.size() >= stream.port.word_bytes;
  });
}

void Board::autoflush() {
  if (options_.autoflush_ms < 0) return;
  for (Stream& stream : streams_) {
    if (!stream.sent.empty()) continue;
    if (Clock::now() - stream.last_write >= std::chrono::milliseconds(options_.autoflush_ms)) flush(stream);
  }
}

bool Board::can_move(const Stream& stream) const {
  const Port& port = stream.port;
  if (!stream.is_open() || *port.blocked || broken_ || hung_) return false;
  if (port.to_fpga) return !stream.sent.empty();
  return !stream.at_end && room(stream) >= port.word_bytes;
}

void Board::break_down(const Stream& stream, const char* rule) {
  if (!broken_) std::fprintf(stderr, "tandem-sim: %s: %s\n", stream.file_name.c_str(), rule);
  broken_ = true;
}

void Board::clock() {
  uint64_t must_stay_free = 0;
  for (size_t i = 0; i < streams_.size(); ++i) {
    Stream& stream = streams_[i];
    const Port& port = stream.port;
    const bool movable = can_move(stream);
    if (movable) quiet_cycles_ = 0;
    if (stream.pause) {
      --stream.pause;
    } else if (movable && faults_.strikes(Fault::stall)) {
      stream.pause = 1 + faults_.below(longest_pause);
    }
    *port.enable = movable && stream.pause == 0;
    if (stream.is_open() && !*port.blocked && !*port.enable) must_stay_free |= uint64_t{1} << i % 64;
    if (*port.enable && port.to_fpga) {
      std::copy_n(stream.bytes.begin(), port.word_bytes, static_cast<uint8_t*>(port.data));
      for (unsigned byte = 0; byte < port.word_bytes; ++byte) stream.bytes.pop_front();
      stream.sent.front() -= port.word_bytes;
      if (stream.sent.front() == 0) stream.sent.pop_front();
    }
  }

  model_->clock();
  ++cycles_;
  waiting_cycles_ = model_->working && !*model_->working ? waiting_cycles_ + 1 : 0;

  for (size_t i = 0; i < streams_.size(); ++i) {
    Stream& stream = streams_[i];
    const Port& port = stream.port;
    if (*port.blocked && (must_stay_free >> i % 64 & 1)) {
      break_down(stream, port.to_fpga ? "the logic raised full without a write, which the core forbids"
                                      : "the logic raised empty without a read, which the core forbids");
    }
    stream.words_moved += *port.enable;
    if (port.to_fpga || !stream.is_open()) continue;
    const auto* word = static_cast<const uint8_t*>(port.data);
    for (unsigned byte = 0; *port.enable && byte < port.word_bytes; ++byte)
      stream.bytes.push_back(word[byte]);
    if (*port.enable && options_.round_trip != 0) stream.arrivals.push_back(cycles_ + options_.round_trip);
    while (cycles_ % batch_cycles == 0 && !stream.arrivals.empty() && stream.arrivals.front() <= cycles_) {
      stream.arrivals.pop_front();
      resume_at_ = Clock::now() + reader_patience;
    }
    if (*port.eof && *port.blocked) stream.at_end = true;
  }
}

// An ideal host would have answered what the logic has sent by now.
bool Board::awaits_answer() {
  const bool is_waiting =
      waiting_cycles_ > tail_cycles &&
      std::ranges::any_of(
          streams_,
          [](const Stream& stream) { return !stream.port.to_fpga && stream.readable() >= unread_bytes; }) &&
      std::ranges::none_of(streams_,
                           [this](const Stream& stream) { return stream.port.to_fpga && can_move(stream); });
  if (!is_waiting) {
    waiting_since_.reset();
    return false;
  }
  if (!waiting_since_) waiting_since_ = Clock::now();
  return Clock::now() - *waiting_since_ < reader_patience;
}

bool Board::run() {
  autoflush();
  const unsigned settled = model_->working ? settling_cycles : blind_settling_cycles;
  const auto has_work = [&] {
    is_paused_ = awaits_answer() || (options_.round_trip != 0 && Clock::now() < resume_at_);
    if (is_paused_) return false;
    if (model_->working && *model_->working && !broken_ && !hung_) quiet_cycles_ = 0;
    return quiet_cycles_ < settled ||
           std::ranges::any_of(
               streams_,
               [this](const Stream& stream) { return can_move(stream) || !stream.arrivals.empty(); });
  };

  std::vector<uint64_t> moved_before;
  moved_before.reserve(streams_.size());
  for (const Stream& stream : streams_) moved_before.push_back(stream.words_moved);
  for (unsigned i = 0; i < slice_cycles && has_work(); ++i) {
    ++quiet_cycles_;
    clock();
  }
  for (size_t i = 0; i < streams_.size(); ++i) {
    if (streams_[i].words_moved != moved_before[i]) streams_[i].last_progress = Clock::now();
  }
  return has_work();
}

}  // namespace tandem::sim
