// A design, the Xillybus core around it and the Linux driver above that, for asynchronous streams.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "faults.hpp"
#include "model.hpp"

namespace tandem::sim {

using Clock = std::chrono::steady_clock;

// The driver gives up on a closing file's data after this long without progress.
inline constexpr std::chrono::seconds close_patience{1};

struct BoardOptions {
  size_t buffer_bytes = 0;  // of each of a stream's four DMA buffers; zero for those of Xillinux
  int autoflush_ms = 10;    // never, if negative
  unsigned round_trip = 0;  // the cycles in which a word from the logic reaches the host and is answered
  FaultRates fault_rates{};
  uint64_t seed = 1;
};

// One device file.
struct Stream {
  Port port;
  std::string file_name;
  size_t buffer_bytes = 0;
  size_t buffers = 0;
  std::deque<size_t> sent;        // what the core has yet to take from each buffer that it was given
  std::deque<uint8_t> bytes;      // in the driver's buffers
  std::deque<uint64_t> arrivals;  // the cycles at which the last words of `bytes` reach the host
  size_t unsent = 0;              // at their end: the part-filled buffer, which the core cannot see yet
  bool at_end = false;            // the logic has raised eof
  unsigned pause = 0;             // cycles
  uint64_t words_moved = 0;
  Clock::time_point last_write;
  Clock::time_point last_progress;

  bool is_open() const { return *port.open; }
  bool has_ended() const { return at_end && arrivals.empty(); }
  size_t readable() const { return bytes.size() - arrivals.size() * port.word_bytes; }
};

// The file operations never block, and return a negated errno as the kernel's do.
class Board {
 public:
  Board(std::unique_ptr<Model> model, const BoardOptions& options);

  std::span<Stream> streams() { return streams_; }
  uint64_t cycles() const { return cycles_; }

  int open(Stream& stream, int flags);
  ssize_t write(Stream& stream, std::span<const uint8_t> data);
  ssize_t read(Stream& stream, std::span<uint8_t> data);
  short poll(const Stream& stream) const;
  size_t room(const Stream& stream) const;
  void flush(Stream& stream);
  // After a flush: 0 once the logic has taken everything, -EAGAIN until then, or why it never will.
  int drained(const Stream& stream) const;
  void close(Stream& stream);

  // Runs a slice of time, or less if the logic comes to wait for the host. Returns whether it has more to do.
  bool run();
  // A timer may make work although the host does nothing.
  bool holds_data() const;

 private:
  void autoflush();
  void clock();
  bool awaits_answer();
  bool can_move(const Stream& stream) const;
  void break_down(const Stream& stream, const char* rule);
  ssize_t disturb(size_t bytes);
  void spoil(std::deque<uint8_t>& bytes, size_t first, size_t count);

  std::unique_ptr<Model> model_;
  BoardOptions options_;
  Faults faults_;
  std::vector<Stream> streams_;
  uint64_t cycles_ = 0;
  unsigned quiet_cycles_ = 0;
  uint64_t waiting_cycles_ = 0;
  std::optional<Clock::time_point> waiting_since_;
  Clock::time_point resume_at_;  // unless the host answers before
  bool is_paused_ = false;
  bool dead_ = false;  // the driver never forgets a fatal error
  // Otherwise both last until every file is closed.
  bool broken_ = false;
  bool hung_ = false;
};

}  // namespace tandem::sim
