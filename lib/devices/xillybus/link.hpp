// A pair of Xillybus device files, open for as long as the object lives. Closing both resets the logic.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace tandem::xillybus {

using Bytes = std::vector<std::byte>;

// Appends the next piece of an outgoing message, or nothing while that depends on the reply.
// Returns false when there is no more.
using Source = std::function<bool(Bytes&)>;

struct LinkFiles {
  std::string write_path;
  std::string read_path;
  std::chrono::milliseconds timeout;  // without a byte moving
};

// A failure that a fresh start may well not meet again.
class Glitch : public Error {
 public:
  explicit Glitch(const std::string& reason) : Error(CL_OUT_OF_RESOURCES, reason) {}
};

// Use it only on a thread that blocks SIGPIPE: the files may be the simulator's pipes.
class Link {
 public:
  explicit Link(LinkFiles files);

  // The message goes out during the calls below: writing it all first would deadlock once the buffers fill.
  void send(Source source);
  // `grace` is for logic that is known to have work to do before it answers.
  void receive(std::span<std::byte> into, std::chrono::milliseconds grace = {});
  // Sends what is left, and fails if more has arrived than was asked for.
  void finish();

  // A real board's files are character devices.
  bool simulated() const;

 private:
  class File {
   public:
    File(const std::string& path, int access, std::chrono::milliseconds patience);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();
    int fd() const { return fd_; }

   private:
    int fd_ = -1;
  };

  bool has_output();
  void flush();
  bool write_some();
  bool read_some();
  void move_some(bool wants_input, std::chrono::milliseconds patience);

  LinkFiles files_;
  File reader_;  // first, so that no reply finds it closed
  File writer_;
  Source source_;
  Bytes outgoing_;
  size_t sent_ = 0;
  Bytes incoming_;
  std::span<const std::byte> unread_;
};

}  // namespace tandem::xillybus
